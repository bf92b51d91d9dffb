"""The exceptions, and those that the library's statuses become."""

from typing import Any

import numpy as np
from numpy.linalg import LinAlgError

BAD_OUT = (
    "out must be a writable array of the result's shape and type, and contiguous: "
    "column by column, if it is for several right-hand sides"
)


class NumericalError(LinAlgError):
    """The matrix's values allow no answer. The factor object stays usable."""

    result: Any = None
    """What there is of the answer: the best iterate, the other members of a batch, or NaN."""


class PivotError(NumericalError):
    """A pivot failed: there is NaN or infinity, or the matrix does not suit the structure."""


class SingularError(NumericalError):
    """The system has no solution, or the matrix has no inverse, to within rounding."""


class InaccurateError(NumericalError):
    """The solution missed its tolerance."""


_ERRORS: dict[str, type[Exception]] = {
    "SDS_ERROR_ARGUMENT": ValueError,
    "SDS_ERROR_MEMORY": MemoryError,
    "SDS_ERROR_TOO_LARGE": MemoryError,
    "SDS_ERROR_NOT_SUPPORTED": NotImplementedError,
    "SDS_ERROR_FAILED_FACTOR": PivotError,
    "SDS_ERROR_INACCURATE": InaccurateError,
    "SDS_ERROR_SINGULAR": SingularError,
}


def error_for(status: str, message: bytes) -> Exception:
    """The extension module raises this."""
    return _ERRORS.get(status, RuntimeError)(
        message.decode(errors="replace")
        .replace("SDS_PHASE_", "Part.")
        .replace("sds_factorize", "refactorize")
    )


def require_real(name: str, dtype: np.dtype[Any]) -> None:
    if dtype.kind == "c":
        raise TypeError(f"{name} must be real, not complex")
    if dtype.kind not in "biuf":
        raise TypeError(f"{name} must be a dense array of real numbers, not of {dtype}")
