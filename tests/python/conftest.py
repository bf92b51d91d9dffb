import pysds
import pytest
import scipy.sparse as sp


def pytest_addoption(parser):
    parser.addoption("--require-gpu", action="store_true", help="fail, not skip, without a GPU")


@pytest.fixture(scope="session")
def gpu(request):
    if pysds.factorize(sp.eye(1)).get("backend") != "cuda":
        (pytest.fail if request.config.getoption("--require-gpu") else pytest.skip)("no GPU")
