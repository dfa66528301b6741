"""Each verdict on a faulty job, and none of them on an error of another kind."""

import unittest

import numpy as np
from reference_jobs import (
    COPY,
    DIMS,
    KERNELS,
    ROOT,
    SUBTRACT,
    TRANSPOSE,
    in_column,
    reduce_job,
    run,
    run_file,
    tilewise_job,
    uniform,
)


def masked_job(x, mask, first, second):
    job = reduce_job(x)
    job["compute"] = {"source": str(KERNELS / "masked_sum.cpp"), "runtime_args": [first, second]}
    job["buffers"]["scaler"]["cb"] = 2
    job["buffers"]["keep"] = {"cb": 1, "format": "Float16_b", "input": mask}
    job["buffers"]["masked"] = {"cb": 24, "format": "Float16_b"}
    job["buffers"]["out"]["expect"]["mask"] = "keep"
    return job


class Verdicts(unittest.TestCase):
    def check(self, outcome, verdict, words=""):
        self.assertEqual(outcome.verdict, verdict, outcome.text)
        self.assertIn(words, outcome.diagnosis["message"])
        self.assertIn(outcome.diagnosis["message"], " ".join(outcome.text.split()))

    def test_a_pass_has_no_diagnosis(self):
        self.assertIsNone(run(reduce_job({})).diagnosis)

    def test_rounding_against_a_file_from_numpy(self):
        x = np.random.default_rng(1).normal(size=(32, 96)).astype(np.float32)
        self.check(run(reduce_job(x, expect=in_column(x.sum(1)))), "rounding", 'the row sum of "x"')
        self.check(run(reduce_job(x, scale=1 / 96, expect=in_column(x.mean(1)))), "rounding")
        self.check(run(reduce_job(x, "max", expect=in_column(x.max(1)))), "rounding", 'the row max of "x"')
        self.check(run(tilewise_job(COPY, x, x)), "rounding", "one ULP of Float16_b")

    def test_all_zeros(self):
        self.check(run_file(ROOT / "examples/row-reduce/job.json"), "all_zeros")
        self.check(run(reduce_job({}, scale=0)), "all_zeros")

    def test_transposed(self):
        x = uniform(2, -1, 1, (64, 96))
        self.check(run(tilewise_job(TRANSPOSE, x[:32, :32], x[:32, :32])), "transposed", "the output")
        self.check(run(tilewise_job(TRANSPOSE, x, x)), "transposed", "each tile")
        square = x[:, :64]
        self.check(run(tilewise_job(COPY, square, square.T)), "transposed", "the output")
        self.check(run(tilewise_job(TRANSPOSE, square, square.T)), "transposed", "the order of the tiles")
        self.check(run(reduce_job(x), "compute.runtime_args=[0,1,2,3,0]"), "transposed", "the other dimension")

    def test_data_and_scaler_swapped(self):
        for op in ["sum", "max"]:
            for dim in DIMS:
                job = reduce_job(uniform(3, 3, 9, (64, 32)), op, dim)
                job["compute"]["runtime_args"][4] = 1
                self.check(run(job), "swapped", 'the data "x" and the scaler "scaler"')

    def test_value_and_mask_swapped(self):
        random = np.random.default_rng(4)
        x, mask = random.integers(0, 5, (32, 32)), random.integers(0, 2, (32, 32))
        self.assertEqual(run(masked_job(x, mask, 0, 1)).verdict, "pass")
        job = masked_job(x, mask, 1, 0)
        self.check(run(job), "swapped", "its mask")
        job["buffers"]["out"]["expect"] = in_column((x * mask).sum(1))
        self.check(run(job), "swapped", "its mask")

    def test_subtraction_swapped(self):
        a, b = uniform(5, 1, 2), uniform(6, 1, 2)
        self.check(run(tilewise_job(SUBTRACT, a, b - a, b)), "swapped", '"a" minus "b", not')
        self.check(run(tilewise_job(COPY, a, -a, b)), "unexplained")

    def test_padding_that_won_a_max(self):
        x = uniform(7, -9, -1, (32, 40))
        self.check(run(reduce_job(x, "max")), "padding", 'won the row max of "x"; set its "pad" to "neutral:max"')
        self.assertEqual(run(reduce_job(x, "max"), "buffers.x.pad=neutral:max").verdict, "pass")
        x[::2, 3] = 5
        outcome = run(reduce_job(x, "max", expect=in_column(x.max(1))))
        self.check(outcome, "padding")
        self.assertEqual(outcome.comparison["wrong"], 16)
        self.check(run(reduce_job(x[:, 4:36].T[:20], "max", "column")), "padding", "column max")

    def test_other_errors_are_unexplained(self):
        x = uniform(8, 1, 2, (32, 40))
        self.check(run(reduce_job(x, "max", scale=2)), "unexplained", 'times 2, from the scaler "scaler"')
        self.check(run(reduce_job(x), "compute.runtime_args=[0,0,1,1,0]"), "unexplained")
        self.check(run(reduce_job(x), "compute.runtime_args=[1,0,1,2,0]"), "unexplained")
        random = np.random.default_rng(9)
        for trial in range(30):
            job = reduce_job({"low": 1, "high": 2, "seed": trial}, random.choice(["sum", "max"]), DIMS[trial % 3])
            self.check(run(job, f"buffers.scaler.fill={random.choice([0.25, 0.5, 4, 8])}"), "unexplained")
        nearly_transposed = x[:, :32].T.copy()
        nearly_transposed[5, 6] = 3
        self.check(run(tilewise_job(COPY, x[:, :32], nearly_transposed)), "unexplained")

    def test_the_map_shows_where(self):
        x = uniform(10, 1, 2)
        wanted = x.copy()
        wanted[16:, 16:] = wanted[0, 3] = 7
        outcome = run(tilewise_job(COPY, x, wanted))
        lines = ["...+" + "." * 28] + ["." * 32] * 7 + ["." * 16 + "#" * 16] * 8
        self.assertEqual(outcome.diagnosis["map"], {"cell": [2, 1], "lines": lines})
        self.assertIn(f"rows 16-31  {lines[-1]}\n", outcome.text)
