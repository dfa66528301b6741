from pathlib import Path

import numpy as np
import tilesim

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"
FOUNDING = EXAMPLES / "row-reduce/job.json"
FIXED = {"compute.defines.LLK_FIXED_ROW_REDUCE": 1}
# Small integers, which every type and format holds.
VALUES = np.random.default_rng(6).integers(0, 100, (64, 96))


def copy_job(tensor, data_format="Float16_b", **output):
    *batch, rows, columns = tensor.shape
    tiles = int(np.prod(batch)) * -(-rows // 32) * -(-columns // 32)
    is_wide = data_format.endswith("32")
    return {
        "compute": {"source": EXAMPLES / "copy/kernel.cpp", "runtime_args": [tiles], "fp32_dest_acc_en": is_wide},
        "buffers": {
            "a": {"cb": 0, "format": data_format, "input": tensor, "unpack_to_dest": is_wide},
            "out": {"cb": 16, "format": data_format, "shape": tensor.shape, "output": True, **output},
        },
    }


def copied(tensor, data_format="Float16_b"):
    return tilesim.run(copy_job(tensor, data_format)).outputs["out"]


def scripted_job(mode):
    """kernel.cpp says what each mode does."""
    return {"compute": {"source": Path(__file__).with_name("kernel.cpp"), "runtime_args": [mode]}, "max_cycles": 10**14}
