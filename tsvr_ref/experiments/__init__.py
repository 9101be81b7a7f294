"""The data sets, and a folder of experiments for each paper: `twin` and `chebyshev`."""

from tsvr_ref.experiments.datasets import BENCHMARKS, DATASETS, clean_sinc, load, noisy_sinc, sinc
from tsvr_ref.experiments.download import DataError

__all__ = ["BENCHMARKS", "DATASETS", "DataError", "clean_sinc", "load", "noisy_sinc", "sinc"]
