"""What `tsvr-ref reproduce chebyshev` does."""

from __future__ import annotations

import itertools
from pathlib import Path

from tsvr_ref.experiments.chebyshev import figures
from tsvr_ref.experiments.chebyshev.samples import Case, Sets, cases, draw
from tsvr_ref.experiments.chebyshev.tables import Errors, error_table, summary_table
from tsvr_ref.experiments.chebyshev.trial import REGRESSORS, Score, trial
from tsvr_ref.experiments.output import save_csv, save_figure, save_table
from tsvr_ref.progress import progress_bar
from tsvr_ref.table import Table

DRAWS = 20


def run_chebyshev(real: Sets, out: Path, seed: int) -> list[Table]:
    """Test every kernel on the synthetic functions and the `real` sets, and save the results."""
    trials: dict[Case, list[list[Score]]] = {case: [] for case in cases(real)}
    fits: list[list[object]] = [["Data set", "Rows", "Draw", "Model", "Family", "Kernel", "Error"]]
    with progress_bar("chebyshev") as report:
        for done, (case, number) in enumerate(itertools.product(trials, range(DRAWS)), start=1):
            trials[case].append(scores := trial(draw(case, real, seed, number)))
            fits += [[*case, number, *score] for score in scores]
            report(done, len(trials) * DRAWS)

    save_csv(out / "chebyshev-samples.csv", fits)
    twin, svr = every = [Errors.of(model, trials) for model in REGRESSORS]
    save_figure(out / "chebyshev-kernels.png", figures.gallery())
    save_figure(out / "chebyshev-adaptation.png", figures.adaptation(seed))
    save_figure(out / "chebyshev-ratios.png", figures.ratios(every))
    return [
        save_table(out / "chebyshev-novel-tsvr", error_table(twin)),
        save_table(out / "chebyshev-svr", error_table(svr)),
        save_table(out / "chebyshev-summary", summary_table(every)),
    ]
