"""Arrays on a GPU, real or simulated."""

import gpu_arrays
import numpy as np
import pysds
import pytest
from gpu_arrays import Bare, ByDLPack, ByInterface, cuda, new_stream
from systems import assert_close, definite, dense_solve, kkt, normal

pytestmark = pytest.mark.usefixtures("gpu")
each_protocol = pytest.mark.parametrize("Array", [ByInterface, ByDLPack])


@pytest.fixture(autouse=True)
def own_stream(gpu, monkeypatch):
    monkeypatch.setattr(gpu_arrays, "current_stream", new_stream())


@each_protocol
@pytest.mark.parametrize("real, tolerance", [("f8", 1e-11), ("f4", 1e-4)])
@pytest.mark.parametrize("A, structure", [(definite(), "spd"), (kkt(), "indefinite")])
def test_solves_in_any_order(A, structure, real, tolerance, Array):
    f = pysds.factorize(A, Array(A.data.astype(real)), structure=structure)
    f.refactorize(Array(2 * A.data.astype(real)))
    for b in normal(30), normal(30, 3), np.asfortranarray(normal(30, 3)), normal(30, 0):
        assert_close(f.solve(Array(b.astype(real))).get(), dense_solve(2 * A, b), tolerance)


@each_protocol
def test_a_batch_and_its_other_results(Array):
    A, b = definite(), normal(2, 30, 3)
    values, dense = np.outer([1, 2], A.data), np.stack([A.toarray(), 2 * A.toarray()])
    f, inverse = pysds.factorize(A, Array(values), structure="spd"), np.linalg.inv(dense)
    assert_close(f.solve(Array(b)).get(), inverse @ b)
    assert_close(f.inverse_diagonal().get(), inverse.diagonal(axis1=1, axis2=2))
    S = pysds.schur_complement(A, [4, 2], values=Array(values))
    assert_close(S.get(), np.linalg.inv(inverse[:, [4, 2]][..., [4, 2]]))
    f.set(ubatch_mask=[0, 1])
    assert np.isnan(f.solve(Array(b)).get()).all(axis=(1, 2)).tolist() == [True, False]
    with pytest.raises(ValueError, match="change that in place"):
        f.refactorize(Array(2 * values))


def test_values_are_not_copied_and_out_needs_no_library():
    A, b = definite(), Bare(normal(30))
    values = Bare(A.data)
    f = pysds.factorize(A, values, triangle="lower")
    doubled = 2 * A.data
    cuda("cudaMemcpy", values.memory.address, doubled.ctypes.data, doubled.nbytes, 4)
    cuda("cudaDeviceSynchronize")
    f.refactorize()
    with pytest.raises(TypeError, match="give `out`"):
        f.solve(b)
    assert f.solve(b, out=b) is b
    assert_close(b.get(), dense_solve(2 * A, normal(30)))


def test_the_work_is_on_the_callers_stream_which_may_then_go(monkeypatch):
    A, seen, execute = definite(), [], pysds._core.execute
    f = pysds.factorize(A, ByInterface(A.data), structure="spd")
    monkeypatch.setattr(
        pysds._core, "execute", lambda *a: (seen.append(f.get("stream")), execute(*a))
    )
    for chosen in None, new_stream():
        gpu_arrays.current_stream = stream = new_stream()
        f.set(stream=chosen)
        assert_close(f.solve(ByInterface(normal(30))).get(), dense_solve(A, normal(30)))
        assert seen.pop() == (chosen or stream)
        cuda("cudaStreamDestroy", stream)
        assert f.inertia.positive == 30
    cuda("cudaStreamDestroy", chosen)


def test_refusals():
    A, b = kkt(), normal(30)
    f = pysds.factorize(A, ByInterface(A.data))
    frozen = b.copy()
    frozen.flags.writeable = False
    for call, error, cause in [
        (lambda: f.solve(b), TypeError, "b is on the host"),
        (lambda: pysds.solve(A, ByDLPack(b)), TypeError, "b is on a GPU"),
        (lambda: f.solve(ByDLPack(b.astype("f4"))), TypeError, "float32"),
        (lambda: f.solve(ByDLPack(b * 1j)), TypeError, "complex"),
        (lambda: f.solve(ByDLPack(b), out=Bare(frozen)), ValueError, "out must be"),
        (lambda: f.solve(ByDLPack(b), out=Bare(normal(29))), ValueError, "out must be"),
        (lambda: f.refactorize(ByDLPack(normal(A.nnz))), ValueError, "not symmetric"),
        (lambda: f.set(check_steps=4), NotImplementedError, "check_steps"),
        (lambda: pysds.factorize(A, Bare(A.indices)), TypeError, "int32"),
        (lambda: pysds.factorize(A, Bare(A.data), backend="cpu"), NotImplementedError, "CPU"),
    ]:
        with pytest.raises(error, match=cause):
            call()
    assert_close(f.solve(ByDLPack(b)).get(), dense_solve(A, b))
