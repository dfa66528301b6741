import numpy as np
import pytest
import tilesim
from sample_jobs import VALUES, copied, copy_job


@pytest.mark.parametrize("order", "<>")
@pytest.mark.parametrize("dtype", ["f2", "f4", "f8", "g", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", "?"])
def test_any_type_and_byte_order(order, dtype):
    tensor = VALUES.astype(order + dtype)
    np.testing.assert_array_equal(copied(tensor), tensor.astype(np.float32))


def unaligned(array):
    return np.frombuffer(b"x" + array.tobytes(), array.dtype, offset=1).reshape(array.shape)


@pytest.mark.parametrize(
    "view",
    [
        np.transpose,
        np.asfortranarray,
        unaligned,
        lambda array: array[::-1, ::2],
        lambda array: array[3:40, 5:50].T,
        lambda array: array[:, :1],
        lambda array: np.broadcast_to(array[0], (40, 96)),
        lambda array: array.reshape(2, 3, 32, 32).transpose(1, 3, 0, 2),
        lambda array: array.reshape(2, 3, 32, 32).T,
    ],
)
def test_any_strides(view):
    tensor = view(VALUES.astype(np.float32))
    np.testing.assert_array_equal(copied(tensor), tensor)


@pytest.mark.parametrize(("data_format", "dtype"), [("Int32", np.int32), ("UInt32", np.uint32), ("UInt16", np.uint16)])
def test_integer_formats_keep_their_type_and_every_bit(data_format, dtype):
    tensor = np.random.default_rng(2).integers(np.iinfo(dtype).min + 1, np.iinfo(dtype).max, (32, 64), dtype)
    output = copied(tensor, data_format)
    assert output.dtype == dtype
    np.testing.assert_array_equal(output, tensor)


def test_a_value_that_the_format_cannot_hold_is_refused():
    with pytest.raises(tilesim.InputError, match=r"buffers\.a\.input.*0\.5"):
        copied(np.full((32, 32), 0.5), "UInt16")


def test_outputs_are_writable_and_outlive_later_runs():
    first = tilesim.run(copy_job(VALUES)).outputs["out"]
    copied(VALUES + 1)
    first += 2
    np.testing.assert_array_equal(first, VALUES + 2)
