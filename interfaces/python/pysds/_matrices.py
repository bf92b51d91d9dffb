"""The sparse matrices of SciPy, CuPy, PyTorch and JAX, taken apart."""

from typing import Any, NamedTuple

import numpy as np
import scipy.sparse
from numpy.typing import NDArray

from . import _core
from ._views import on_host


class Layout(NamedTuple):
    """Where a matrix's values lie, as in SDSMatrix. The arrays are on the host."""

    n: int
    format: int
    rows: NDArray[Any]
    columns: NDArray[Any]

    @property
    def nnz(self) -> int:
        return len(self.columns if self.format == _core.SDS_CSR else self.rows)

    def equals(self, other: "Layout") -> bool:
        return (
            (self.n, self.format) == (other.n, other.format)
            and np.array_equal(self.rows, other.rows)
            and np.array_equal(self.columns, other.columns)
        )

    def entries(self, values: NDArray[Any]) -> Any:
        """As a coo_array, in the order of the values."""
        rows, columns = self.rows, self.columns
        lines = np.arange(self.n, dtype=rows.dtype)
        rows = np.repeat(lines, np.diff(rows)) if self.format == _core.SDS_CSR else rows
        columns = np.repeat(lines, np.diff(columns)) if self.format == _core.SDS_CSC else columns
        return scipy.sparse.coo_array((values, (rows, columns)), (self.n, self.n))


def _format(matrix: Any) -> str | None:
    if scipy.sparse.issparse(matrix):
        return str(matrix.format)
    if hasattr(matrix, "crow_indices"):
        return None if (layout := str(matrix.layout)) == "torch.strided" else layout
    if hasattr(matrix, "indices") and hasattr(matrix, "nse"):
        return f"jax.{type(matrix).__name__}"
    return str(matrix.format) if hasattr(matrix, "tocoo") else None


def is_matrix(given: Any) -> bool:
    """Or a list of them, rather than values."""
    if isinstance(given, list | tuple):
        return len(given) > 0 and _format(given[0]) is not None
    return type(given) is not np.ndarray and _format(given) is not None


def _arrays(matrix: Any) -> tuple[int, Any, Any, Any]:
    match _format(matrix):
        case "csr" | "jax.BCSR" | "jax.CSR":
            return _core.SDS_CSR, matrix.indptr, matrix.indices, matrix.data
        case "csc" | "jax.CSC":
            return _core.SDS_CSC, matrix.indices, matrix.indptr, matrix.data
        case "coo":
            return _core.SDS_TRIPLETS, matrix.row, matrix.col, matrix.data
        case "dia":  # Its tocoo drops zeros, so that gets the places instead, counted from 1.
            places = np.arange(1, matrix.data.size + 1).reshape(matrix.data.shape)
            found = scipy.sparse.dia_array((places, on_host(matrix.offsets)), matrix.shape).tocoo()
            return _core.SDS_TRIPLETS, found.row, found.col, matrix.data.ravel()[found.data - 1]
        case "bsr" | "dok" | "lil":
            return _arrays(matrix.tocoo())
        case "torch.sparse_csr":
            return _core.SDS_CSR, matrix.crow_indices(), matrix.col_indices(), matrix.values()
        case "torch.sparse_csc":
            return _core.SDS_CSC, matrix.row_indices(), matrix.ccol_indices(), matrix.values()
        case None:
            raise TypeError(
                f"the matrix must be sparse, not {type(matrix).__name__}: "
                "convert it with scipy.sparse.csr_array"
            )
        case other:
            raise TypeError(f"the format {other} is not supported: convert the matrix to CSR")


def take_apart(matrix: Any) -> tuple[Layout, Any]:
    """The values stay where they are."""
    form, rows, columns, values = _arrays(matrix)
    shape = tuple(matrix.shape)
    if len(shape) != 2 or shape[0] != shape[1]:
        raise ValueError(f"the matrix must be square, but its shape is {shape}")
    if type(rows) is not np.ndarray:
        rows, columns = on_host(rows), on_host(columns)
    layout = Layout(shape[0], form, rows, columns)
    lengths = {_core.SDS_CSR: (layout.n + 1, layout.nnz), _core.SDS_CSC: (layout.nnz, layout.n + 1)}
    if rows.shape + columns.shape != lengths.get(form, (layout.nnz, layout.nnz)):
        raise ValueError("the lengths of the matrix's index arrays do not fit its shape")
    return layout, values
