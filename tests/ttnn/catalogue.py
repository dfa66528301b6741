"""Every case, by its family and name."""

import arithmetic_cases
import elementwise_cases
import movement_cases
import torch
import transformer_block
import ttnn
from case import ROUGH, Case, Input, arithmetic

MATMUL_512 = Case(
    "matmul-512",
    lambda x, y: ttnn.matmul(x, y, compute_kernel_config=arithmetic(wide_dst=True)),
    torch.matmul,
    [Input((512, 512))] * 2,
    ROUGH,
)

FAMILIES = {
    **elementwise_cases.FAMILIES,
    **arithmetic_cases.FAMILIES,
    **movement_cases.FAMILIES,
    "large": [MATMUL_512, transformer_block.BLOCK],
}
CASES = {f"{family}.{case.name}": case for family, cases in FAMILIES.items() for case in cases}
