"""Jobs from ELF files on several cores, with memory images and banks."""

import subprocess

import numpy as np
from cores import CoresTest

# Doubles the word at 0x2000 into 0x3000, and signals its end at 0x1000.
DOUBLER = """.globl _start; _start:
    li t0, 0x2000; lw t1, 0(t0); add t1, t1, t1
    li t0, 0x3000; sw t1, 0(t0)
    li t0, 0x1000; li t1, 1; sw t1, 0(t0)
1:  j 1b
"""
DONE = [{"address": "0x1000", "value": 1}]


class Images(CoresTest):
    def setUp(self):
        super().setUp()
        (self.folder / "p.S").write_text(DOUBLER)
        flags = "-march=rv32im -mabi=ilp32 -g -nostdlib -Wl,-n,-Ttext=0 p.S -o p.elf"
        subprocess.run(["riscv64-unknown-elf-gcc", *flags.split()], cwd=self.folder, check=True)
        self.job = {"cores": 3, "elf": {"brisc": "p.elf", "done": DONE}}

    def words(self, name):
        return np.fromfile(self.out / f"{name}.bin", "<u4").tolist()

    def test_raw_pages_are_split_among_the_cores(self):
        np.array([5, 6, 7], "<u4").tofile(self.folder / "in.bin")
        raw = {"format": "raw", "page_bytes": 4}
        self.job["buffers"] = {
            "in": {"address": "0x2000", "input": "in.bin", **raw},
            "out": {"address": "0x3000", "bytes": 12, "output": True, **raw},
        }
        self.run_job(self.job)
        self.assertEqual(self.words("out"), [10, 12, 14])

    def test_images_reach_any_memory_and_banks_gather_it(self):
        np.arange(100, dtype="<u4").tofile(self.folder / "image.bin")
        self.job["memory"] = [
            {"at": "1-2:3-2", "address": "0x2000", "words": [1]},
            {"at": "2-2", "address": "0x2000", "file": "image.bin", "offset": 84, "bytes": 4},
            {"at": "0-0", "address": 64, "file": "image.bin"},
            {"at": "9-0", "address": 128, "file": "image.bin", "offset": 200},
        ]
        raw = {"format": "raw", "page_bytes": 4, "output": True}
        dram = {"address": 64, "bytes": 28, "banks": ["0-0", {"at": "9-0", "address": 128}], **raw}
        self.job["buffers"] = {
            "doubled": {"address": "0x3000", "bytes": 12, "banks": "1-2:3-2", **raw},
            "paged": {**dram, "stride": 8},
            "sharded": {**dram, "shard": 2},
        }
        self.run_job(self.job)
        self.assertEqual(self.words("doubled"), [2, 42, 2])
        self.assertEqual(self.words("paged"), [0, 50, 2, 52, 4, 54, 6])
        self.assertEqual(self.words("sharded"), [0, 1, 50, 51, 2, 3, 52])

    def test_what_lies_outside_memory_is_refused(self):
        image = {"at": "1-2", "address": "0x17FFFE", "words": [1]}
        self.assertIn("memory.0: nothing answers", self.run_job({**self.job, "memory": [image]}, code=2))
        image = {"at": "8-0", "address": 0, "words": [1]}
        self.assertIn("no Tensix core and no DRAM at 8-0", self.run_job({**self.job, "memory": [image]}, code=2))
        buffer = {"format": "raw", "address": "0xFFFFFF00", "bytes": 4096, "banks": "0-0", "output": True}
        self.assertIn("do not lie in DRAM", self.run_job({**self.job, "buffers": {"out": buffer}}, code=2))

    def test_a_damaged_state_is_refused(self):
        self.job["elf"]["state"] = {"2-2": "p.S"}
        self.assertIn("elf.state.2-2", self.run_job(self.job, code=2))
