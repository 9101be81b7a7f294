"""The rows that Tables 1 and 2 share: the paper's, our tuned model, and ours at its parameters."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from tsvr_ref.estimators import SVR, Regressor, Scaled
from tsvr_ref.experiments.twin.published import READINGS, TSVR_RIDGE, published
from tsvr_ref.selection.measures import CRITERIA, TIME, Outcome

Label = tuple[str, str]  # a model's name, and the source of its parameters
Results = dict[Label, Outcome]

HEADER = ["Model", "Source", "(c1, c2, width, eps1, eps2)", *CRITERIA, TIME]


def row_models(dataset: str, tuned: Mapping[str, Regressor]) -> dict[Label, Regressor]:
    """The tuned models, then the models at the printed parameters under each reading."""
    return {(name, "tuned"): model for name, model in tuned.items()} | {
        (name, f"printed, {reading}"): row.model(reading)
        for reading in READINGS
        for name, row in published(dataset).items()
    }


def describe(model: Any) -> str:
    """A model's parameters as the paper lists them, with ~ for those that it lacks."""
    m: Any = model.model if isinstance(model, Scaled) else model
    if isinstance(m, SVR):
        return "({c:.3g}, ~, {kernel__width:.3g}, {epsilon:.3g}, ~)".format(**m.get_params())
    listed = ", ".join(f"{v:.3g}" for v in (m.c1, m.c2, m.kernel.width, m.epsilon1, m.epsilon2))
    return f"({listed})" + ("" if m.ridge in (1, TSVR_RIDGE) else f" ridge {m.ridge:g}")


def beside(dataset: str, tuned: Mapping[str, Regressor], results: Results) -> list[list[str]]:
    """The cells under `HEADER`, with the paper's row first for each model."""
    models, printed, rows = row_models(dataset, tuned), published(dataset), []
    for name in tuned:
        if name in printed:
            parameters = f"({', '.join(printed[name].parameters)})"
            rows.append([name, "the paper", parameters, *printed[name].cells])
        labels = [label for label in results if label[0] == name]
        rows += [[*label, describe(models[label]), *results[label].cells()] for label in labels]
    return rows
