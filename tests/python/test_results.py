"""All that a factor gives, against NumPy."""

import numpy as np
import pysds
import pytest
import scipy.sparse as sp
from pysds import Part
from scipy.sparse.linalg import eigsh
from systems import assert_close, definite, dense_solve, kkt, normal

each_kind = pytest.mark.parametrize(
    "A, structure", [(definite(), "spd"), (-definite(31), "symmetric"), (kkt(m=9), "indefinite")]
)


@each_kind
def test_inertia_determinant_and_inverse(A, structure):
    f, dense = pysds.factorize(A, structure=structure), A.toarray()
    signs = np.sign(np.linalg.eigvalsh(dense))
    assert f.inertia._asdict() == {
        "positive": sum(signs > 0),
        "negative": sum(signs < 0),
        "zero": 0,
    }
    assert f.slogdet() == pytest.approx(tuple(np.linalg.slogdet(dense)))
    assert_close(f.inverse_diagonal(), np.linalg.inv(dense).diagonal())
    assert_close(f.inverse_entries(), np.linalg.inv(dense)[A.nonzero()])


@each_kind
def test_l_d_and_the_parts_of_a_solve(A, structure):
    f, b = pysds.factorize(A, structure=structure), normal(A.shape[0], 2)
    L, D, p = f.ldl()
    assert_close((L @ D @ L.T).toarray(), A[p][:, p].toarray())
    assert_close(f.solve(b, parts=Part.PERMUTATION), b[p])
    assert_close(f.solve(b, parts=Part.FORWARD), dense_solve(L, b))
    assert_close(f.solve(b, parts=Part.DIAGONAL | Part.BACKWARD), dense_solve(D @ L.T, b))
    assert_close(f.solve(b[p], parts=Part.INVERSE_PERMUTATION), b)
    assert_close(f.solve(b, parts=~Part.EXPANSION), dense_solve(L, b[p]))
    with pytest.raises(ValueError, match="Part"):
        f.solve(b, parts=2)


@pytest.mark.parametrize(
    "keep", [[7, 2, -1], np.arange(30) % 7 == 0, slice(25, None), range(30), []]
)
def test_schur_complement(keep):
    A = definite()
    rows = np.arange(30)[keep]
    wanted = np.linalg.inv(np.linalg.inv(A.toarray())[np.ix_(rows, rows)])
    assert_close(pysds.schur_complement(A, keep), wanted)


def test_solving_through_the_schur_complement():
    A, b = kkt(), normal(30)
    f = pysds.factorize(A, schur_rows=range(20, 30))
    y = f.solve(b, parts=Part.CONDENSATION)
    y[-10:] = np.linalg.solve(f.schur_complement(), y[-10:])
    assert_close(f.solve(y, parts=Part.EXPANSION), dense_solve(A, b))
    with pytest.raises(RuntimeError, match="schur_rows"):
        pysds.factorize(A).schur_complement()


def test_eigenvalues_near_a_shift():
    A = definite()
    inverse = pysds.factorize(A - 3 * sp.eye(30)).inverse_operator()
    found = eigsh(A, 3, sigma=3, OPinv=inverse, v0=normal(30), return_eigenvectors=False)
    exact = np.linalg.eigvalsh(A.toarray())
    assert_close(np.sort(found), np.sort(exact[np.argsort(abs(exact - 3))[:3]]))


def test_numerical_failures_are_linalg_errors_and_leave_the_factor_usable():
    A, b = definite(), normal(30)
    f = pysds.Factor(-A, structure="spd")
    with pytest.raises(pysds.PivotError, match="not positive definite.*column"):
        f.refactorize()
    for call in lambda: f.solve(b), lambda: f.inertia:
        with pytest.raises(np.linalg.LinAlgError):
            call()
    f.refactorize(delta_w=100)
    assert_close(f.solve(b), dense_solve(100 * sp.eye(30) - A, b))
    f.refactorize(A, delta_w=0, static_shift=0.1, ir_tol=1e-14)
    with pytest.raises(pysds.InaccurateError) as caught:
        f.solve(b)
    assert_close(caught.value.result, dense_solve(A + 0.1 * sp.eye(30), b))

    singular = pysds.factorize(sp.csr_array(np.ones((2, 2))))
    assert singular.inertia == (1, 0, 1) and singular.slogdet() == (0, -np.inf)
    for call in lambda: singular.solve([1, 2]), singular.inverse_diagonal:
        with pytest.raises(pysds.SingularError):
            call()
    with pytest.raises(pysds.PivotError, match="NaN.*column 1"):
        pysds.factorize(sp.diags([1, np.nan, 1]))


def test_a_batch_from_matrices_whose_zeros_were_dropped():
    members = [sp.csr_array(sp.eye(30)), kkt(), definite()]
    f, b = pysds.factorize(members), normal(3, 30, 2)
    dense = np.stack([A.toarray() for A in members])
    assert f.shape == (3, 30, 30)
    assert_close(f.solve(b), np.linalg.solve(dense, b))
    assert_close(f.solve(b[..., 0]), np.linalg.solve(dense, b)[..., 0])
    assert f.inertia.negative.tolist() == [0, 10, 0]
    assert_close(f.log_det, np.linalg.slogdet(dense)[1])
    assert_close(f.inverse_diagonal(), np.linalg.inv(dense).diagonal(axis1=1, axis2=2))
    f.refactorize(members[::-1])
    assert_close(f.solve(b), np.linalg.solve(dense[::-1], b))


def test_a_failed_or_masked_member_leaves_the_others():
    A, b = definite(), normal(3, 30)
    f = pysds.Factor(A, np.outer([1, -1, 2], A.data), structure="spd")
    with pytest.raises(pysds.PivotError, match="member 1"):
        f.refactorize()
    assert (f.get("info") != 0).tolist() == [False, True, False]
    with pytest.raises(pysds.PivotError) as caught:
        f.solve(b)
    assert np.isnan(caught.value.result[1]).all()
    assert_close(caught.value.result[2], dense_solve(2 * A, b[2]))

    f.refactorize(np.outer([np.nan, 3, np.nan], A.data), ubatch_mask=[0, 1, 0])
    assert np.isnan(f.solve(b)[[0, 2]]).all()
    f.set(ubatch_mask=None, ir_n_steps=1)
    assert_close(f.solve(b), dense_solve(A, b.T).T / [[1], [3], [2]])


def test_a_member_that_is_masked_from_the_start_has_its_values():
    A, b = definite(), normal(2, 30)
    f = pysds.factorize(A, np.outer([1, -7], A.data), ubatch_mask=[1, 0])
    f.refactorize(ubatch_mask=None)
    assert_close(f.solve(b), dense_solve(A, b.T).T / [[1], [-7]])


def test_an_old_factor_is_never_used_with_new_values():
    A, b = definite(), normal(2, 30)
    f = pysds.factorize(A, np.outer([1, 2], A.data), structure="spd", ir_n_steps=2)
    with pytest.raises(RuntimeError, match="must select every member"):
        f.refactorize(np.outer([10, 20], A.data), scaling=1, ubatch_mask=[1, 0])
    f.refactorize(scaling=0, ubatch_mask=[0, 1])
    f.set(ubatch_mask=None)
    for call in lambda: f.solve(b), f.inverse_diagonal, f.slogdet:
        with pytest.raises(RuntimeError, match="call refactorize"):
            call()
    f.refactorize()
    assert_close(f.solve(b), dense_solve(A, b.T).T / [[10], [2]])


@pytest.mark.parametrize("batch", [(), (1,), (2,)])
def test_every_parameter_reads_back(batch):
    A = definite()
    f = pysds.factorize(A, A.data * np.ones((*batch, 1)), user_perm=range(30), ir_tol=1e-11)
    f.set(static_shift=1e-11, pivot_epsilon=1e-15, delta_w=0.5, delta_c=0.5)
    f.set(ubatch_mask=[1, 0][: f.get("ubatch_size")])
    f.solve(normal(*batch, 30))
    found = {name: f.get(name) for name in pysds.parameters()}
    assert found["ordering_used"] == "user" and found["ir_tol"] == 1e-11
    assert np.shape(found["diag"]) == (*batch, 30) and np.shape(found["info"]) == batch


def test_settings(tmp_path):
    (tmp_path / "my.tuning").write_text("sds-tuning 1\namalgamation_zeros = 7\n")
    f = pysds.factorize(
        definite(), structure="spd", ir_n_steps=3, preset="kkt", tuning=tmp_path / "my.tuning"
    )
    assert (f.get("ir_n_steps"), f.get("scaling"), f.get("amalgamation_zeros")) == (3, 1, 7)
    for late in {"reordering_alg": "amd"}, {"threads": 1}:
        with pytest.raises(ValueError, match="the analysis reads"):
            f.refactorize(**late)
