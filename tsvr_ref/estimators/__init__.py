"""`fit` and `predict` around the equations: input checks, limits and scikit-learn's protocol."""

from tsvr_ref.estimators.certificate import Certificate
from tsvr_ref.estimators.protocol import Regressor, training_data
from tsvr_ref.estimators.scaled import Scaled
from tsvr_ref.estimators.svr import SVR
from tsvr_ref.estimators.twin import TSVR, NovelTSVR, Twin

__all__ = [
    "SVR",
    "TSVR",
    "Certificate",
    "NovelTSVR",
    "Regressor",
    "Scaled",
    "Twin",
    "training_data",
]
