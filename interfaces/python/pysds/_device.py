"""A solver's arrays on a GPU. _host.py has the same methods, and describes them."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import array_api_compat
import numpy as np
from numpy.typing import NDArray

from . import _core
from ._errors import BAD_OUT, NumericalError, require_real
from ._views import View, is_on_device, on_device, view_of


def _namespace(array: Any) -> Any:
    if not array_api_compat.is_array_api_obj(array):
        raise TypeError(
            f"pysds cannot make a new {type(array).__name__}, so give `out`, and b by columns"
        )
    return array_api_compat.array_namespace(array)


def _new_like(view: View, shape: tuple[int, ...]) -> View:
    xp, array = _namespace(view.array), view.array
    fresh = xp.empty(shape, dtype=array.dtype, device=array_api_compat.device(array))
    return view_of(fresh, view.stream)


class DeviceArrays:
    """Reads the caller's values in place. Every call ends by waiting for its stream, so that no
    array or stream has to outlive the call, and the next may use another stream."""

    memory = _core.SDS_DEVICE

    def __init__(self, values: Any) -> None:
        first = view_of(values)
        require_real("values", first.dtype)
        if first.dtype not in (np.float32, np.float64):
            raise TypeError(f"values on a GPU must be float32 or float64, not {first.dtype}")
        self.dtype, self.shape = first.dtype, first.shape
        self._device = first.device
        self._values = first

    def create(self, make: Callable[[], _core.Solver]) -> _core.Solver:
        with on_device(self._device):
            self._solver = make()
        return self._solver

    def _chosen_stream(self) -> int:
        stream = np.zeros((), np.uint64)
        _core.get_param(self._solver, "stream", _core.SDS_POINTER, stream, 1)
        return int(stream)

    def _choose_stream(self, stream: int) -> None:
        _core.set_param(self._solver, "stream", _core.SDS_POINTER, np.array(stream, np.uint64), 1)

    @contextmanager
    def _working_on(self, stream: int) -> Iterator[None]:
        chosen = self._chosen_stream()
        with on_device(self._device):
            try:
                self._choose_stream(stream)
                yield
            finally:
                self._choose_stream(chosen)
                _core.wait_for(stream)

    def _view(self, name: str, given: Any, stream: int) -> View:
        if not is_on_device(given):
            raise TypeError(f"{name} is on the host, but the first values were on a GPU")
        view = view_of(given, stream)
        require_real(name, view.dtype)
        if view.dtype != self.dtype:
            raise TypeError(f"{name} is {view.dtype}, but the first values were {self.dtype}")
        if view.nbytes and view.device != self._device:
            raise ValueError(f"{name} is on GPU {view.device}, but the factor is on {self._device}")
        return view

    def read(self, name: str, given: Any) -> View:
        return self._view(name, given, self._chosen_stream())

    def fetch(self, values: View) -> NDArray[Any]:
        return values.download()

    def require_fit(self, values: View, selected: NDArray[Any] | None) -> None:
        if not values.is_contiguous:
            raise ValueError("values on a GPU must be contiguous, one member after another")
        if selected is not None and not selected.all() and values.address != self._values.address:
            raise ValueError(
                "the members that ubatch_mask leaves out still need the last array of values on "
                "the GPU, so change that in place"
            )

    def keep(self, values: View, selected: NDArray[Any] | None) -> None:
        self._values = values

    def borrowed(self) -> Any:
        return self._values.array

    def refactorize(self) -> int:
        with self._working_on(self._values.stream):
            return _core.refactorize(self._solver, self._values.address)

    def _output(self, out: Any, stream: int, shape: tuple[int, ...], by_columns: bool) -> View:
        view = self._view("out", out, stream)
        view = view.transposed() if by_columns and len(view.shape) > 1 else view
        if view.shape != shape or not view.is_contiguous or view.is_read_only:
            raise ValueError(BAD_OUT)
        return view

    def compute(
        self,
        call: Callable[[Any, Any], None],
        shape: tuple[int, ...],
        out: Any,
        b: View | None = None,
        by_columns: bool = False,
    ) -> Any:
        source = b or self.read("values", self.borrowed())
        if by_columns:
            source = source.transposed()
            shape = source.shape
        failure = None
        with self._working_on(source.stream):
            if out is None:
                result = _new_like(source, shape)
                _core.fill_with_nan(result.address, result.nbytes, source.stream)
            else:
                result = self._output(out, source.stream, shape, by_columns)
            packed = source if source.is_contiguous else _new_like(source, shape)
            if packed is not source:
                source.pack_into(packed.address)
            try:
                call(result.address, packed.address)
            except NumericalError as error:
                failure = error
        if out is None:  # Only now, since JAX transposes by copying.
            array = result.array
            out = _namespace(array).matrix_transpose(array) if by_columns else array
        if failure:
            failure.result = out
            raise failure
        return out
