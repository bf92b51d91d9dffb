"""The factor object."""

import enum
import os
import threading
from typing import Any, Literal, NamedTuple, NoReturn

import numpy as np
import scipy.sparse
from numpy.typing import NDArray

from . import _core
from ._device import DeviceArrays
from ._errors import PivotError
from ._host import HostArrays
from ._matrices import is_matrix
from ._parameters import Parameters
from ._pattern import Pattern
from ._views import is_on_device

_STRUCTURES = {
    "indefinite": _core.SDS_INDEFINITE,
    "spd": _core.SDS_SPD,
    "symmetric": _core.SDS_SYMMETRIC,
}
_BACKENDS = {
    "auto": _core.SDS_BACKEND_AUTO,
    "cpu": _core.SDS_BACKEND_CPU,
    "cuda": _core.SDS_BACKEND_CUDA,
}
_PIVOT_FAULTS = {
    "indefinite": "has NaN, infinity or an overflow",
    "spd": "is not positive definite, or has NaN or infinity,",
    "symmetric": "has a zero pivot, NaN or infinity",
}
_READS_VALUES = {"log_det", "l_nnz", "l_offsets", "l_rows", "l_values", "d_values"}
_READS_VALUES |= {"perm_row", "perm_col"}  # All of these can pivot.


class Inertia(NamedTuple):
    """The numbers of eigenvalues by sign: ints, or for a batch an array of each."""

    positive: Any
    negative: Any
    zero: Any


class Part(enum.IntFlag, boundary=enum.STRICT):
    """The parts of a solve, where P A P' = L D L'. Any union takes them in this order."""

    PERMUTATION = _core.SDS_PHASE_PERMUTATION
    FORWARD = _core.SDS_PHASE_FORWARD
    DIAGONAL = _core.SDS_PHASE_DIAGONAL
    BACKWARD = _core.SDS_PHASE_BACKWARD
    INVERSE_PERMUTATION = _core.SDS_PHASE_INVERSE_PERMUTATION
    CONDENSATION = PERMUTATION | FORWARD
    EXPANSION = DIAGONAL | BACKWARD | INVERSE_PERMUTATION


def _choose(name: str, choices: dict[str, int], choice: str) -> int:
    if choice not in choices:
        raise ValueError(f"{name} must be one of {', '.join(choices)}, not {choice!r}")
    return choices[choice]


class Factor:
    """The analysis of a sparse symmetric pattern, and the factor of its latest values.

    Calling the class only analyses; `pysds.factorize` also factors. Calls from several threads
    take turns. For a batch, every array has the members as an extra first axis.

    Args:
        A: A sparse matrix of SciPy, CuPy, PyTorch or JAX, or a list of them for a batch.
        values: Takes the place of A's data: (nnz,), or (members, nnz) for a batch. If they are on
            a GPU, so is every b and x; they are then not copied, so leave them unchanged until
            the last solve with their factor.
        structure: "indefinite" takes any symmetric matrix, and checks the inertia and each
            solution. "spd" (Cholesky) and "symmetric" (LDL' without pivoting) are faster, and
            check nothing.
        triangle: Reads only that triangle. By default A must be symmetric, to within rounding.
        backend: "auto" takes a GPU if there is one.
        tuning: A file that `sds tune` has written.
        **settings: Any of `pysds.parameters()` but the results.
    """

    def __init__(
        self,
        A: Any,
        values: Any = None,
        *,
        structure: Literal["indefinite", "spd", "symmetric"] = "indefinite",
        triangle: Literal["lower", "upper"] | None = None,
        backend: Literal["auto", "cpu", "cuda"] = "auto",
        tuning: str | os.PathLike[str] | None = None,
        **settings: Any,
    ) -> None:
        self._lock = threading.RLock()
        self._structure = structure
        self._pattern = Pattern(A, triangle)
        n, form, rows, columns = layout = self._pattern.layout
        values = self._pattern.values_of(A) if values is None else values
        arrays: Any = DeviceArrays(values) if is_on_device(values) else HostArrays(values)
        if arrays.shape[-1:] != (layout.nnz,) or len(arrays.shape) > 2:
            raise ValueError(
                f"values must have the shape ({layout.nnz},) or (members, {layout.nnz}), "
                f"not {arrays.shape}"
            )
        self._arrays, self._n, self._batch = arrays, n, arrays.shape[:-1]
        self._solver: _core.Solver = arrays.create(
            lambda: _core.create(
                n,
                layout.nnz,
                rows,
                columns,
                form,
                self._pattern.view,
                _core.SDS_INT32 if rows.itemsize == 4 else _core.SDS_INT64,
                _core.SDS_FLOAT32 if arrays.dtype.itemsize == 4 else _core.SDS_FLOAT64,
                arrays.memory,
                _choose("structure", _STRUCTURES, structure),
                _choose("backend", _BACKENDS, backend),
                None if tuning is None else os.fspath(tuning),
            )
        )
        self._pattern.require_right_triangle(layout)
        self._parameters = Parameters(self._solver, n, self._batch)
        self._is_factored: Any = np.zeros(self._batch, bool) if self._batch else False
        self._keep(values)  # of every member, so before any mask
        self._parameters.set_all(self._permitted(settings))
        _core.analyze(self._solver)

    def __repr__(self) -> str:
        members = f"{self._batch[0]} x " if self._batch else ""
        kind = f"{self._structure}, {self.dtype}, on {self.get('backend')}"
        return f"<pysds.Factor of {members}{self._n} x {self._n}, {kind}>"

    def __reduce__(self) -> NoReturn:
        raise TypeError("a Factor cannot be copied or pickled: factorize the matrix again")

    @property
    def shape(self) -> tuple[int, ...]:
        """(n, n), or (members, n, n)."""
        return (*self._batch, self._n, self._n)

    @property
    def dtype(self) -> np.dtype[Any]:
        """float32 if the first values were, and otherwise float64."""
        dtype: np.dtype[Any] = self._arrays.dtype
        return dtype

    def _permitted(self, settings: dict[str, Any]) -> dict[str, Any]:
        if self._arrays.memory == _core.SDS_DEVICE and settings.get("check_steps"):
            raise NotImplementedError("with check_steps, a solve on a GPU could not raise an error")
        return settings

    def set(self, **settings: Any) -> None:
        """Changes settings for all later calls. None gives an array its default."""
        with self._lock:
            self._parameters.change(self._permitted(settings))

    def get(self, name: str) -> Any:
        """Any setting or result of `pysds.parameters()`, on the host."""
        with self._lock:
            if name in _READS_VALUES:
                self._require_factor()
            return self._parameters.get(name)

    def _selected(self) -> NDArray[np.bool_] | None:
        return self.get("ubatch_mask") != 0 if self._batch else None

    def _note_factored(self, is_factored: bool) -> None:
        if self._batch:
            self._is_factored[self._selected()] = is_factored
        else:
            self._is_factored = is_factored

    def _require_factor(self) -> None:
        """The library would mix an old factor with the new values."""
        if not (self._is_factored[self._selected()].all() if self._batch else self._is_factored):
            raise RuntimeError("the latest values have not been factored: call refactorize")

    def _keep(self, given: Any) -> None:
        values, selected = self._arrays.read("values", given), self._selected()
        if values.shape != self._arrays.shape:
            raise ValueError(
                f"give a sparse matrix, or values of shape {self._arrays.shape}; not {values.shape}"
            )
        if self._pattern.must_be_symmetric:
            self._pattern.require_symmetry(self._arrays.fetch(values), selected)
        self._arrays.require_fit(values, selected)
        self._note_factored(False)
        self._arrays.keep(values, selected)

    def _take(self, given: Any) -> None:
        if given is None:
            given = self._arrays.borrowed()
        elif is_matrix(given):
            given = self._pattern.values_of(given)
        else:
            self._pattern.require_first_order()
        if given is not None:
            self._keep(given)

    def _pivot_error(self, info: int) -> PivotError:
        name = "the matrix"
        if self._batch:
            name = f"member {np.flatnonzero(self.get('info') * self._selected())[0]}"
        never_pivots = self._structure == "indefinite" and self.get("check_steps")
        fault = _PIVOT_FAULTS["symmetric" if never_pivots else self._structure]
        return PivotError(f"{name} {fault} at column {info - 1} (counted from 0)")

    def refactorize(self, A: Any = None, *, values: Any = None, **settings: Any) -> None:
        """Changes any settings, and then factors new values on the analysed pattern.

        A is a matrix in any format, or a list of them for a batch. Or it is, like `values`, an
        array in the order of the first matrix's data. With neither, it takes the last values
        again, as after a change of `delta_w`.

        Raises:
            ValueError: A is not symmetric, or has a nonzero outside the pattern. The last factor
                and the settings are kept.
            PivotError: A pivot has failed. In a batch the others have their factors: see "info".
        """
        if A is not None and values is not None:
            raise TypeError("give a matrix or values, not both")
        given = values if A is None else A
        with self._lock:
            if settings:
                self._parameters.change(self._permitted(settings), lambda: self._take(given))
            else:
                self._take(given)
            info = self._arrays.refactorize()
            self._note_factored(True)
            if info:
                raise self._pivot_error(info)

    def solve(self, b: Any, *, parts: Part | None = None, out: Any = None) -> Any:
        """Returns x with A x = b, for a b of shape (n,) or (n, k) in any memory order.

        Args:
            parts: Applies only these parts of the solve, without refinement or checks.
            out: An array to take x, which may be b. Its columns must be contiguous.

        Raises:
            SingularError: There is no solution.
            InaccurateError: x missed its tolerance.
        """
        phase = _core.SDS_PHASE_SOLVE if parts is None else Part(parts)
        with self._lock:
            self._require_factor()
            b = self._arrays.read("b", b)
            vector = (*self._batch, self._n)
            by_columns = b.shape != vector
            if by_columns and b.shape[:-1] != vector:
                raise ValueError(f"b must have the shape {vector}, or one more axis; not {b.shape}")
            count = b.shape[-1] if by_columns else 1
            return self._arrays.compute(
                lambda x, packed: _core.execute(self._solver, phase, x, packed, count),
                b.shape,
                out,
                b,
                by_columns,
            )

    @property
    def inertia(self) -> Inertia:
        """The result "inertia_check" tells whether it is confirmed, borderline or unchecked.

        In a batch, a member's failed pivot and all later ones count as zero.
        """
        with self._lock:
            self._require_factor()
            if not self._batch and (info := self.get("info")):
                raise self._pivot_error(info)
            counts = self.get("inertia")
        return Inertia(*(counts.T if self._batch else counts.tolist()))

    @property
    def log_det(self) -> Any:
        """The natural logarithm of the determinant's absolute value."""
        return self.get("log_det")

    def slogdet(self) -> tuple[Any, Any]:
        """The determinant's sign and `log_det`, as from numpy.linalg.slogdet."""
        with self._lock:
            log_det, inertia = self.log_det, self.inertia  # The first can pivot.
        sign = (-1.0) ** inertia.negative * (inertia.zero == 0)
        return np.where(np.isnan(log_det), np.nan, sign)[()], log_det

    def _compute(self, call: Any, shape: tuple[int, ...], out: Any) -> Any:
        with self._lock:
            self._require_factor()
            return self._arrays.compute(lambda result, _: call(result), self._batch + shape, out)

    def inverse_diagonal(self, *, out: Any = None) -> Any:
        """The diagonal of A's inverse."""
        return self._compute(lambda to: _core.get_inverse(self._solver, to, None), (self._n,), out)

    def inverse_entries(self, *, out: Any = None) -> Any:
        """The entries of A's inverse at the places of A's values, and in their order."""
        shape = self._arrays.shape[-1:]
        return self._compute(lambda to: _core.get_inverse(self._solver, None, to), shape, out)

    def schur_complement(self, *, out: Any = None) -> Any:
        """The dense Schur complement on the setting `schur_rows`, in their order."""
        shape = self.get("schur_rows").shape * 2
        if not shape[0] and self._parameters.has_schur_rows:
            return self._compute(lambda _: None, shape, out)
        return self._compute(lambda to: _core.get_schur(self._solver, to), shape, out)

    def ldl(self) -> tuple[Any, Any, NDArray[Any]]:
        """Sparse L and D, and p, with A[p][:, p] = L D L'. D may have 2 x 2 blocks.

        They are on the host. For a batch, `ubatch_mask` must select one member.
        """
        n = self._n
        with self._lock:
            values, rows, offsets, d = map(
                self.get, ("l_values", "l_rows", "l_offsets", "d_values")
            )
            order = self.get("perm_row")
            order = order[self.get("ubatch_mask").argmax()] if self._batch else order
        every, paired = np.arange(n), np.flatnonzero(d[n:])
        places = np.r_[every, paired + 1, paired], np.r_[every, paired, paired + 1]
        blocks = np.r_[d[:n], d[n + paired], d[n + paired]]
        L = scipy.sparse.csc_array((values, rows, offsets), (n, n))
        return L, scipy.sparse.csc_array((blocks, places), (n, n)), order

    def inverse_operator(self) -> Any:
        """A's inverse as a LinearOperator, such as eigsh's OPinv. It follows each new factor."""
        from scipy.sparse.linalg import LinearOperator  # slow to import, and seldom needed

        if self._batch or self._arrays.memory == _core.SDS_DEVICE:
            raise NotImplementedError("a LinearOperator takes one matrix, with values on the host")
        solve = self.solve
        return LinearOperator(self.shape, solve, solve, solve, self.dtype, solve)
