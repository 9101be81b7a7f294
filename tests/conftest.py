"""Options, Hypothesis profiles and fixtures for the whole suite."""

import os
import warnings

# Test matrices are small, and the workers of pytest-xdist would fight over threads.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import pytest
from hypothesis import HealthCheck, Phase, settings

with warnings.catch_warnings():  # an old Matplotlib warns of its own parser's names
    warnings.simplefilter("ignore")
    import matplotlib

matplotlib.use("Agg")

# Every run draws the same examples. For more, pass --hypothesis-profile=thorough.
# The health checks are on, but for the one that depends on how busy the machine is.
common = {"deadline": None, "database": None, "report_multiple_bugs": False}
common["suppress_health_check"] = [HealthCheck.too_slow]
common["phases"] = [Phase.explicit, Phase.generate, Phase.shrink]
settings.register_profile("quick", max_examples=40, derandomize=True, **common)
settings.register_profile("thorough", max_examples=1000, derandomize=True, **common)
settings.register_profile("mutation", settings.get_profile("quick"), phases=[Phase.generate])
settings.load_profile("quick")


def pytest_addoption(parser):
    parser.addoption(
        "--equation",
        action="append",
        metavar="N",
        help="run only the tests of Eq. (N); write chebN for the Chebyshev paper's",
    )


def pytest_collection_modifyitems(config, items):
    wanted = set(config.getoption("equation") or ())
    if wanted:
        checks = {
            item: wanted & {str(n) for mark in item.iter_markers("equation") for n in mark.args}
            for item in items
        }
        config.hook.pytest_deselected(items=[item for item in items if not checks[item]])
        items[:] = [item for item in items if checks[item]]


@pytest.fixture(scope="session")
def thorough():
    """Whether the long profile was asked for."""
    return settings().max_examples >= settings.get_profile("thorough").max_examples


@pytest.fixture(scope="session")
def data_dir():
    """The folder of the paper's six data files. A test that asks for it skips without."""
    folder = os.environ.get("TSVR_REF_DATA")
    if not folder:
        pytest.skip("needs the real data: set TSVR_REF_DATA to its folder (see docs/data.md)")
    return folder
