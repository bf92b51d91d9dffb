"""Other libraries' arrays on a GPU, as DLPack or __cuda_array_interface__ describes them."""

import math
import operator
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core

DEFAULT_STREAM = 1  # Both protocols, and CUDA itself, have this name for it.
_CUDA_DEVICE_TYPES = (2, 13)  # of DLPack: device memory and managed memory
_TYPE_NAMES = {0: "int", 1: "uint", 2: "float", 5: "complex"}  # by DLPack's code


def is_on_device(array: Any) -> bool:
    if hasattr(array, "__dlpack_device__"):
        return array.__dlpack_device__()[0] in _CUDA_DEVICE_TYPES
    return hasattr(array, "__cuda_array_interface__")


@contextmanager
def on_device(device: int) -> Iterator[None]:
    """The default stream is that of the current device."""
    before = _core.swap_device(device)
    try:
        yield
    finally:
        _core.swap_device(before)


def current_stream(array: Any) -> int:
    """Where the array's library is putting its work. PyTorch's arrays do not say."""
    if (torch := sys.modules.get("torch")) and isinstance(array, torch.Tensor):
        return int(torch.cuda.current_stream(array.device).cuda_stream) or DEFAULT_STREAM
    return int(getattr(array, "__cuda_array_interface__", {}).get("stream") or DEFAULT_STREAM)


def _packed_strides(shape: tuple[int, ...], size: int) -> tuple[int, ...]:
    return tuple(size * math.prod(shape[axis + 1 :]) for axis in range(len(shape)))


@dataclass(frozen=True)
class View:
    """Work on `stream` finds the array up to date. The strides are in bytes."""

    array: Any
    capsule: object  # keeps the memory, even if the array lets go of it
    device: int
    stream: int
    address: int
    dtype: np.dtype[Any]
    shape: tuple[int, ...]
    strides: tuple[int, ...]
    is_read_only: bool = False

    @property
    def nbytes(self) -> int:
        return math.prod(self.shape) * self.dtype.itemsize

    @property
    def is_contiguous(self) -> bool:
        packed = _packed_strides(self.shape, self.dtype.itemsize)
        axes = zip(self.shape, self.strides, packed, strict=True)
        return not self.nbytes or all(length == 1 or own == usual for length, own, usual in axes)

    def transposed(self) -> "View":
        """With the last two axes exchanged."""
        shape, strides = ((*each[:-2], each[-1], each[-2]) for each in (self.shape, self.strides))
        return replace(self, shape=shape, strides=strides)

    def pack_into(self, address: int) -> None:
        """Enqueues a contiguous copy."""
        size = self.dtype.itemsize
        if self.is_contiguous:
            _core.gather(address, self.address, self.nbytes // size, size, size, self.stream)
            return
        length, stride = self.shape[-1], self.strides[-1] if self.shape[-1] > 1 else size
        if stride < size:
            raise ValueError("an array on a GPU is reversed or broadcast; pass a copy of it")
        for line, index in enumerate(np.ndindex(self.shape[:-1])):
            source = self.address + sum(map(operator.mul, index, self.strides))
            _core.gather(address + line * length * size, source, length, size, stride, self.stream)

    def download(self) -> NDArray[Any]:
        copy = np.empty(self.shape, self.dtype)
        with on_device(self.device):
            self.pack_into(copy.ctypes.data)
            _core.wait_for(self.stream)
        return copy


def view_of(array: Any, stream: int = 0) -> View:
    """On that stream, or else on the array's own."""
    if not hasattr(_core, "gather"):
        raise NotImplementedError("an array is on a GPU, but pysds was built without nvcc")
    if hasattr(array, "__dlpack__"):
        with on_device(device := array.__dlpack_device__()[1]):
            stream = stream or current_stream(array)
            capsule = array.__dlpack__(stream=stream)
        address, code, bits, shape, steps = _core.read_dlpack(capsule)
        if code not in _TYPE_NAMES:
            raise TypeError(f"an array on a GPU has the unsupported type {array.dtype}")
        dtype = np.dtype(f"{_TYPE_NAMES[code]}{bits}")
        strides = tuple(step * dtype.itemsize for step in steps)
        is_read_only = False
    else:
        capsule, interface = None, array.__cuda_array_interface__
        address, is_read_only = interface["data"]
        dtype, shape = np.dtype(interface["typestr"]), tuple(interface["shape"])
        strides = tuple(interface.get("strides") or ())
        device, stream = _core.device_of(address), stream or current_stream(array)
        if interface.get("stream") not in (None, stream):
            with on_device(device):
                _core.wait_for(interface["stream"])
    strides = strides or _packed_strides(shape, dtype.itemsize)
    return View(array, capsule, device, stream, address, dtype, shape, strides, is_read_only)


def on_host(array: Any) -> NDArray[Any]:
    return view_of(array).download() if is_on_device(array) else np.asarray(array)
