"""Layout changes, sharded tensors, and work that is spread over the grid."""

from functools import partial

import torch
import torch.nn.functional as functional
import ttnn
from case import CLOSE, EXACT, ROUGH, ROUNDED, Case, Input, arithmetic, sharded

ANY = Input()
ROWS = Input(layout=ttnn.ROW_MAJOR_LAYOUT)
SQUARE = (1, 1, 128, 128)
BY_HEIGHT = sharded(SQUARE, ttnn.ShardStrategy.HEIGHT, 4, 1)
BY_WIDTH = sharded(SQUARE, ttnn.ShardStrategy.WIDTH, 2, 2)
BY_BLOCK = sharded(SQUARE, ttnn.ShardStrategy.BLOCK, 2, 2)
LARGE = Input((1, 1, 448, 352))  # more tiles than either chip has workers


def unchanged(x):
    return x


def moved(name, operation, reference, *inputs):
    return Case(name, operation, reference, list(inputs or [ANY]), EXACT)


def over_the_grid(x, y):
    return ttnn.matmul(x, y, core_grid=x.device().core_grid, compute_kernel_config=arithmetic(wide_dst=True))


def sharded_layer_norm(x):
    config = ttnn.LayerNormShardedMultiCoreProgramConfig(
        compute_with_storage_grid_size=(2, 2), subblock_w=2, block_h=2, block_w=2, inplace=False
    )
    return ttnn.layer_norm(x, memory_config=BY_BLOCK, program_config=config)


LAYOUTS = [
    moved("tilize", ttnn.tilize, unchanged, ROWS),
    moved("untilize", ttnn.untilize, unchanged),
    moved(
        "to_layout-padded",
        lambda x: ttnn.to_layout(ttnn.to_layout(x, ttnn.TILE_LAYOUT), ttnn.ROW_MAJOR_LAYOUT),
        unchanged,
        Input((1, 1, 50, 70), layout=ttnn.ROW_MAJOR_LAYOUT),
    ),
    moved("transpose", lambda x: ttnn.transpose(x, 2, 3), lambda x: x.transpose(2, 3)),
    moved("permute", lambda x: ttnn.permute(x, (2, 0, 3, 1)), lambda x: x.permute(2, 0, 3, 1), ROWS),
    moved("reshape", lambda x: ttnn.reshape(x, (1, 4, 48, 64)), lambda x: x.reshape(1, 4, 48, 64), ROWS),
    moved("concat", lambda x, y: ttnn.concat([x, y], 3), lambda x, y: torch.cat([x, y], 3), ANY, ANY),
    moved("slice", lambda x: x[:, 1:2, 32:64, 32:96], lambda x: x[:, 1:2, 32:64, 32:96]),
    moved(
        "pad",
        lambda x: ttnn.pad(x, [(0, 0), (0, 0), (0, 3), (0, 16)], 1.5),
        lambda x: functional.pad(x, (0, 16, 0, 3), value=1.5),
        ROWS,
    ),
    moved("repeat", lambda x: ttnn.repeat(x, (2, 1, 1, 1)), lambda x: x.repeat(2, 1, 1, 1), ROWS),
    moved(
        "embedding",
        ttnn.embedding,
        functional.embedding,
        Input((2, 32), 0, 99, ttnn.uint32, ttnn.ROW_MAJOR_LAYOUT),
        Input((100, 64), layout=ttnn.ROW_MAJOR_LAYOUT),
    ),
]

SHARDED = [
    moved("interleaved_to_sharded", lambda x: ttnn.to_memory_config(x, BY_BLOCK), unchanged, Input(SQUARE)),
    moved(
        "sharded_to_interleaved",
        lambda x: ttnn.to_memory_config(x, ttnn.L1_MEMORY_CONFIG),
        unchanged,
        Input(SQUARE, memory=BY_WIDTH),
    ),
    moved("reshard", lambda x: ttnn.reshard(x, BY_BLOCK), unchanged, Input(SQUARE, memory=BY_HEIGHT)),
    Case("relu-sharded", ttnn.relu, torch.relu, [Input(SQUARE, memory=BY_HEIGHT)], EXACT),
    Case("add-sharded", ttnn.add, torch.add, [Input(SQUARE, memory=BY_BLOCK)] * 2, ROUNDED),
    Case("matmul-sharded", ttnn.matmul, torch.matmul, [Input(SQUARE, memory=BY_BLOCK), Input(SQUARE)], ROUGH),
    Case(
        "layer_norm-sharded",
        sharded_layer_norm,
        partial(functional.layer_norm, normalized_shape=(128,)),
        [Input(SQUARE, memory=BY_BLOCK)],
        ROUGH,
    ),
]

WHOLE_GRID = [
    Case("add-every-core", ttnn.add, torch.add, [LARGE, LARGE], ROUNDED),
    Case("abs-every-l1", ttnn.abs, torch.abs, [Input(LARGE.shape, memory=ttnn.L1_MEMORY_CONFIG)], EXACT),
    Case("matmul-multicast", over_the_grid, torch.matmul, [Input((320, 256)), Input((256, 448))], CLOSE),
    Case("matmul-one-row", over_the_grid, torch.matmul, [Input((32, 64)), Input((64, 2560))], CLOSE),
]

FAMILIES = {"layout": LAYOUTS, "sharded": SHARDED, "grid": WHOLE_GRID}
