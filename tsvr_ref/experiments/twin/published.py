"""What the paper prints: its grids, and its Tables 1 and 2, misprints included.

Each row of a table is a model's parameters (c1, c2, gamma, epsilon1, epsilon2), then
its MAE, RMSE, SSE/SST, SSR/SST and time. Tables 3 and 4 are the ranks of these figures.
"""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from tsvr_ref.estimators import SVR, TSVR, NovelTSVR, Regressor
from tsvr_ref.kernels import Gaussian
from tsvr_ref.selection.measures import CRITERIA

MODELS = ("SVR", "TSVR", "Novel TSVR")
TUNED_RIDGE = "Novel, ridge tuned"  # our addition: the paper fixes that ridge at 1
TSVR_RIDGE = 1e-7  # the inverse in (10) and (11) does not exist without a ridge

C = 2.0 ** np.arange(-3, 9)  # from the 2^-3 of the tables, not the 2^-2 of section 4.2
WIDTHS = 2.0 ** np.arange(-4, 10)
EPSILONS = [*np.arange(1, 10) / 10, 0.95]

_PRINTED = {
    "sinc": """
        256,~,0.25,0.1,~   0.0221  0.0529  1.5579  0.9973  4.532
        2,~,1,0.9,~        0.0545  0.0650  0.0290  0.9624  0.482
        0.125,~,0.5,0.9,~  0.0524  0.0559  0.0395  0.8526  0.468""",
    "diabetes": """
        256,~,8,0.1,~          0.458±0.108  0.560±0.081  0.800±0.215  0.515±0.241  0.142
        4,~,64,0.95,~          0.466±0.093  0.553±0.072  0.792±0.277  0.650±0.215  0.061
        64,256,0.125,0.1,0.95  0.480±0.077  0.612±0.061  0.977±0.332  0.516±0.241  0.056""",
    "concrete-slump": """
        256,~,1,0.1,~         0.216±0.032  0.253±0.031  0.781±0.232  0.257±0.100  1.218
        0.125,~,64,0.95,~     0.182±0.027  0.221±0.022  0.620±0.210  0.500±0.258  0.153
        128,1,0.125,0.8,0.95  0.111±0.010  0.147±0.003  0.944±0.188  0.546±0.187  0.439""",
    "machine-cpu": """
        64,~,0.8,32,~             78.45±32.16  152.68±74.42  1.133±0.083  0.133±0.083  19.34
        16,~,8,0.95,~             93.93±17.47  146.78±59.05  1.411±0.922  0.488±0.875  0.501
        0.125,256,0.125,0.95,0.1  42.85±14.48  71.29±36.74   0.383±0.365  1.017±0.384  0.481""",
    "triazines": """
        64,~,0.2,0.25,~          0.112±0.015  0.153±0.013  0.998±0.087  0.171±0.126  8.345
        0.25,~,256,0.1,~         0.131±0.008  0.144±0.011  0.885±0.064  0.193±0.076  0.469
        0.125,0.5,0.125,0.8,0.9  0.109±0.005  0.148±0.003  0.953±0.157  0.444±0.139  0.423""",
    "auto-price": """
        256,~,0.6,32,~      5103.0±2147.9  6713.3±2534.6  1.679±0.895  0.679±0.895  5.971
        0.125,~,256,0.95,~  4433.0±2098.0  6444.4±2892.1  2.281±2.537  2.214±2.237  0.288
        256,128,1,0.95,0.1  2501.4±539.5   3567.6±997.4   0.481±0.165  1.022±0.827  0.295""",
    "auto-mpg": """
        0.5,~,1,1,~               6.880±0.705  8.081±0.715  114.84±36.05  0.484±0.531  596.6
        2,~,512,0.95,~            2.501±0.480  3.635±0.902  0.280±0.072   0.943±0.250  1.910
        0.125,128,0.125,0.95,0.9  2.692±0.462  3.445±0.645  0.261±0.082   0.936±0.386  1.691""",
}

# The paper defines k = exp(-|x - z|^2 / gamma^2), but some of its optima make more
# sense as exp(-gamma |x - z|^2). Each reading gives the power of gamma that is the width.
READINGS = {"gamma a width": 1.0, "gamma a factor": -0.5}


class Printed(NamedTuple):
    """One row of the paper's tables."""

    name: str
    parameters: list[str]
    cells: list[str]  # the five criteria

    def mean(self, criterion: str) -> float:
        """A criterion's figure, without its deviation."""
        return float(self.cells[CRITERIA.index(criterion)].partition("±")[0])

    def model(self, reading: str) -> Regressor:
        """The model with these parameters. A ~ repeats the value before it."""
        c1, c2, gamma, epsilon1, epsilon2 = self.parameters
        kernel = Gaussian(float(gamma) ** READINGS[reading])
        if self.name == "SVR":
            return SVR(float(c1), float(epsilon1), kernel)
        c2, epsilon2 = c2.replace("~", c1), epsilon2.replace("~", epsilon1)
        twin, ridge = (TSVR, TSVR_RIDGE) if self.name == "TSVR" else (NovelTSVR, 1.0)
        return twin(float(c1), float(c2), float(epsilon1), float(epsilon2), kernel, ridge)

    def swapped(self) -> Printed | None:
        """This row with gamma and epsilon exchanged, if only that puts gamma on its grid."""
        c1, c2, gamma, epsilon1, epsilon2 = self.parameters
        if float(gamma) in WIDTHS or float(epsilon1) not in WIDTHS:
            return None
        return self._replace(parameters=[c1, c2, epsilon1, gamma, epsilon2])


def paper_grids() -> dict[str, tuple[Regressor, dict[Any, Any]]]:
    """Each model with its grid from section 4.2, which is the same for all data."""
    kernel, widths = Gaussian(1.0), {"kernel__width": WIDTHS}
    free = {**widths, "c1": C, "c2": C, "epsilon1": EPSILONS, "epsilon2": EPSILONS}
    # Equal epsilons cancel in the prediction, so one value stands for them all.
    tied: dict[Any, Any] = {**widths, ("c1", "c2"): C, ("epsilon1", "epsilon2"): EPSILONS[:1]}
    return {
        "SVR": (SVR(1.0, 0.1, kernel), {**widths, "c": C, "epsilon": EPSILONS}),
        "TSVR": (TSVR(kernel=kernel, ridge=TSVR_RIDGE), tied),
        "Novel TSVR": (NovelTSVR(kernel=kernel), free),
        TUNED_RIDGE: (NovelTSVR(kernel=kernel), {**tied, "ridge": 10.0 ** np.arange(-6, 2)}),
    }


def published(dataset: str) -> dict[str, Printed]:
    """The paper's three rows for a data set, by model."""
    lines = (line.split() for line in _PRINTED[dataset].strip().splitlines())
    return {
        name: Printed(name, parameters.split(","), [cell.replace("±", " ± ") for cell in cells])
        for name, (parameters, *cells) in zip(MODELS, lines, strict=True)
    }
