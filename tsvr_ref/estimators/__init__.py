"""`fit` and `predict` around the equations: input checks, limits and scikit-learn's protocol."""

from tsvr_ref.estimators.certificate import Certificate, Report
from tsvr_ref.estimators.precision import PrecisionError
from tsvr_ref.estimators.protocol import Regressor, training_data, unfitted
from tsvr_ref.estimators.residuals import check_down, check_up
from tsvr_ref.estimators.scaled import Scaled, Scaling
from tsvr_ref.estimators.svr import SVR
from tsvr_ref.estimators.twin import TSVR, NovelTSVR, Twin

__all__ = [
    "SVR",
    "TSVR",
    "Certificate",
    "NovelTSVR",
    "PrecisionError",
    "Regressor",
    "Report",
    "Scaled",
    "Scaling",
    "Twin",
    "check_down",
    "check_up",
    "training_data",
    "unfitted",
]
