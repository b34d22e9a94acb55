"""A stand-in for the little of CuPy that the memory uses. Put `tests/standin` on the path.

Kernels are compiled by g++ and run on the host. It refuses what CuPy refuses (host arrays mixed
with device arrays), and also what CuPy would silently get wrong (strided or mis-sized arguments).
It says nothing about speed, or about a real driver.
"""

import ctypes
import functools
import subprocess
import tempfile
from pathlib import Path

import numpy as np

launches = 0
uploaded = 0  # bytes


def _bare(value):
    if isinstance(value, np.ndarray):
        raise TypeError("Unsupported type <class 'numpy.ndarray'>")
    if isinstance(value, tuple | list):
        return type(value)(map(_bare, value))
    return value.memory if isinstance(value, ndarray) else value


def _on_device(function):
    return lambda *arguments, **options: ndarray(function(*_bare(arguments), **options))


class ndarray(np.lib.mixins.NDArrayOperatorsMixin):
    def __init__(self, memory):
        self.memory = np.asarray(memory)

    def __array__(self, dtype=None, copy=None):
        raise TypeError("Implicit conversion to a NumPy array is not allowed.")

    def __array_ufunc__(self, ufunc, method, *inputs, **options):
        return ndarray(ufunc(*_bare(inputs), **{k: _bare(v) for k, v in options.items()}))

    def __getattr__(self, name):
        if name not in ("shape", "T", "astype", "min", "reshape", "sum", "take"):
            raise AttributeError(name)
        found = getattr(self.memory, name)
        return found if name == "shape" else ndarray(found) if name == "T" else _on_device(found)

    def __getitem__(self, index):
        return ndarray(self.memory[_bare(index)])

    def __len__(self):
        return len(self.memory)


arange, argsort, concatenate, maximum, sqrt = map(
    _on_device, (np.arange, np.argsort, np.concatenate, np.maximum, np.sqrt)
)


def asarray(array):
    global uploaded
    uploaded += array.nbytes
    return ndarray(np.array(array, order="K"))  # as in CuPy, a transposed array stays transposed


def asnumpy(array):
    return array.memory.copy()


def empty(shape, dtype):
    return ndarray(np.full(shape, 12345, dtype))  # device memory comes dirty


@functools.cache
def _compile(code, name, options):
    with tempfile.TemporaryDirectory() as folder:
        library = Path(folder, "kernel.so")
        shim = Path(__file__).with_name("host.h")
        compiler = ["g++", "-O1", "-shared", "-fPIC", *options, "-include", shim, "-o", library]
        source = f"{code}\nLAUNCHER({name})"
        subprocess.run([*compiler, "-xc++", "-"], input=source, text=True, check=True)
        return ctypes.PyDLL(str(library)).launch  # keeps the GIL: the shim's state is global


class RawKernel:
    def __init__(self, code, name, options=()):
        if not isinstance(options, tuple):
            raise TypeError("Argument 'options' has incorrect type (expected tuple)")
        self._source = code, name, options

    def compile(self):
        _compile(*self._source)

    def __call__(self, grid, block, args):
        global launches
        (blocks,), (threads,) = grid, block
        if blocks < 1 or not 1 <= threads <= 1024:
            raise RuntimeError("CUDA_ERROR_INVALID_VALUE: invalid argument")
        values, widths = [], []
        for argument in _bare(args):
            if isinstance(argument, np.ndarray):
                if not argument.flags.c_contiguous:
                    raise ValueError("a raw kernel ignores strides")
                values.append(np.array(argument.ctypes.data, np.uintp))
                widths.append(-argument.itemsize)
            else:
                values.append(np.array(argument))  # a Python int becomes 64 bits, as in CuPy
                widths.append(values[-1].itemsize)
        pointers = (ctypes.c_void_p * len(values))(*(value.ctypes.data for value in values))
        launches += 1
        fault = _compile(*self._source)(
            blocks, threads, len(values), pointers, (ctypes.c_int * len(widths))(*widths)
        )
        if fault:
            faults = "arguments do not fit the kernel", "threads disagree about a barrier"
            raise RuntimeError(faults[fault - 1])
