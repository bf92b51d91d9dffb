"""SDS, a sparse direct solver for real symmetric systems, on CPUs and NVIDIA GPUs.

>>> f = pysds.factorize(A)
>>> x = f.solve(b)
>>> f.refactorize(A2)
>>> f.inertia
"""

from pathlib import Path
from typing import Any

from . import _core
from ._errors import InaccurateError, NumericalError, PivotError, SingularError
from ._factor import Factor, Inertia, Part
from ._parameters import parameters

__all__ = [
    "Factor",
    "InaccurateError",
    "Inertia",
    "NumericalError",
    "Part",
    "PivotError",
    "SingularError",
    "factorize",
    "ipopt_options",
    "parameters",
    "schur_complement",
    "solve",
]
__version__ = _core.version


def factorize(A: Any, values: Any = None, **options: Any) -> Factor:
    """Analyses and factors a sparse symmetric matrix, or a batch. `Factor` has the arguments."""
    factor = Factor(A, values, **options)
    factor.refactorize()
    return factor


def solve(A: Any, b: Any, **options: Any) -> Any:
    """Returns x with A x = b. The options are those of `Factor`."""
    return factorize(A, **{"expected_factorizations": 1} | options).solve(b)


def schur_complement(A: Any, keep: Any, **options: Any) -> Any:
    """Eliminates all rows and columns but `keep`, and returns the rest, dense and in that order.

    `keep` is anything that indexes a vector: numbers, a mask or a slice. The options are those
    of `Factor`.
    """
    options = {"expected_factorizations": 1} | options
    return factorize(A, schur_rows=keep, **options).schur_complement()


def ipopt_options() -> dict[str, str]:
    """The two options that make SDS the linear solver of Ipopt 3.14, in CasADi or cyipopt."""
    return {"linear_solver": "ma97", "hsllib": str(Path(__file__).with_name("libsds_ipopt.so"))}
