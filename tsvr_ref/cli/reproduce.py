"""What `tsvr-ref reproduce` does: check the request, then run each paper's experiments."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import Path

from tsvr_ref import checks
from tsvr_ref.experiments import BENCHMARKS, DATASETS, load
from tsvr_ref.experiments.chebyshev.run import run_chebyshev
from tsvr_ref.experiments.chebyshev.samples import real_sets
from tsvr_ref.experiments.twin.run import run_benchmarks, run_sinc
from tsvr_ref.table import Table

NAMES = (*DATASETS, "all", "chebyshev")


def tables(
    names: Sequence[str], out: Path, nested: bool, seed: int, data_dir: str | None
) -> Iterator[Table]:
    """Yield the tables of the named experiments, each once its files are in `out`."""
    # Whatever can fail at once does so before the first search.
    for name in names:
        if name not in NAMES:
            raise ValueError(f"There is no experiment {name!r}. Choose from {', '.join(NAMES)}.")
    if checks.count("seed", seed, least=0) > 2**31:
        raise ValueError(f"seed must be at most 2^31, not {seed}.")
    data = {name: load(name, data_dir) for name in BENCHMARKS if {name, "all"} & set(names)}
    real = real_sets(data_dir) if "chebyshev" in names else {}
    out.mkdir(parents=True, exist_ok=True)

    if {"sinc", "all"} & set(names):
        yield from run_sinc(out, nested, seed)
    yield from run_benchmarks(data, out, nested, seed)
    if "chebyshev" in names:
        yield from run_chebyshev(real, out, seed)
