"""Carries arrays to and from the library. Its .npy reader converts and checks their values."""

import io
import sys
from typing import Any

import numpy as np
from numpy.lib import format as npy
from numpy.typing import NDArray

from . import _core


def to_numpy(value: Any) -> NDArray[Any]:
    torch = sys.modules.get("torch")  # whoever holds a torch tensor has imported it
    if torch is not None and isinstance(value, torch.Tensor):
        value = value.detach().cpu()
        if value.is_quantized:
            value = value.dequantize()
        if value.is_floating_point() and value.dtype not in (torch.float16, torch.float64):
            value = value.float()  # NumPy has no bfloat16 or float8, and float32 holds them exactly
        value = value.to_dense().resolve_conj().resolve_neg().numpy()
    return np.asarray(value)


def as_npy(array: NDArray[Any]) -> tuple[bytes, memoryview]:
    """The header and the data of the array's .npy file. The data is the array's own memory where that is possible."""
    is_added_type = array.dtype.isbuiltin == 2 and np.can_cast(array.dtype, np.float32)  # such as ml_dtypes.bfloat16
    dtype = np.dtype(np.float32) if is_added_type else array.dtype
    is_fortran = abs(array.strides[0]) < abs(array.strides[-1]) and array.flags.f_contiguous
    header = io.BytesIO()
    layout = {"descr": dtype.str, "fortran_order": is_fortran, "shape": array.shape}
    npy.write_array_header_2_0(header, layout)  # type: ignore[no-untyped-call]
    if dtype.kind not in "biuf" or array.size > _core.MAX_ELEMENTS:
        return header.getvalue(), memoryview(b"")  # the reader refuses the header, so there is nothing to copy
    data = np.ascontiguousarray(array.T if is_fortran else array, dtype)
    return header.getvalue(), data.reshape(-1).view(np.uint8).data


def from_output(output: _core.Tensor | bytes) -> NDArray[Any]:
    if isinstance(output, bytes):
        return np.frombuffer(output, np.uint8).copy()
    dtype = np.dtype(output.dtype)
    cells = np.asarray(output).view(f"{dtype.kind}4")
    return cells.astype(dtype, copy=False).reshape(output.shape)
