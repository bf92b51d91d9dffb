"""A solver's arrays in host memory. _device.py has the same methods for a GPU's."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._errors import BAD_OUT, NumericalError, require_real
from ._views import is_on_device


def _packed(array: NDArray[Any]) -> NDArray[Any]:
    return array if array.flags.c_contiguous and array.flags.aligned else array.copy()


class HostArrays:
    """Keeps a copy of the values, since a checked solve reads them again."""

    memory = _core.SDS_HOST

    def __init__(self, values: Any) -> None:
        given = np.asarray(values)
        is_single = given.dtype.kind == "f" and given.dtype.itemsize == 4
        self.dtype: np.dtype[Any] = np.dtype(np.float32 if is_single else np.float64)
        self.shape: tuple[int, ...] = given.shape
        self._values = np.empty(self.shape, self.dtype)

    def create(self, make: Callable[[], _core.Solver]) -> _core.Solver:
        self._solver = make()
        return self._solver

    def read(self, name: str, given: Any) -> NDArray[Any]:
        if type(given) is not np.ndarray and is_on_device(given):
            raise TypeError(f"{name} is on a GPU, but the first values were on the host")
        array = np.asarray(given)
        require_real(name, array.dtype)
        return array.astype(self.dtype, copy=False)

    def fetch(self, values: NDArray[Any]) -> NDArray[Any]:
        return _packed(values)

    def require_fit(self, values: NDArray[Any], selected: NDArray[Any] | None) -> None:
        """That `keep` can take them. A copy can take any."""

    def keep(self, values: NDArray[Any], selected: NDArray[Any] | None) -> None:
        """As the matrix's, for the selected members."""
        np.copyto(self._values, values, where=True if selected is None else selected[:, None])

    def borrowed(self) -> None:
        """The caller's array of values, if the solver reads that."""

    def refactorize(self) -> int:
        return _core.refactorize(self._solver, self._values)

    def compute(
        self,
        call: Callable[[Any, Any], None],
        shape: tuple[int, ...],
        out: Any,
        b: NDArray[Any] | None = None,
        by_columns: bool = False,
    ) -> Any:
        """Calls call(result, b), with both contiguous: in the last two axes by columns, or not."""
        if by_columns and b is not None:
            b, shape = b.swapaxes(-1, -2), (*shape[:-2], shape[-1], shape[-2])
        if out is None:
            result = np.empty(shape, self.dtype)
            result.fill(np.nan)
            out = result.swapaxes(-1, -2) if by_columns else result
        else:
            if not isinstance(out, np.ndarray) or out.ndim != len(shape):
                raise ValueError(BAD_OUT)
            result = out.swapaxes(-1, -2) if by_columns else out
            if (result.shape, result.dtype) != (shape, self.dtype) or not result.flags.carray:
                raise ValueError(BAD_OUT)
        try:
            call(result, b if b is None else _packed(b))
        except NumericalError as error:
            error.result = out
            raise
        return out
