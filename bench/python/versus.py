#!/usr/bin/env python3
"""Times a refactorization and a solve of definite matrices, through pysds and its peers.

Each solver gets the matrix in the form that it likes best, and enters with its fastest setting.
The solvers take turns. A step alternates between two systems, and every solution is checked.
"""

import argparse
import lzma
import statistics
import time
import timeit
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pysds
import qdldl
import scipy.io
import scipy.sparse as sp
from numpy.typing import NDArray
from scipy.sparse.linalg import splu
from sksparse.cholmod import CholeskyFactor

Vector = NDArray[np.float64]
Step = Callable[[int], Vector]  # refactorizes and solves the system of that number
Maker = Callable[[list[Any], Vector], Step]
TURNS, SECONDS_IN_A_TURN, LARGEST_ERROR = 5, 0.1, 1e-8


def with_pysds(structure: Any) -> Maker:
    def make(matrices: list[Any], b: Vector) -> Step:
        f = pysds.factorize(matrices[0], structure=structure, backend="cpu")

        def step(k: int) -> Any:
            f.refactorize(matrices[k])
            return f.solve(b)

        return step

    return make


def with_simplicial_cholmod(matrices: list[Any], b: Vector) -> Step:
    f = CholeskyFactor(matrices[0], supernodal_mode="simplicial", order="best")

    def step(k: int) -> Any:
        f.factorize(matrices[k])
        return f.solve(b)

    return step


def with_supernodal_cholmod(matrices: list[Any], b: Vector) -> Step:
    """scikit-sparse makes a factor simplicial once it has values, so a step copies the analysis."""
    analysis = CholeskyFactor(matrices[0], supernodal_mode="supernodal", order="best")

    def step(k: int) -> Any:
        f = analysis.copy()
        f.factorize(matrices[k])
        return f.solve(b)

    return step


def with_qdldl(matrices: list[Any], b: Vector) -> Step:
    uppers = [sp.csc_matrix(sp.triu(A)) for A in matrices]
    f = qdldl.Solver(uppers[0], upper=True)

    def step(k: int) -> Any:
        f.update(uppers[k], upper=True)
        return f.solve(b)

    return step


def with_splu(matrices: list[Any], b: Vector) -> Step:
    """It cannot refactorize, so it gets SDS's ordering for free, and does not pivot."""
    order = pysds.Factor(matrices[0], backend="cpu").get("perm")
    back, ordered = np.argsort(order), [A[order][:, order].sorted_indices() for A in matrices]

    def step(k: int) -> Any:
        f = splu(ordered[k], "NATURAL", diag_pivot_thresh=0, options={"SymmetricMode": True})
        return f.solve(b[order])[back]

    return step


SOLVERS: dict[str, list[Maker]] = {
    "pysds": [with_pysds("spd")],
    "pysds, checked": [with_pysds("indefinite")],
    "scikit-sparse": [with_simplicial_cholmod, with_supernodal_cholmod],
    "qdldl": [with_qdldl],
    "splu": [with_splu],
}
PEERS = list(SOLVERS)[2:]


def take_turn(step: Step, matrices: list[Any], b: Vector) -> float:
    times: list[float] = []
    while sum(times) < SECONDS_IN_A_TURN:
        k, start = len(times) % 2, time.perf_counter()
        x = step(k)
        times.append(time.perf_counter() - start)
        scale = abs(matrices[k]) @ abs(x) + abs(b)
        if not np.max(abs(matrices[k] @ x - b) / scale) <= LARGEST_ERROR:
            raise ArithmeticError(f"{step.__qualname__} gave an inaccurate solution")
    return statistics.median(times)


def contest(path: Path) -> dict[str, float]:
    with lzma.open(path) if path.suffix == ".xz" else path.open("rb") as file:
        A = sp.csc_array(scipy.io.mmread(file, spmatrix=False))
    matrices, b = [A, 4 * A], A @ np.random.default_rng(1).normal(size=A.shape[0])
    steps = [(name, make(matrices, b)) for name, makers in SOLVERS.items() for make in makers]
    turns = [[take_turn(step, matrices, b) for _, step in steps] for _ in range(TURNS)]
    medians = list(zip(steps, np.median(turns, axis=0), strict=True))
    return {name: min(t for (own, _), t in medians if own == name) for name in SOLVERS}


def print_overheads() -> None:
    """On a matrix of order 2, so these include the library's own fixed costs."""
    A, b = sp.csc_array([[2.0, 1], [1, 2]]), np.ones(2)
    f = pysds.factorize(A, structure="spd", backend="cpu")
    calls: dict[str, Callable[[], object]] = {
        "refactorize(A)": lambda: f.refactorize(A),
        "refactorize(A.data)": lambda: f.refactorize(A.data),
        "solve(b)": lambda: f.solve(b),
        "inertia": lambda: f.inertia,
    }
    for name, call in calls.items():
        print(f"{name}: {statistics.median(timeit.repeat(call, number=1000)) * 1e3:.1f} us")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", type=Path, nargs="*", metavar="matrix", help=".mtx or .mtx.xz")
    paths = parser.parse_args().paths
    print_overheads()
    print("| Matrix, ms for a step |", " | ".join(SOLVERS), "|")
    rows = []
    for path in paths:
        rows.append(contest(path))
        print(
            f"| {path} |", " | ".join(f"{1e3 * t:.3g}" for t in rows[-1].values()), "|", flush=True
        )
    for ours in list(SOLVERS)[:2] if rows else []:
        for peers in *([peer] for peer in PEERS), PEERS:
            ratios = [min(row[peer] for peer in peers) / row[ours] for row in rows]
            mean = statistics.geometric_mean(ratios)
            print(f"{ours}: {mean:.2f} times as fast as the best of {', '.join(peers)}")


if __name__ == "__main__":
    main()
