"""The paper's data sets and experiments."""

from tsvr_ref.experiments.datasets import BENCHMARKS, DATASETS, load
from tsvr_ref.experiments.files import DataError
from tsvr_ref.experiments.sinc import clean_sinc, noisy_sinc, sinc

__all__ = ["BENCHMARKS", "DATASETS", "DataError", "clean_sinc", "load", "noisy_sinc", "sinc"]
