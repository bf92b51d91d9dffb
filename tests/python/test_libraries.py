"""CuPy, PyTorch and JAX, where they are installed beside a real GPU."""

import contextlib
import os

import numpy as np
import pysds
import pytest
from systems import assert_close, definite, dense_solve, kkt, normal

pytestmark = [pytest.mark.usefixtures("gpu"), pytest.mark.filterwarnings("ignore::UserWarning")]


class CuPy:
    def __init__(self):
        self.xp, self.sparse = (
            pytest.importorskip("cupy"),
            pytest.importorskip("cupyx.scipy.sparse"),
        )
        self.array, self.fetch, self.matrix = (
            self.xp.asarray,
            self.xp.asnumpy,
            self.sparse.csr_matrix,
        )

    def stream(self):
        return self.xp.cuda.Stream(non_blocking=True)


class PyTorch:
    def __init__(self):
        self.xp = pytest.importorskip("torch")

    def array(self, host):
        return self.xp.as_tensor(host, device="cuda")

    def fetch(self, array):
        return array.cpu().numpy()

    def matrix(self, A):
        return self.array(A.toarray()).to_sparse_csr()

    def stream(self):
        return self.xp.cuda.stream(self.xp.cuda.Stream())


class Jax:
    fetch, stream = staticmethod(np.asarray), contextlib.nullcontext

    def __init__(self):
        os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")
        pytest.importorskip("jax").config.update("jax_enable_x64", True)
        self.xp = pytest.importorskip("jax.numpy")
        self.array = self.xp.asarray
        self.matrix = pytest.importorskip("jax.experimental.sparse").BCSR.from_scipy_sparse


@pytest.fixture(params=[CuPy, PyTorch, Jax])
def library(request, gpu):
    return request.param()


def test_its_matrices_and_arrays(library):
    f = pysds.factorize(library.matrix(kkt()))
    f.refactorize(library.matrix(kkt(seed=1)))
    for b in normal(30), normal(30, 3):
        x = f.solve(library.array(b))
        assert type(x) is type(library.array(b))
        assert_close(library.fetch(x), dense_solve(kkt(seed=1), b))
    inverse = np.linalg.inv(kkt(seed=1).toarray())
    assert_close(library.fetch(f.inverse_diagonal()), inverse.diagonal())
    with pytest.raises(ValueError, match="pattern has changed"):
        f.refactorize(library.matrix(definite()))


def test_work_that_is_still_in_its_stream(library):
    A, b = definite(), normal(30)
    f = pysds.factorize(A, library.array(A.data), structure="spd", triangle="lower")
    for scale in 2, 3, 4:
        with library.stream():
            ones, values, right = map(library.array, (np.ones((4096, 4096)), A.data, b))
            f.refactorize(values * (ones @ ones @ ones)[0, 0] * (scale / 4096**2))
            x = f.solve(right * (ones @ ones @ ones)[0, 0])
            assert_close(library.fetch(x / 4096**2), dense_solve(scale * A, b))
