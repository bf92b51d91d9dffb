"""The analysed pattern, and how later matrices fit into it."""

from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._errors import require_real
from ._matrices import Layout, take_apart
from ._symmetry import Symmetry
from ._views import is_on_device


def _union(layouts: list[Layout]) -> Layout:
    first = layouts[0]
    others = [each for each in layouts if each.n == first.n and not each.equals(first)]
    if not others:
        return first
    total = first.entries(np.ones(first.nnz)).tocsr()
    for each in others:
        total += each.entries(np.ones(each.nnz))
    return take_apart(total.sorted_indices())[0]


class Pattern:
    """With its own copy of the layout, in the types that the library takes."""

    def __init__(self, given: Any, triangle: str | None) -> None:
        if triangle not in (None, "lower", "upper"):
            raise ValueError(f'triangle must be "lower", "upper" or None, not {triangle!r}')
        matrices = given if isinstance(given, list | tuple) and given else [given]
        n, form, rows, columns = _union([take_apart(matrix)[0] for matrix in matrices])
        integer = np.int32 if rows.dtype == columns.dtype == np.int32 else np.int64
        self.layout = Layout(n, form, np.array(rows, integer), np.array(columns, integer))
        self._triangle = triangle
        self.must_be_symmetric = triangle is None
        self._unsorted = [A for A in matrices if not getattr(A, "has_canonical_format", True)]
        self._unsorted = [A for A in self._unsorted if take_apart(A)[0].equals(self.layout)]
        self.view = _core.SDS_UPPER_PART if triangle == "upper" else _core.SDS_LOWER_PART

    def require_right_triangle(self, layout: Layout) -> None:
        """Refuses to read a diagonal where the caller has stored only the other triangle."""
        if self._triangle:
            entries = layout.entries(np.ones(layout.nnz, bool))
            is_read = self._is_read(entries)
            if not is_read.all() and (entries.row == entries.col)[is_read].all():
                raise ValueError(
                    f'triangle is "{self._triangle}", but only the other triangle has entries'
                )

    def _is_read(self, entries: Any) -> Any:
        if self._triangle is None:
            return np.ones(entries.nnz, bool)
        lower = self._triangle == "lower"
        return entries.row >= entries.col if lower else entries.row <= entries.col

    def require_first_order(self) -> None:
        """Values alone are ambiguous once SciPy has sorted the first matrix in place."""
        if not all(take_apart(first)[0].equals(self.layout) for first in self._unsorted):
            raise ValueError(
                "the first matrix has been rearranged in place, so the order of these values is "
                "unclear. Give a matrix, or call sum_duplicates() before pysds.factorize"
            )

    @cached_property
    def _symmetry(self) -> Symmetry:
        return Symmetry(self.layout)

    def require_symmetry(self, values: NDArray[Any], selected: NDArray[Any] | None) -> None:
        if selected is None:
            self._symmetry.require(values, "the matrix")
        else:
            for member in np.flatnonzero(selected):
                self._symmetry.require(values[member], f"member {member}")

    def values_of(self, given: Any) -> Any:
        """Those of a matrix, or a row for each in a list, in this pattern's order."""
        if isinstance(given, list | tuple):
            members = [self.values_of(matrix) for matrix in given]
            if any(map(is_on_device, members)):
                raise TypeError("a batch on a GPU takes one array of values, not a list")
            return np.stack(members)
        layout, values = take_apart(given)
        if layout.equals(self.layout):
            return values
        if layout.n != self.layout.n:
            raise ValueError(f"the matrix has order {layout.n}, but the first had {self.layout.n}")
        if is_on_device(values):
            raise ValueError("the pattern has changed: on a GPU the index arrays must stay equal")
        self.require_right_triangle(layout)
        return self._fit(layout, np.asarray(values))

    def _keys(self, entries: Any) -> Any:
        return np.asarray(entries.row, np.int64) * self.layout.n + entries.col

    @cached_property
    def _positions(self) -> tuple[NDArray[np.int64], NDArray[np.intp]]:
        """The keys in ascending order, and the first place of each."""
        entries = self.layout.entries(np.ones(self.layout.nnz, bool))
        return np.unique(self._keys(entries), return_index=True)

    def _fit(self, layout: Layout, values: NDArray[Any]) -> NDArray[Any]:
        """Another format or order, or zeros that were dropped or added."""
        require_real("values", values.dtype)
        values = values.astype(values.dtype if values.dtype == np.float32 else np.float64)
        entries = layout.entries(values).tocsr().tocoo()
        counts = np.flatnonzero((entries.data != 0) & self._is_read(entries))
        wanted, (keys, places) = self._keys(entries)[counts], self._positions
        slots = np.searchsorted(keys, wanted)
        if (missing := counts[np.append(keys, -1)[slots] != wanted]).size:
            row, column = entries.row[missing[0]], entries.col[missing[0]]
            raise ValueError(
                f"the pattern has changed: ({row}, {column}) was not stored in the first matrix. "
                "Store a zero there, or call pysds.factorize again"
            )
        fitted = np.zeros(self.layout.nnz, values.dtype)
        fitted[places[slots]] = entries.data[counts]
        return fitted
