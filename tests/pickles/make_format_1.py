"""How format-1-more.b64 was made, with the release f9bb188 first on PYTHONPATH.

Never run it with later code: the file is evidence of what that release wrote.
"""

import base64
import pickle
from pathlib import Path

import numpy as np
import pandas as pd

from tsvr_ref import SVR, TSVR, NovelTSVR, Scaled, adapt_chebyshev, kernels
from tsvr_ref.qp import SOR, Newton

random = np.random.RandomState(0)
X = random.uniform([0, 10, 5], [3, 14, 5], (12, 3))[np.arange(14) % 12]
y = np.sin(X[:, 0]) + X[:, 1] / 4 + random.normal(0, 0.1, 14)
new = random.uniform([-1, 9, 4], [4, 15, 6], (6, 3))

models = [
    TSVR(),
    NovelTSVR(solver="sor"),
    NovelTSVR(kernel=kernels.Gaussian(), solver=SOR(), n_centers=13),
    TSVR(kernel=kernels.Gaussian(), solver=Newton()),
    SVR(kernel=kernels.Gaussian()),
    NovelTSVR(kernel=kernels.Wavelet()),
    NovelTSVR(kernel=np.inner),
    Scaled(NovelTSVR(kernel=kernels.Sigmoid())),
    Scaled(Scaled(SVR(kernel=kernels.Polynomial()), (-1, 1))),
    Scaled(NovelTSVR(kernel=kernels.Chebyshev(kind=2)), (-1, 1), clip=True),
    Scaled(TSVR(kernel=kernels.ModifiedChebyshev(), ridge=1), (-1, 1), clip=True),
]
fitted = [model.fit(X, y) for model in models] + [
    adapt_chebyshev(X, y).best_model,
    Scaled(NovelTSVR()).fit(pd.DataFrame(X, columns=["a", "b", "c"]), y),
]
stored = pickle.dumps((new, [(model, model.predict(new)) for model in fitted]), protocol=4)
Path(__file__).with_name("format-1-more.b64").write_bytes(base64.encodebytes(stored))
