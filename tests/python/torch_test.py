"""Run by scripts/test --torch."""

import numpy as np
import pytest
import tilesim
import torch
from sample_jobs import VALUES, copied, copy_job

TYPES = [torch.bfloat16, torch.float16, torch.float32, torch.float64, torch.int8, torch.int64, torch.uint8]


@pytest.mark.parametrize("dtype", TYPES, ids=str)
def test_any_type_and_strides(dtype):
    tensor = torch.tensor(VALUES).to(dtype)
    np.testing.assert_array_equal(copied(tensor), VALUES)
    np.testing.assert_array_equal(copied(tensor.T[::2]), VALUES.T[::2])


def test_bfloat16_keeps_every_bit():
    tensor = torch.randn(64, 64, generator=torch.Generator().manual_seed(3)).bfloat16()
    result = tilesim.run(copy_job(tensor, expect=tensor))
    assert torch.equal(torch.from_numpy(result.outputs["out"]).bfloat16(), tensor)


@pytest.mark.parametrize(
    "kind",
    [
        torch.nn.Parameter,
        torch.Tensor.to_sparse,
        lambda tensor: torch.quantize_per_tensor(tensor, 0.5, 0, torch.quint8),
    ],
)
def test_other_kinds_of_tensor(kind):
    np.testing.assert_array_equal(copied(kind(torch.tensor(VALUES).float())), VALUES)


def test_a_tensor_of_no_axes_is_a_number():
    fill = {"buffers.a.input": None, "buffers.a.fill": torch.tensor(2.5).bfloat16(), "buffers.a.shape": [64, 96]}
    assert (tilesim.run(copy_job(VALUES), fill).outputs["out"] == 2.5).all()
