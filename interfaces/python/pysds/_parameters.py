"""The library's parameters and results, as Python values."""

from __future__ import annotations

import itertools
from collections.abc import Callable
from typing import Any

import numpy as np

from . import _core

_TEXT = {
    *("preset", "reordering_alg", "matching_alg", "solve_mode", "factor_precision", "pivot_type"),
    *("pivot_pairs", "backend", "device", "ordering_used", "metis_mode", "kernels"),
    "inertia_check",
}
_REAL = {
    *("static_shift", "pivot_epsilon", "delta_w", "delta_c", "ir_tol", "flops", "plan_work"),
    *("plan_span", "shift_used", "diag", "log_det", "pivot_growth", "l_values", "d_values"),
    "backward_error",
}
_TYPES = dict.fromkeys(_REAL, (_core.SDS_FLOAT64, "f8"))
_TYPES |= dict.fromkeys(("stream", "outcome"), (_core.SDS_POINTER, "u8"))
_OF_EACH_MEMBER = {
    *("ubatch_mask", "delta_w", "delta_c", "outcome", "info", "inertia", "ubatch_inertia_check"),
    *("shift_used", "pivoted", "pivoted_nnz", "ndelays", "npivots", "diag", "log_det"),
    *("pivot_growth", "perm_row", "perm_col", "backward_error", "ir_steps_taken", "ubatch_status"),
}
_OF_EACH_ROW = (
    *("user_perm", "pivot_sign", "perm", "perm_reorder_row", "perm_reorder_col", "perm_row"),
    *("perm_col", "diag"),
)
_TEXT_BYTES = 512


def _listed(item: Callable[[int], str | None]) -> list[str]:
    return [str(text) for text in itertools.takewhile(bool, map(item, itertools.count()))]


_READ_BY_ANALYSIS = {
    *("reordering_alg", "user_perm", "schur_rows", "memory_limit"),
    *_listed(_core.tuning_field),
}


def parameters() -> dict[str, str]:
    """A line of help for each name that `Factor.get` knows. Any but a result is also a keyword."""
    return {line.split()[0]: line.partition(" ")[2] for line in _listed(_core.param_help)}


_SETTINGS = {name for name, line in parameters().items() if line.startswith("(setting")} - {
    "preset"
}
_OF_A_PRESET = ("scaling", "static_shift", "pivot_epsilon", "ir_n_steps", "ir_tol")


class Parameters:
    """Those of one solver. `batch` is (members,), or () for a single matrix."""

    def __init__(self, solver: _core.Solver, n: int, batch: tuple[int, ...]) -> None:
        self._solver, self._n, self._batch = solver, n, batch
        self._lengths = dict.fromkeys(_OF_EACH_ROW, n) | {
            "schur_rows": 0,
            "memory_estimates": 2,
            "inertia": 3,
            "l_offsets": n + 1,
            "d_values": 2 * n,
        }
        self.has_schur_rows = False  # even an empty list, which the library takes for none
        if batch:
            self.set("ubatch_size", batch[0])

    def set_all(self, settings: dict[str, Any]) -> None:
        if "ubatch_size" in settings:
            raise ValueError("ubatch_size follows from the values: give a row for each member")
        for name in sorted(settings, key=lambda name: name != "preset"):  # The others amend it.
            self.set(name, settings[name])

    def change(self, settings: dict[str, Any], then: Callable[[], None] = lambda: None) -> None:
        """After the analysis. If a setting or `then` fails, none has changed."""
        if late := _READ_BY_ANALYSIS.intersection(settings):
            raise ValueError(f"the analysis reads {min(late)}, so give it to pysds.factorize")
        names = [*settings, *(_OF_A_PRESET if "preset" in settings else ())]
        before = {name: self.get(name) for name in names if name in _SETTINGS}
        try:
            self.set_all(settings)
            then()
        except BaseException:
            for name, value in before.items():
                if not np.array_equal(self.get(name), value):
                    self.set(name, value)
            raise

    def set(self, name: str, value: Any) -> None:
        if name == "stream":
            value = value.__cuda_stream__()[1] if hasattr(value, "__cuda_stream__") else value
            if not isinstance(value, int | None):
                raise TypeError(f"stream must be a CUDA stream or its handle, not {value!r}")
            _core.set_param(self._solver, name, _core.SDS_POINTER, np.array(value or 0, "u8"), 1)
        elif isinstance(value, str):
            _core.set_param(self._solver, name, _core.SDS_TEXT, value.encode(), 0)
        elif name == "schur_rows" and value is not None:
            index = value if isinstance(value, slice) else np.ravel(value).tolist()
            rows = np.arange(self._n)[index]
            self._set_numbers(name, rows)
            self._lengths[name], self.has_schur_rows = rows.size, True
        else:
            self._set_numbers(name, np.asarray([] if value is None else value))

    def _set_numbers(self, name: str, numbers: Any) -> None:
        if numbers.dtype.kind not in "biuf" or numbers.ndim > 1:
            raise TypeError(f"{name} must be text, a real number or a vector, not {numbers!r}")
        is_real = numbers.dtype.kind == "f"
        numbers = np.ascontiguousarray(numbers, np.float64 if is_real else np.int64)
        kind = _core.SDS_FLOAT64 if is_real else _core.SDS_INT64
        _core.set_param(self._solver, name, kind, numbers, numbers.size)

    def get(self, name: str) -> Any:
        if name in _TEXT:
            text = bytearray(_TEXT_BYTES)
            _core.get_param(self._solver, name, _core.SDS_TEXT, text, len(text))
            return text.rstrip(b"\0").decode()
        length = self.get("l_nnz") if name in ("l_rows", "l_values") else self._lengths.get(name)
        shape = self._batch if name in _OF_EACH_MEMBER else ()
        shape += () if length is None else (length,)
        kind, dtype = _TYPES.get(name, (_core.SDS_INT64, "i8"))
        values = np.empty(shape, dtype)
        _core.get_param(self._solver, name, kind, values, values.size)
        return values if shape else values.item()
