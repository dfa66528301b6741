"""The bound passes right kernels, and fails faults that the vendor's 5 % passes."""

import itertools
import unittest

import numpy as np
from reference_jobs import DIMS, reduce_job, run, uniform

DATA = [
    {"low": 0.5, "high": 1},
    {"distribution": "normal"},
    {"distribution": "log_uniform", "low": 1e-5, "high": 4, "signed": True},
]
VENDOR_RULE = ["buffers.out.atol=0.05", "buffers.out.rtol=0.05"]


class Bound(unittest.TestCase):
    def test_right_kernels_pass(self):
        for format, wide, fidelity in [
            ("Float16_b", False, "HiFi4"),
            ("Float32", True, "HiFi4"),
            ("Float16", False, "HiFi3"),
            ("Bfp8_b", False, "LoFi"),
        ]:
            for seed, (op, dim, data) in enumerate(itertools.product(["sum", "avg", "max"], DIMS, DATA)):
                shape = (96, 32) if dim == "column" else (32, 96)
                scale = 1 if op != "avg" else (96 * 32) ** -0.5 if dim == "scalar" else 1 / 96
                job = reduce_job({**data, "seed": seed}, op, dim, shape, format, wide, scale)
                outcome = run(job, f"compute.math_fidelity={fidelity}")
                self.assertEqual(outcome.code, 0, f"{format} {op} {dim} {data}\n{outcome.text}")

    def assert_only_the_bound_fails(self, job, *overrides):
        self.assertEqual(run(job, *overrides, *VENDOR_RULE).code, 0)
        outcome = run(job, *overrides)
        self.assertEqual(outcome.verdict, "unexplained", outcome.text)
        wrong = outcome.comparison["first_wrong"][0]
        self.assertFalse(wrong["allowed"][0] <= wrong["actual"] <= wrong["allowed"][1])

    def test_one_lost_lane_fails(self):
        for format, wide in [("Float16_b", False), ("Float32", True)]:
            job = reduce_job(uniform(1, 0.5, 1), format=format, wide=wide)
            job["buffers"]["scaler"] = {"cb": 1, "format": format, "input": np.tile(np.arange(32) < 31, (32, 1))}
            self.assert_only_the_bound_fails(job)

    def test_a_wrong_divisor_fails(self):
        for dim, scale in [("row", 1 / 33), ("column", 1 / 31), ("scalar", 1 / 32.2)]:
            self.assert_only_the_bound_fails(reduce_job(DATA[0], "avg", dim, format="Float32", wide=True, scale=scale))
        self.assert_only_the_bound_fails(reduce_job(DATA[0], "avg", scale=1 / 33))

    def test_a_pad_that_adds_a_little_fails(self):
        job = reduce_job(uniform(2, 0.5, 1, (32, 31)), format="Float32", wide=True)
        self.assertEqual(run(job, "buffers.x.pad=0.1", *VENDOR_RULE).code, 0)
        self.assertEqual(run(job, "buffers.x.pad=0.1").verdict, "padding")

    def test_bits_lost_on_the_way_fail(self):
        job = reduce_job({"distribution": "integers", "low": 500, "high": 1000}, format="Float32", wide=True)
        self.assertEqual(run(job).code, 0)
        self.assert_only_the_bound_fails(job, "buffers.out.expect.math_format=Float32")

    def test_it_never_allows_just_anything(self):
        for dim in ["column", "scalar"]:
            job = reduce_job({}, dim=dim, shape=(32 * 64, 32))
            self.assertEqual(run(job).verdict, "pass")
            self.assertEqual(run(job, "buffers.scaler.fill=4").verdict, "unexplained")
        for dim in ["row", "column"]:
            job = reduce_job(DATA[0], dim=dim)
            self.assertEqual(run(job, "buffers.out.format=Bfp2_b").verdict, "pass")
            self.assertEqual(run(job, "buffers.out.format=Bfp2_b", "buffers.scaler.fill=8").verdict, "unexplained")

    def test_exact_steps_allow_nothing(self):
        x = np.random.default_rng(3).integers(0, 4, (32, 64))
        allowed = [wrong["allowed"] for wrong in run(reduce_job(x, scale=2)).comparison["first_wrong"]]
        self.assertEqual(allowed, [[total, total] for total in x.sum(1)[:8]])
