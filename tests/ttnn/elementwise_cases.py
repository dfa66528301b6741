"""Element-wise operations, on the vector unit and on the matrix unit, and in several formats."""

import torch
import torch.nn.functional as functional
import ttnn
from case import CLOSE, EXACT, FLOAT32, ROUGH, ROUNDED, Case, Input

ANY = Input()
POSITIVE = Input(low=0.25, high=8)
WIDE = Input(low=-20, high=20)
WHOLE = Input(whole=True)
FLOAT = Input(dtype=ttnn.float32)
INTEGER = Input(low=-1e6, high=1e6, dtype=ttnn.int32)
SHORT = Input(low=0, high=15000, dtype=ttnn.uint16)
BFP8 = Input(dtype=ttnn.bfloat8_b)


def same(name, inputs, tolerance, reference=None, variant=""):
    """An operation that takes nothing but tensors, and that torch knows by the same name."""
    reference = reference or getattr(torch, name, None) or getattr(functional, name)
    return Case(name + variant, getattr(ttnn, name), reference, inputs, tolerance)


UNARY = [
    same("abs", [ANY], EXACT),
    same("neg", [ANY], EXACT),
    same("relu", [ANY], EXACT),
    same("sign", [ANY], EXACT),
    same("floor", [WIDE], EXACT),
    same("ceil", [WIDE], EXACT),
    same("square", [ANY], ROUNDED),
    same("exp", [ANY], ROUGH),
    same("log", [POSITIVE], CLOSE),
    same("sqrt", [POSITIVE], ROUNDED),
    same("rsqrt", [POSITIVE], ROUGH),
    same("reciprocal", [POSITIVE], CLOSE),
    same("sin", [ANY], CLOSE),
    same("cos", [ANY], CLOSE),
    same("atan", [ANY], CLOSE),
    same("sigmoid", [ANY], CLOSE),
    same("silu", [ANY], CLOSE),
    same("gelu", [ANY], CLOSE),
    Case("erf", lambda x: ttnn.erf(x, fast_and_approximate_mode=False), torch.erf, [ANY], CLOSE),
    Case("tanh", lambda x: ttnn.tanh(x, accuracy=True), torch.tanh, [ANY], ROUGH),
    Case("leaky_relu", lambda x: ttnn.leaky_relu(x, 0.25), lambda x: functional.leaky_relu(x, 0.25), [ANY], EXACT),
    Case("pow", lambda x: ttnn.pow(x, 3), lambda x: x**3, [ANY], ROUNDED),
    same("gtz", [ANY], EXACT, lambda x: x > 0),
]

BINARY = [
    same("add", [ANY, ANY], ROUNDED),
    same("subtract", [ANY, ANY], ROUNDED),
    same("multiply", [ANY, ANY], ROUNDED),
    same("divide", [ANY, POSITIVE], CLOSE),
    same("maximum", [ANY, ANY], EXACT),
    same("eq", [WHOLE, WHOLE], EXACT),
    same("lt", [WHOLE, WHOLE], EXACT),
    same("logical_and", [WHOLE, WHOLE], EXACT),
    same("squared_difference", [ANY, ANY], CLOSE, lambda x, y: (x - y) ** 2),
    same("add", [ANY, Input((1, 1, 1, 96))], ROUNDED, variant="-row"),
    same("multiply", [ANY, Input((1, 2, 64, 1))], ROUNDED, variant="-column"),
    Case("add-number", lambda x: x + 0.75, lambda x: x + 0.75, [ANY], ROUNDED),
    Case("add-legacy", lambda x, y: ttnn.add(x, y, use_legacy=True), torch.add, [ANY, ANY], ROUNDED),
    Case(
        "where",
        ttnn.where,
        lambda c, x, y: torch.where(c > 0, x, y),
        [Input(low=0, high=1, whole=True), ANY, ANY],
        EXACT,
    ),
]

FORMATS = [
    same("add", [FLOAT, FLOAT], FLOAT32, variant="-float32"),
    same("multiply", [FLOAT, FLOAT], FLOAT32, variant="-float32"),
    same("add", [INTEGER, INTEGER], EXACT, variant="-int32"),
    same("add", [SHORT, SHORT], EXACT, variant="-uint16"),
    same("bitwise_xor", [INTEGER, INTEGER], EXACT),
    same("add", [BFP8, BFP8], CLOSE, variant="-bfp8"),
    Case("typecast-float32", lambda x: ttnn.typecast(x, ttnn.float32), lambda x: x, [ANY], EXACT),
    Case("typecast-int32", lambda x: ttnn.typecast(x, ttnn.int32), torch.trunc, [WIDE], EXACT),
    Case(
        "typecast-bfp4",
        lambda x: ttnn.typecast(x, ttnn.bfloat4_b),
        lambda x: x,
        [Input(low=-7, high=7, whole=True)],
        EXACT,
    ),
]

FAMILIES = {"unary": UNARY, "binary": BINARY, "formats": FORMATS}
