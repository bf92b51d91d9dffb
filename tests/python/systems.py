"""Seeded matrices, for comparison with NumPy's dense answers."""

import numpy as np
import scipy.sparse as sp


def definite(n=30, seed=0):
    random = np.random.default_rng(seed)
    B = random.normal(size=(n, n)) * (np.random.default_rng(n).random((n, n)) < 0.1)
    return sp.csr_array(B @ B.T + np.eye(n))


def kkt(n=20, m=10, seed=0):
    """With a zero block, and the inertia (n, m, 0)."""
    J = np.eye(m, n) + np.eye(m, n, 3) * np.random.default_rng(seed).random(n)
    return sp.csr_array(np.block([[definite(n, seed).toarray(), J.T], [J, np.zeros((m, m))]]))


def grid(side, dimensions):
    line = sp.diags([-1.0, 2.0, -1.0], [-1, 0, 1], shape=(side, side))
    A = line
    for _ in range(dimensions - 1):
        A = sp.kronsum(A, line)
    return sp.csr_array(A)


def normal(*shape):
    return np.random.default_rng(shape).normal(size=shape)


def dense_solve(A, b):
    return np.linalg.solve(A.toarray(), b)


def assert_close(found, wanted, tolerance=1e-11):
    assert np.shape(found) == np.shape(wanted)
    error = np.max(np.abs(found - wanted), initial=0)
    assert error <= tolerance * np.max(np.abs(wanted), initial=0)
