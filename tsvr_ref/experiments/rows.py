"""The rows that Tables 1 and 2 share: the paper's, our tuned model, and ours at its parameters."""

from __future__ import annotations

from collections.abc import Mapping

from tsvr_ref.estimators import Regressor
from tsvr_ref.experiments.published import READINGS, published
from tsvr_ref.selection.contenders import PARAMETERS, describe
from tsvr_ref.selection.validation import CRITERIA, TIME, Outcome

Label = tuple[str, str]  # a model's name, and the source of its parameters
Results = dict[Label, Outcome]

HEADER = ["Model", "Source", PARAMETERS, *CRITERIA, TIME]


def entrants(dataset: str, tuned: Mapping[str, Regressor]) -> dict[Label, Regressor]:
    """The tuned models, then the models at the printed parameters under each reading."""
    return {(name, "tuned"): model for name, model in tuned.items()} | {
        (name, f"printed, {reading}"): row.model(reading)
        for reading in READINGS
        for name, row in published(dataset).items()
    }


def beside(dataset: str, tuned: Mapping[str, Regressor], results: Results) -> list[list[str]]:
    """The cells under `HEADER`, with the paper's row first for each model."""
    models, printed, rows = entrants(dataset, tuned), published(dataset), []
    for name in tuned:
        if name in printed:
            parameters = f"({', '.join(printed[name].parameters)})"
            rows.append([name, "the paper", parameters, *printed[name].cells])
        labels = [label for label in results if label[0] == name]
        rows += [[*label, describe(models[label]), *results[label].cells()] for label in labels]
    return rows
