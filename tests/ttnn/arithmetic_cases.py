"""Reductions, matrix products and normalisations."""

from functools import partial

import torch
import torch.nn.functional as functional
import ttnn
from case import CLOSE, EXACT, ROUGH, ROUNDED, Case, Input, arithmetic

ANY = Input()
ROW = Input((1, 96))
LEFT = Input((64, 128))
RIGHT = Input((128, 96))
HEADS = Input((1, 2, 64, 32), low=-1, high=1)


def reduction(name, reference, axes, tolerance, variant, source=ANY):
    options = {"dim": axes, "keepdim": True}
    return Case(
        name + variant, partial(getattr(ttnn, name), **options), partial(reference, **options), [source], tolerance
    )


def matmul(variant, inputs, tolerance, **options):
    return Case("matmul" + variant, partial(ttnn.matmul, **options), torch.matmul, inputs, tolerance)


REDUCTIONS = [
    reduction("sum", torch.sum, 3, CLOSE, "-rows"),
    reduction("sum", torch.sum, 2, CLOSE, "-columns"),
    reduction("sum", torch.sum, 1, ROUNDED, "-channels"),
    reduction("max", torch.amax, 3, EXACT, "-rows"),
    reduction("max", torch.amax, [2, 3], EXACT, "-planes", Input((2, 4, 32, 32), high=250, low=-5000)),
    reduction("min", torch.amin, 2, EXACT, "-columns"),
    reduction("mean", torch.mean, 3, CLOSE, "-partial-tiles", Input((1, 1, 40, 50))),
    Case(
        "argmax",
        lambda x: ttnn.argmax(x, dim=3),
        lambda x: x.argmax(3),
        [Input((1, 1, 32, 64), layout=ttnn.ROW_MAJOR_LAYOUT)],
        EXACT,
    ),
    Case("topk", lambda x: ttnn.topk(x, 32)[0], lambda x: x.topk(32).values, [Input((1, 1, 32, 64))], EXACT),
]

MATMULS = [
    matmul("-hifi4", [LEFT, RIGHT], CLOSE, compute_kernel_config=arithmetic()),
    matmul("-lofi", [LEFT, RIGHT], 2 * ROUGH, compute_kernel_config=arithmetic(ttnn.MathFidelity.LoFi)),
    matmul(
        "-float32",
        [Input((64, 128), dtype=ttnn.float32), Input((128, 96), dtype=ttnn.float32)],
        ROUNDED / 2,
        compute_kernel_config=arithmetic(wide_dst=True, sum_in_l1=True),
    ),
    matmul("-bfp8", [LEFT, Input((128, 96), dtype=ttnn.bfloat8_b)], ROUGH),
    matmul("-batched", [ANY, Input((1, 2, 96, 32))], ROUGH),
    Case(
        "linear",
        lambda x, w, b: ttnn.linear(x, w, bias=b, activation="relu", core_grid=ttnn.CoreGrid(x=3, y=2)),
        lambda x, w, b: (x @ w + b).relu(),
        [LEFT, RIGHT, ROW],
        2 * ROUGH,
    ),
]

NORMALISATIONS = [
    Case("softmax", partial(ttnn.softmax, dim=-1), partial(torch.softmax, dim=-1), [ANY], ROUGH),
    Case("softmax-columns", partial(ttnn.softmax, dim=2), partial(torch.softmax, dim=2), [ANY], ROUGH),
    Case(
        "layer_norm",
        lambda x, w, b: ttnn.layer_norm(x, weight=w, bias=b),
        lambda x, w, b: functional.layer_norm(x, (96,), w[0], b[0]),
        [ANY, ROW, ROW],
        ROUGH,
    ),
    Case(
        "rms_norm",
        lambda x, w: ttnn.rms_norm(x, weight=w),
        lambda x, w: functional.rms_norm(x, (96,), w[0]),
        [ANY, ROW],
        ROUGH,
    ),
    Case(
        "attention",
        partial(ttnn.transformer.scaled_dot_product_attention, is_causal=True),
        partial(functional.scaled_dot_product_attention, is_causal=True),
        [HEADS, HEADS, HEADS],
        2 * ROUGH,
    ),
]

FAMILIES = {"reduction": REDUCTIONS, "matmul": MATMULS, "normalisation": NORMALISATIONS}
