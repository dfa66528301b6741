"""Inputs at and past the stated limits, with the address space capped."""

import json

import numpy as np
from runs import MIB, RunTest, copy_job

CAP = 256 * MIB


class Limits(RunTest):
    def write_header(self, shape, data_bytes, dtype="<f4"):
        """A sparse file, which takes no room."""
        with open(self.folder / "x.npy", "wb") as file:
            np.lib.format.write_array_header_1_0(file, {"descr": dtype, "fortran_order": False, "shape": shape})
            file.truncate(file.tell() + data_bytes)
        job = copy_job()
        job["buffers"]["a"] = {"cb": 0, "format": "Float16_b", "input": "x.npy"}
        self.write_job(job)

    def test_a_job_of_16_mib_runs_under_the_cap_and_one_more_byte_is_refused(self):
        self.write_job(copy_job())
        self.run_job(0)  # the compiler needs more
        text = json.dumps(copy_job())
        (self.folder / "job.json").write_text(text.ljust(16 * MIB))
        self.run_job(0, memory=CAP)
        (self.folder / "job.json").write_text(text.ljust(16 * MIB + 1))
        self.assertRegex(self.run_job(2, memory=CAP), r"job.json: .*limit is 16777216 \(16 MiB\)")

    def test_a_short_job_cannot_ask_for_much_memory(self):
        (self.folder / "job.json").write_text('{"description": [' + "0," * (7 * MIB) + "0]}")
        self.assertIn("job.json:1: a list may have 1048576 values", self.run_job(2, memory=CAP))
        (self.folder / "big.bin").write_bytes(bytes(MIB))
        self.write_job({"elf": {"trisc0": "a.elf", "writes": [{"address": 0, "file": "big.bin"}] * 10000}})
        self.assertRegex(self.run_job(2, memory=CAP), "job.json:1: elf.writes.64: .* limit of 64 MiB")

    def test_a_job_that_the_cap_has_no_room_for_is_named(self):
        self.write_job({"description": [[{"a": 0}] * 1000] * 1500})
        self.assertRegex(self.run_job(2, memory=CAP), "job.json: .*memory.*limit")

    def test_a_tensor_past_4_gib_is_refused(self):
        self.write_header((2**30 + 1,), 4 * (2**30 + 1))
        self.assertRegex(self.run_job(2, memory=CAP), r"x.npy: .*limit of 1073741824 values \(4 GiB")

    def test_a_tensor_that_the_cap_has_no_room_for_is_named(self):
        self.write_header((2**15, 2**15), 4 * 2**30)
        self.assertRegex(self.run_job(2, memory=CAP), "x.npy: .*needs 4096 MiB of memory.*limit")

    def test_a_header_that_overstates_costs_nothing(self):
        self.write_header((2**15, 2**15), 64)
        self.assertRegex(self.run_job(2, memory=CAP), "x.npy: .*needs 4294967296 bytes of data, but it has 64")

    def test_bfloat16_is_read_and_plain_bytes_are_refused(self):
        values = np.arange(-128, 128, dtype="<f4").repeat(16).reshape(128, 32)
        self.write_header(values.shape, 0, "<V2")
        with open(self.folder / "x.npy", "ab") as file:
            file.write((values.view("<u4") >> 16).astype("<u2").tobytes())
        self.run_job(0)
        np.testing.assert_array_equal(np.load(self.folder / "out/out.npy"), values)
        self.write_header(values.shape, 2 * values.size, "|V2")
        self.assertIn('dtype "|V2"', self.run_job(2))
