"""Small array classes on the CUDA runtime alone, one for each way of describing an array."""

import ctypes
import functools
import sys
import weakref
from pathlib import Path

import numpy as np

current_stream = None  # as CuPy and PyTorch have one
__array_api_version__ = "2023.12"


@functools.cache
def runtime():
    """The very one that pysds has loaded."""
    maps = Path("/proc/self/maps").read_text().split()
    return ctypes.CDLL(next((word for word in maps if "/libcudart" in word), "libcudart.so.13"))


def cuda(name, *arguments):
    words = [ctypes.c_size_t(each) if isinstance(each, int) else each for each in arguments]
    assert getattr(runtime(), name)(*words) == 0, name


def new_stream():
    """One that does not wait for the default stream."""
    stream = ctypes.c_void_p()
    cuda("cudaStreamCreateWithFlags", ctypes.byref(stream), 1)
    return stream.value


class Memory:
    def __init__(self, size):
        address = ctypes.c_void_p()
        cuda("cudaMalloc", ctypes.byref(address), size + 8)
        self.address, self.size = address.value, size
        weakref.finalize(self, cuda, "cudaFree", self.address)


class Array:
    """`twin` is a host array of the same layout. The data arrive only in the stream's order."""

    device = 0

    def __init__(self, twin, memory=None):
        self.twin, self.dtype, self.stream = twin, twin.dtype, current_stream
        self.memory = memory or Memory(twin.nbytes)
        if not memory:
            self.staged = Memory(twin.nbytes)
            cuda("cudaMemcpy", self.staged.address, twin.ctypes.data, twin.nbytes, 4)
            cuda("cudaDeviceSynchronize")
            addresses = self.memory.address, self.staged.address
            cuda("cudaMemcpyAsync", *addresses, twin.nbytes, 4, self.stream or 0)

    def get(self):
        """Waits for this array's stream alone."""
        copy = np.empty_like(self.twin)
        addresses = copy.ctypes.data, self.memory.address
        cuda("cudaMemcpyAsync", *addresses, copy.nbytes, 4, self.stream or 0)
        cuda("cudaStreamSynchronize", self.stream or 0)
        return copy


class Bare(Array):
    @property
    def __cuda_array_interface__(self):
        data = {"data": (self.memory.address, not self.twin.flags.writeable)}
        return self.twin.__array_interface__ | data | {"stream": self.stream or 1}


class Library:
    """This module is the namespace of such arrays."""

    def __array_namespace__(self, api_version=None):
        return sys.modules[__name__]


class ByInterface(Bare, Library):
    pass


class ByDLPack(Array, Library):
    def __dlpack_device__(self):
        return 2, 0

    def __dlpack__(self, stream=None):
        """NumPy's capsule for the twin, with the address changed."""
        if stream != self.stream:
            cuda("cudaStreamSynchronize", self.stream or 0)
        capsule = self.twin.__dlpack__()
        prototype = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)
        tensor = prototype(("PyCapsule_GetPointer", ctypes.pythonapi))(capsule, b"dltensor")
        ctypes.c_void_p.from_address(tensor).value = self.memory.address
        return capsule


def empty(shape, dtype, device):
    return ByInterface(np.full(shape, 7, dtype))


def matrix_transpose(array):
    return ByInterface(array.twin.swapaxes(-1, -2), array.memory)
