"""A job's random inputs, pads, reference reductions and ways to compare."""

import unittest

import numpy as np
from numpy.testing import assert_array_equal
from reference_jobs import COPY, ORDERS, ROOT, reduce_job, run, run_file, tilewise_job, uniform


def copy_job(format="Float32", shape=(64, 64), **buffer):
    """Gives back what the host stored, in whole tiles."""
    return {
        "compute": {"source": str(ROOT / "examples/copy/kernel.cpp"), "runtime_args": [4], "fp32_dest_acc_en": True},
        "buffers": {
            "a": {"cb": 0, "format": format, "unpack_to_dest": True, "shape": shape, **buffer},
            "out": {"cb": 16, "format": "Float32", "output": True, "shape": [64, 64]},
        },
    }


def drawn(**random):
    outcome = run(copy_job(random=random))
    return outcome.out.ravel() if outcome.code == 0 else outcome.text


def split_mix(state):
    state = (state + 0x9E3779B97F4A7C15) % 2**64
    word = (state ^ state >> 30) * 0xBF58476D1CE4E5B9 % 2**64
    word = (word ^ word >> 27) * 0x94D049BB133111EB % 2**64
    return state, word ^ word >> 31


class RandomInputs(unittest.TestCase):
    def test_values_follow_from_the_seed_and_the_name(self):
        self.assertEqual(split_mix(0)[1], 0xE220A8397B1DCDAF)  # the generator's well-known first output
        state, fractions = split_mix(7)[1] + ord("a"), []
        for _ in range(64 * 64):
            state, word = split_mix(state)
            fractions.append((word >> 11) / 2**53)
        fractions = np.array(fractions)
        assert_array_equal(drawn(seed=7, low=-2, high=3), np.float32(-2 + 5 * fractions))
        assert_array_equal(drawn(seed=7, distribution="Integers"), np.floor(17 * fractions) - 8)
        sizes = drawn(seed=7, distribution="log_uniform", low=1e-9, high=1e3)
        np.testing.assert_allclose(sizes, 10 ** (12 * fractions - 9), rtol=1e-7)

    def test_normal_and_signed(self):
        x = drawn(distribution="normal", mean=5, deviation=2)
        np.testing.assert_allclose(np.quantile(x, [0.023, 0.159, 0.5, 0.841, 0.977]), [1, 3, 5, 7, 9], atol=0.3)
        self.assertAlmostEqual((drawn(distribution="log_uniform", signed=True) < 0).mean(), 0.5, delta=0.04)

    def test_bad_settings(self):
        self.assertIn('"low" is above "high"', drawn(low=2))
        self.assertIn("magnitudes above 0", drawn(distribution="log_uniform", low=0))
        self.assertIn("whole numbers", drawn(distribution="integers", high=2.5))
        self.assertIn("not a range", drawn(distribution="normal", low=0))
        self.assertIn("finite", drawn(high="inf"))
        self.assertIn("no other input", run(copy_job(random={}, fill=1)).text)


class Pads(unittest.TestCase):
    def test_tensix_reads_the_neutral_value_and_intact_data(self):
        x = np.random.default_rng(1).integers(4, 8, (40, 40))
        for format, op, wanted in [
            ("Float32", "prod", 1),
            ("Float32", "maxnum", np.nan),
            ("Float32", "min", np.inf),
            ("Float16", "maxnum", -131008),
            ("Lf8", "min", 131008),
            ("Bfp8_b", "maxnum", -127 * 2.0**121),
        ]:
            out = run(copy_job(format, x.shape, input=x, pad=f"neutral:{op}")).out
            assert_array_equal(out[:40, :40], x, format)
            assert_array_equal(out[40:], np.float32(wanted), format)
            assert_array_equal(out[:, 48:], np.float32(wanted), format)

    def test_a_block_float_has_no_harmless_one(self):
        self.assertIn("could erase", run(copy_job("Bfp8_b", (40, 40), fill=2, pad="neutral:prod")).text)


class References(unittest.TestCase):
    def test_the_vector_sum_matches_its_own_order_alone(self):
        cycles = []
        for order in ORDERS[:3]:
            job = ROOT / f"examples/vector-sum/{order}.job.json"
            outcome = run_file(job)
            self.assertEqual((outcome.code, outcome.report["findings"]), (0, []), outcome.text)
            cycles.append(outcome.report["cycles"])
            wrong = run_file(job, "buffers.out.expect.order=ternary")
            self.assertEqual((wrong.verdict, wrong.diagnosis["orders"]), ("rounding", [order]))
            self.assertIn(f"the {order} order in Float32 matches bit for bit", " ".join(wrong.text.split()))
            self.assertEqual(run_file(job, "buffers.out.expect.order=ternary", "buffers.out.compare=bound").code, 0)
        self.assertEqual(cycles, sorted(set(cycles), reverse=True))

    def test_results_lie_as_a_reduce_leaves_them(self):
        x = np.random.default_rng(2).integers(-3, 4, (64, 96))
        rows = run(reduce_job(x, compare="exact"))
        self.assertEqual((rows.code, rows.out.shape), (0, (64, 32)))
        assert_array_equal(rows.out[:, 0], x.sum(1))
        self.assertEqual(run(reduce_job(x, compare="exact"), "buffers.out.shape=[64,1]").code, 0)
        self.assertEqual(run(reduce_job(x[:, :20], "avg", "column", scale=1 / 64, compare="exact")).code, 0)
        for number, dim in enumerate(["REDUCE_ROW", "col", "Scalar"]):
            each = [f"compute.runtime_args=[0,{number},6,1,0]", "buffers.out.expect.each_tile=true"]
            outcome = run(reduce_job(x, compare="exact"), *each, f"buffers.out.expect.dim={dim}")
            self.assertEqual((outcome.code, outcome.out.shape), (0, (64, 96)), outcome.text)

    def test_scale_scaler_and_mask(self):
        x = np.random.default_rng(3).integers(-2, 3, (32, 32))
        for op, dim, scale in [("sum", "row", 3), ("sum", "scalar", 9), ("max", "column", 2)]:
            job = reduce_job(x, op, dim, scale=3, compare="exact")
            self.assertEqual(run(job, "buffers.out.expect.scaler=scaler").code, 0)
            self.assertEqual(run(job, f"buffers.out.expect.scale={scale}").code, 0)
            self.assertEqual(run(job).code, 1)
        job = reduce_job(x, compare="exact")
        job["buffers"]["out"]["expect"]["mask"] = np.arange(32) < 20
        self.assertEqual(run(job).code, 1)
        job["buffers"]["scaler"] = {"cb": 1, "format": "Float16_b", "input": np.tile(np.arange(32) < 20, (32, 1))}
        self.assertEqual(run(job).code, 0)

    def test_bad_references(self):
        for setting, message in {
            "expect.reduce=y": 'unknown input "y"',
            "expect.op=summ": 'did you mean "sum"',
            "expect.dim=null": '"dim" is missing',
            "expect.order=halfing": 'did you mean "halving"',
            "expect.mask=nothing.npy": "nothing.npy",
            "shape=[64,32]": "gives the shape [32, 32]",
            "ulps=-1": "0 or more",
            "pcc=2": "at most 1",
        }.items():
            outcome = run(reduce_job({}), f"buffers.out.{setting}")
            self.assertEqual(outcome.code, 2, setting)
            self.assertIn(message, outcome.text)
        x = uniform(1, 1, 2)
        self.assertIn("only a reference reduction", run(tilewise_job(COPY, x, x, compare="bound")).text)
        self.assertIn("has no tolerance", run(tilewise_job(COPY, x, x, compare="exact", atol=1)).text)


class Comparisons(unittest.TestCase):
    def test_ulps_are_those_of_the_outputs_format(self):
        x = uniform(1, 4, 7)
        near = x + 3 * 2**-5
        self.assertEqual(run(tilewise_job(COPY, x, near, ulps=3)).code, 0)
        self.assertEqual(run(tilewise_job(COPY, x, near, ulps=2)).comparison["wrong"], 1024)

    def test_correlation(self):
        x = uniform(2, -1, 1)
        noisy = x + uniform(3, -0.1, 0.1)
        passed = run(tilewise_job(COPY, x, noisy, pcc=0.99))
        self.assertEqual(passed.code, 0)
        self.assertAlmostEqual(passed.comparison["correlation"], np.corrcoef(x.ravel(), noisy.ravel())[0, 1], 9)
        self.assertIn("the correlation is 0.99", run(tilewise_job(COPY, x, noisy, pcc=0.999)).text)
        for expect, keys in [
            (noisy, {"pcc": 0.999, "atol": 1}),
            (noisy, {"pcc": 0.99, "atol": 0.01}),
            (np.where(x == x.max(), np.nan, x), {"pcc": 0.5}),
            (np.ones_like(x), {"pcc": 0.5}),
        ]:
            self.assertEqual(run(tilewise_job(COPY, x, expect, **keys)).code, 1, keys)
