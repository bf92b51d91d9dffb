"""Matrices and right-hand sides in all their forms, and those that are refused."""

import numpy as np
import pysds
import pytest
import scipy.sparse as sp
from systems import assert_close, definite, dense_solve, kkt, normal

FORMATS = ["csr", "csc", "coo", "bsr", "dia", "dok", "lil"]


def in_pieces(A):
    """Shuffled, with every entry split unevenly in two."""
    A = A.tocoo()
    shares = np.random.default_rng(1).random(A.nnz)
    order = np.random.default_rng(2).permutation(2 * A.nnz)
    values = np.r_[A.data * shares, A.data * (1 - shares)][order]
    return sp.coo_array((values, (np.tile(A.row, 2)[order], np.tile(A.col, 2)[order])), A.shape)


@pytest.mark.parametrize("kind", ["array", "matrix"])
@pytest.mark.parametrize("first", FORMATS)
def test_any_format_follows_any_other(first, kind):
    b = normal(30)
    f = pysds.factorize(getattr(sp, f"{first}_{kind}")(kkt()))
    assert_close(f.solve(b), dense_solve(kkt(), b))
    for seed, later in enumerate(FORMATS, 1):
        f.refactorize(kkt(seed=seed).asformat(later))
        assert_close(f.solve(b), dense_solve(kkt(seed=seed), b))


def test_duplicates_add_up_and_the_callers_matrix_is_left_alone():
    A, b = in_pieces(kkt()), normal(30)
    before = A.copy()
    f = pysds.factorize(A)
    assert_close(f.solve(b), dense_solve(A, b))
    assert all(np.array_equal(getattr(A, k), getattr(before, k)) for k in ("row", "col", "data"))
    f.refactorize(2 * A.data)
    assert_close(f.solve(b), dense_solve(A, b) / 2)
    f = pysds.factorize(kkt(seed=1))
    f.refactorize(A)
    assert_close(f.solve(b), dense_solve(A, b))


def test_later_changes_to_the_matrix_do_not_reach_the_factor():
    A, b = kkt(), normal(30)
    f = pysds.factorize(A)
    A.data[:] = np.nan
    A.indices[:] = 0
    assert_close(f.solve(b), dense_solve(kkt(), b))
    f.refactorize(kkt(seed=1))
    assert_close(f.solve(b), dense_solve(kkt(seed=1), b))


@pytest.mark.parametrize("index", [np.int32, np.int64])
@pytest.mark.parametrize("real", [np.float64, np.float32, np.int8, np.uint64, bool])
def test_types(real, index):
    A = sp.csr_array(np.array([[0, 1, 0], [1, 1, 0], [0, 0, 1]], real))
    A.indices, A.indptr = A.indices.astype(index), A.indptr.astype(index)
    x = pysds.solve(A, [2, 3, 3])
    assert x.dtype == (np.float32 if real is np.float32 else np.float64)
    assert_close(x, np.array([1, 2, 3]), 1e-6)


@pytest.mark.parametrize(
    "arrange",
    [
        np.ascontiguousarray,
        np.asfortranarray,
        lambda b: b[::-1, ::2],
        lambda b: b[:, 1],
        lambda b: b[:, :1],
        lambda b: b[:, :0],
        lambda b: b.astype(">f8"),
        lambda b: b.tolist(),
        lambda b: np.broadcast_to(b[:, :1], b.shape),
        lambda b: np.frombuffer(b"." + b.tobytes(), offset=1, count=len(b)),
    ],
)
def test_right_hand_sides_in_any_order(arrange):
    b = arrange(normal(30, 30))
    before = np.array(b)
    assert_close(pysds.solve(kkt(), b), dense_solve(kkt(), before))
    assert np.array_equal(b, before)


def test_out_may_be_b_and_must_fit():
    f, b = pysds.factorize(kkt()), np.asfortranarray(normal(30, 3))
    wanted = dense_solve(kkt(), b)
    assert f.solve(b, out=b) is b
    assert_close(b, wanted)
    for out in np.empty((30, 3)), np.empty((30, 2), order="F"), b.astype("f4"), np.empty(90), []:
        with pytest.raises(ValueError, match="out must be"):
            f.solve(b, out=out)


def test_dropped_zeros_and_added_zeros_are_no_change():
    A, b = definite(), normal(30)
    f = pysds.factorize(A)
    diagonal = sp.csr_array(sp.diags(A.diagonal()))
    f.refactorize(diagonal)
    assert_close(f.solve(b), b / A.diagonal())
    every = sp.coo_array((A.toarray().ravel(), np.indices(A.shape).reshape(2, -1)))
    f.refactorize(every)
    assert_close(f.solve(b), dense_solve(A, b))


def test_the_zeros_on_a_stored_diagonal_are_in_the_pattern():
    f = pysds.factorize(sp.diags([[0.0, 1], [2.0, 2, 2], [0.0, 1]], [-1, 0, 1]))
    f.refactorize(sp.diags([1.0, 2, 1], [-1, 0, 1], shape=(3, 3)))
    assert_close(f.solve([3, 4, 3]), np.ones(3))


def test_values_alone_are_refused_once_the_first_matrix_is_sorted_in_place():
    A = sp.csr_array(([1.0, 4, 3, 1], [1, 0, 1, 0], [0, 2, 4]))
    f = pysds.factorize(A, triangle="lower")
    f.refactorize(values=A.data)
    batch = pysds.factorize([A, A], triangle="lower")
    A.sort_indices()
    A = A.copy()
    for factor, values in (f, A.data), (batch, [A.data, A.data]):
        with pytest.raises(ValueError, match="rearranged in place"):
            factor.refactorize(values)
    f.refactorize(A)
    assert_close(f.solve([5, 4]), np.ones(2))


@pytest.mark.parametrize("form", ["csr", "csc", "coo"])
@pytest.mark.parametrize("triangle, take", [("lower", sp.tril), ("upper", sp.triu)])
def test_a_triangle_is_read_only_on_request(triangle, take, form):
    A, b = kkt(), normal(30)
    half = take(A).asformat(form)
    with pytest.raises(ValueError, match="not symmetric.*triangle="):
        pysds.factorize(half)
    with pytest.raises(ValueError, match="only the other triangle"):
        pysds.factorize(half.T, triangle=triangle)
    f = pysds.factorize(half, triangle=triangle)
    assert_close(f.solve(b), dense_solve(A, b))
    with pytest.raises(ValueError, match="only the other triangle"):
        f.refactorize(half.T)
    junk = np.triu(normal(30, 30), 1) if triangle == "lower" else np.tril(normal(30, 30), -1)
    whole = (2 * half + sp.csr_array(junk)).asformat(form)
    f.refactorize(whole)
    assert_close(f.solve(b), dense_solve(A, b) / 2)
    assert_close(pysds.solve(whole, b, triangle=triangle), dense_solve(A, b) / 2)


def test_rounding_is_not_asymmetry_even_where_an_entry_cancels():
    J = sp.csr_array(normal(40, 30) * (normal(30, 40).T > 1))
    A = sp.csr_array(J.T @ sp.diags(10 ** normal(40)) @ J + sp.eye(30))
    assert (A != A.T).nnz > 0
    assert_close(pysds.solve(A, normal(30)), dense_solve(A, normal(30)))
    for cancelled in [[2, 1e-17], [0, 3]], [[2, 1e-17], [-2e-17, 3]]:
        assert_close(pysds.solve(sp.csr_array(cancelled), [2, 3]), np.ones(2))


@pytest.mark.parametrize(
    "dense",
    [
        [[2, 1], [1 + 1e-9, 3]],
        [[2, np.nan], [1, 3]],
        [[2, np.inf], [1, 3]],
        [[2, 0], [1e-9, 3]],
        [[1, -1], [0, 1e30]],  # a boundary condition by penalty, put into its row alone
        [[0, 1e-20, 1], [2e-20, 0, 1], [1, 1, 0]],
        np.array([[2e-3, 1e-3, 200], [0, 2e-3, 200], [200, 200, -4e-8]], np.float32),
        [[2, 1, 0], [9, 3, 0], [0, 0, np.nan]],
    ],
)
@pytest.mark.parametrize("form", [sp.csr_array, sp.csc_array])
def test_asymmetry_is_refused_in_any_units(dense, form):
    with pytest.raises(ValueError, match=r"not symmetric: \(1, 0\)"):
        pysds.factorize(form(dense))


def test_a_refusal_names_its_cause_and_keeps_the_factor():
    A, b = kkt(), normal(30)
    f = pysds.factorize(A)
    for given, error, cause in [
        (A + sp.eye(30), ValueError, r"pattern has changed: \(20, 20\)"),
        (kkt(21), ValueError, "order 31"),
        (A * 1j, TypeError, "complex"),
        (A.tocoo() * 1j, TypeError, "complex"),
        (A.data * 1j, TypeError, "complex"),
        (A.data[1:], ValueError, "shape"),
        (A.toarray(), ValueError, "shape"),
        (A.data + normal(A.nnz), ValueError, "not symmetric"),
        ("A", TypeError, "real numbers"),
    ]:
        with pytest.raises(error, match=cause):
            f.refactorize(given, delta_w=5, preset="kkt")
    assert (f.get("delta_w"), f.get("preset")) == (0, "default")
    for given, error, cause in [
        (b[1:], ValueError, "shape"),
        (normal(3, 30), ValueError, "shape"),
        (b * 1j, TypeError, "complex"),
        (b * np.inf, ValueError, "not finite"),
        (A, TypeError, "dense"),
    ]:
        with pytest.raises(error, match=cause):
            f.solve(given)
    assert_close(f.solve(b), dense_solve(A, b))


@pytest.mark.parametrize(
    "A, options, error, cause",
    [
        (np.eye(2), {}, TypeError, "must be sparse"),
        ([], {}, TypeError, "must be sparse"),
        (sp.eye(2, 3), {}, ValueError, "square"),
        (sp.eye(2) * 1j, {}, TypeError, "complex"),
        (sp.eye(2), {"structure": "lu"}, ValueError, "structure"),
        (sp.eye(2), {"triangle": "L"}, ValueError, "triangle"),
        (sp.eye(2), {"values": [1]}, ValueError, "shape"),
        (sp.eye(2), {"thread": 1}, ValueError, 'nearest is "threads"'),
        (sp.eye(2), {"delta_w": -1}, ValueError, "negative"),
        (sp.eye(2), {"delta_w": {}}, TypeError, "delta_w"),
        (sp.eye(2), {"schur_rows": [2]}, IndexError, "out of bounds"),
        (sp.eye(2), {"memory_limit": 1}, MemoryError, "memory_limit"),
        (sp.eye(2), {"matching_alg": "algo1"}, NotImplementedError, "matching"),
        (sp.eye(2), {"tuning": "absent.tuning"}, ValueError, "absent.tuning"),
    ],
)
def test_bad_arguments(A, options, error, cause):
    with pytest.raises(error, match=cause):
        pysds.factorize(A, **options)


def test_empty_matrices():
    assert pysds.solve(sp.csr_array((0, 0)), []).shape == (0,)
    assert pysds.factorize(sp.csr_array((3, 3))).inertia == (0, 0, 3)
