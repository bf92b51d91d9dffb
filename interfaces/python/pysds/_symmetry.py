"""Telling a matrix that is symmetric but for rounding from one that is not."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._matrices import Layout

# Thousands of roundings in double precision, and a hundred in single.
_TOLERANCES = {8: 1e-12, 4: 1e-5}


def _mirror_pairs(layout: Layout) -> NDArray[np.int32] | None:
    """The places of the values that mirror each other, if each value has exactly one image."""
    places = layout.entries(np.arange(layout.nnz, dtype=np.int32)).tocsr()
    images = places.T.tocsr()
    if places.nnz != layout.nnz or not (
        np.array_equal(places.indptr, images.indptr)
        and np.array_equal(places.indices, images.indices)
    ):
        return None
    is_later = places.data > images.data
    return np.column_stack([places.data[is_later], images.data[is_later]])


def _allowances(matrix: Any, rows: NDArray[Any], columns: NDArray[Any]) -> Any:
    """The sizes that the rounding errors of those entries go with.

    An entry is a sum whose terms may cancel. In a definite matrix they are at most sqrt(a_ii a_jj).
    But neither row may change by more than the rounding of its own largest entry.
    """
    sizes = abs(matrix)
    roots, largest = np.sqrt(sizes.diagonal()), sizes.max(axis=1).toarray().ravel()
    by_rows = np.minimum(largest[rows], largest[columns])
    return np.fmax(sizes[rows, columns], np.minimum(roots[rows] * roots[columns], by_rows))


class Symmetry:
    """The test for the values of one layout."""

    def __init__(self, layout: Layout) -> None:
        self._layout, self._pairs = layout, _mirror_pairs(layout)

    def require(self, values: NDArray[Any], name: str) -> None:
        tolerance, pairs = _TOLERANCES[values.itemsize], self._pairs
        kind = _core.SDS_FLOAT64 if values.itemsize == 8 else _core.SDS_FLOAT32
        if pairs is None or not _core.pairs_agree(values, kind, pairs, len(pairs), tolerance):
            with np.errstate(all="ignore"):
                self._examine(self._layout.entries(values.astype(float)).tocsr(), tolerance, name)

    def _examine(self, matrix: Any, tolerance: float, name: str) -> None:
        gaps = abs(matrix - matrix.T).tocoo()
        below = gaps.row > gaps.col
        rows, columns = gaps.row[below], gaps.col[below]
        if not rows.size:
            return
        too_large = ~(gaps.data[below] / _allowances(matrix, rows, columns) <= tolerance)
        too_large &= np.isfinite(matrix[rows, columns])  # The factorization will meet the others.
        if too_large.any():
            i, j = rows[too_large][0], columns[too_large][0]
            raise ValueError(
                f"{name} is not symmetric: ({i}, {j}) is {matrix[i, j]}, but ({j}, {i}) is "
                f'{matrix[j, i]}. To read only one triangle, give triangle="lower" or "upper"'
            )
