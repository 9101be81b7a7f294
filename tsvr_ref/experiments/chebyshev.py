"""What `tsvr-ref reproduce chebyshev` does: compare kernels on small noisy samples.

The Chebyshev paper's experiments are not in the pages that we have. This one is ours,
as is the adaptive kernel that it tests, so it neither confirms nor refutes the paper.
"""

from __future__ import annotations

import csv
from pathlib import Path

from tsvr_ref import checks
from tsvr_ref.experiments import chebyshev_figures
from tsvr_ref.experiments.chebyshev_data import Case, cases, draw, real_sets
from tsvr_ref.experiments.chebyshev_tables import Errors, Trials, error_table, goal_table
from tsvr_ref.experiments.chebyshev_trial import MODELS, Outcome, trial
from tsvr_ref.experiments.reproduce import save
from tsvr_ref.selection.search import Progress
from tsvr_ref.table import Table

DRAWS = 20


def run(
    out: Path,
    seed: int = 0,
    data_dir: str | None = None,
    progress: Progress | None = None,
    draws: int = DRAWS,
) -> list[Table]:
    """Run the experiment, and write its tables, every test error and its figures to `out`.

    The real sets take part only if `data_dir` or TSVR_REF_DATA names their folder.
    """
    checks.count("seed", seed, least=0)
    checks.count("draws", draws, least=2)
    real = real_sets(data_dir)
    out.mkdir(parents=True, exist_ok=True)

    trials: dict[Case, list[list[Outcome]]] = {case: [] for case in cases(real)}
    tasks = [(case, number) for case in trials for number in range(draws)]
    for done, (case, number) in enumerate(tasks, start=1):
        trials[case].append(trial(draw(case, real, seed, number)))
        if progress is not None:
            progress(done, len(tasks))

    _save_samples(out / "chebyshev-samples.csv", trials)
    twin, svr = every = [Errors.of(model, trials) for model in MODELS]
    tables = [
        save(out / "chebyshev-novel-tsvr", error_table(twin)),
        save(out / "chebyshev-svr", error_table(svr)),
        save(out / "chebyshev-goals", goal_table(every)),
    ]
    chebyshev_figures.gallery().savefig(out / "chebyshev-kernels.png")
    chebyshev_figures.adaptation(seed).savefig(out / "chebyshev-adaptation.png")
    chebyshev_figures.ratios(every).savefig(out / "chebyshev-ratios.png")
    return tables


def _save_samples(path: Path, trials: Trials) -> None:
    """A line for every fit that was tested, with the kernel that was chosen."""
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file)
        writer.writerow(["Data set", "Rows", "Draw", "Model", "Family", "Kernel", "Error"])
        for case, draws in trials.items():
            for number, outcomes in enumerate(draws):
                writer.writerows([*case, number, *outcome] for outcome in outcomes)
