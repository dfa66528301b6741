"""One pre-norm transformer block: attention with four heads, then a two-layer perceptron."""

import torch.nn.functional as functional
import ttnn
from case import Case, Input, arithmetic

TOKENS = 128
WIDTH = 256
HEADS = 4
HIDDEN = 5 * WIDTH  # its activation has more tiles than the grid has workers
SCALE = (WIDTH // HEADS) ** -0.5


def weights(rows, columns, gain=1):
    limit = gain * (3 / rows) ** 0.5
    return Input((rows, columns), -limit, limit)


def block(x, gain1, bias1, qkv, projection, gain2, bias2, up, down):
    def matmul(left, right):
        return ttnn.matmul(left, right, compute_kernel_config=arithmetic(wide_dst=True))

    mixed = matmul(ttnn.layer_norm(x, weight=gain1, bias=bias1), qkv)
    query, key, value = ttnn.transformer.split_query_key_value_and_split_heads(mixed, num_heads=HEADS)
    scores = matmul(query, key) * SCALE
    # Without the default's approximate exponential, which ttsim cannot run.
    attention = ttnn.softmax(scores, dim=-1, numeric_stable=True, compute_kernel_config=arithmetic())
    x = x + matmul(ttnn.transformer.concatenate_heads(matmul(attention, value)), projection)
    return x + matmul(ttnn.gelu(matmul(ttnn.layer_norm(x, weight=gain2, bias=bias2), up)), down)


def reference(x, gain1, bias1, qkv, projection, gain2, bias2, up, down):
    mixed = functional.layer_norm(x, (WIDTH,), gain1[0], bias1[0]) @ qkv
    query, key, value = mixed.reshape(1, TOKENS, 3, HEADS, -1).permute(2, 0, 3, 1, 4)
    x = x + functional.scaled_dot_product_attention(query, key, value).transpose(1, 2).reshape(x.shape) @ projection
    return x + functional.gelu(functional.layer_norm(x, (WIDTH,), gain2[0], bias2[0]) @ up) @ down


NORM = [Input((1, WIDTH), 0.5, 1.5), Input((1, WIDTH), -0.5, 0.5)]
# The gains make attention and the perceptron weigh as much in the result as the input does.
BLOCK = Case(
    "transformer",
    block,
    reference,
    [
        Input((1, TOKENS, WIDTH)),
        *NORM,
        weights(WIDTH, 3 * WIDTH),
        weights(WIDTH, WIDTH, gain=3),
        *NORM,
        weights(WIDTH, HIDDEN),
        weights(HIDDEN, WIDTH, gain=2),
    ],
    0.08,
)
