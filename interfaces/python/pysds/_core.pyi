"""The extension module. What has no docstring here is as in sds.h."""

from typing import Any, NewType, TypeAlias

from numpy.typing import NDArray

Solver = NewType("Solver", object)
Address: TypeAlias = int | bytes | bytearray | NDArray[Any] | None

version: str
SDS_SPD: int
SDS_SYMMETRIC: int
SDS_INDEFINITE: int
SDS_BACKEND_AUTO: int
SDS_BACKEND_CPU: int
SDS_BACKEND_CUDA: int
SDS_FLOAT64: int
SDS_FLOAT32: int
SDS_INT32: int
SDS_INT64: int
SDS_TEXT: int
SDS_POINTER: int
SDS_CSR: int
SDS_CSC: int
SDS_TRIPLETS: int
SDS_LOWER_PART: int
SDS_UPPER_PART: int
SDS_HOST: int
SDS_DEVICE: int
SDS_PHASE_SOLVE: int
SDS_PHASE_PERMUTATION: int
SDS_PHASE_FORWARD: int
SDS_PHASE_DIAGONAL: int
SDS_PHASE_BACKWARD: int
SDS_PHASE_INVERSE_PERMUTATION: int

def create(
    n: int,
    nnz: int,
    rows: Address,
    columns: Address,
    format: int,
    view: int,
    index_type: int,
    value_type: int,
    value_memory: int,
    structure: int,
    backend: int,
    tuning_file: str | None,
    /,
) -> Solver: ...
def analyze(solver: Solver, /) -> None:
    """Runs Python's signal handlers meanwhile, and stops if one raises."""

def refactorize(solver: Solver, values: Address, /) -> int:
    """Returns info."""

def execute(solver: Solver, phase: int, x: Address, b: Address, count: int, /) -> None: ...
def get_schur(solver: Solver, schur: Address, /) -> None: ...
def get_inverse(solver: Solver, diagonal: Address, entries: Address, /) -> None: ...
def set_param(solver: Solver, name: str, type: int, values: Address, count: int, /) -> None: ...
def get_param(solver: Solver, name: str, type: int, values: Address, count: int, /) -> None: ...
def param_help(index: int, /) -> str | None: ...
def tuning_field(index: int, /) -> str | None:
    """Its name."""

def pairs_agree(
    values: Address, type: int, pairs: Address, count: int, tolerance: float, /
) -> bool:
    """Whether the values at each pair of 32-bit places are equal, to that share of the first."""

# Only a build with CUDA has the rest.

def read_dlpack(capsule: object, /) -> tuple[int, int, int, tuple[int, ...], tuple[int, ...]]:
    """The address, type code, bits, shape and strides, if any. The capsule stays the owner."""

def device_of(address: int, /) -> int:
    """For the address 0, the current device."""

def swap_device(device: int, /) -> int:
    """Makes it current, and returns the one that was."""

def gather(to: Address, source: int, count: int, size: int, stride: int, stream: int, /) -> int:
    """Enqueues a copy of elements that are `stride` bytes apart, into consecutive places."""

def fill_with_nan(address: int, size: int, stream: int, /) -> int: ...
def wait_for(stream: int, /) -> int: ...
