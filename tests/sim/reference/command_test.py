"""`tilesim reference`, against NumPy, figures from ml_dtypes and sums done by hand."""

import functools
import tempfile
import unittest
from pathlib import Path

import numpy as np
from numpy import inf, nan
from numpy.testing import assert_array_equal
from reference_jobs import ORDERS, bfloat16, reduce, tilesim


def in_order(lanes, order, step):
    """Each order as a recursion from the root, where the command works up from the leaves."""
    if len(lanes) == 1 or order == "sequential":
        return functools.reduce(step, lanes)
    if order == "halving":
        return step(in_order(lanes[0::2], order, step), in_order(lanes[1::2], order, step))
    arity, size = (2 if order == "pairwise" else 3), 1
    while size * arity < len(lanes):
        size *= arity
    return functools.reduce(step, [in_order(lanes[at : at + size], order, step) for at in range(0, len(lanes), size)])


def rounded(values, format):
    return reduce(np.array(values, np.float32)[:, None], format=format)


def neutral(op, format):
    return tilesim("reference", "neutral", "--op", op, "--format", format)


class Orders(unittest.TestCase):
    def test_sums_by_hand(self):
        big = 2.0**24  # adding 1 to it changes nothing
        rows = np.array([[big, 1, -big, 1, 0], [big, 0, 0, 1, 1], [big, 0, 1, 1, -big]], np.float32)
        results = {order: list(reduce(rows, order=order)) for order in ORDERS}
        self.assertEqual(results["sequential"], [1, big, 0])
        self.assertEqual(results["pairwise"], [1, big, 2])
        self.assertEqual(results["halving"], [2, big, 2])
        self.assertEqual(results["ternary"], [1, big + 2, 1])

    def test_any_length_rounds_after_each_step_as_numpy_does(self):
        random = np.random.default_rng(1)
        casts = {"f64": np.float64, "Float32": np.float32, "f16": np.float16, "BF16": bfloat16}
        for length in [1, 2, 3, 5, 6, 7, 16, 28, 100]:
            for order, (format, cast) in zip(ORDERS * 2, random.permutation(2 * list(casts.items())), strict=True):
                op = random.choice(["sum", "prod"])
                x = random.normal(1, 2, (3, 20, length)).astype(np.float64 if format == "f64" else np.float32)
                step = np.add if op == "sum" else np.multiply
                with np.errstate(all="ignore"):
                    lanes = list(np.moveaxis(cast(x), -1, 0))
                    wanted = in_order(lanes, order, lambda a, b, cast=cast, step=step: cast(step(a, b)))
                assert_array_equal(reduce(x, op, order, format), wanted, f"{op} {order} {format} {length}")

    def test_any_dtype_byte_order_and_memory_order(self):
        x = np.random.default_rng(5).integers(0, 100, (3, 4, 5))
        for dtype in [">f8", "<f2", ">i2", "u1"]:
            assert_array_equal(reduce(np.asfortranarray(x.astype(dtype))), x.sum(-1), dtype)

    def test_a_vector_gives_one_number(self):
        self.assertEqual(reduce(np.arange(5)).shape, ())
        self.assertEqual(reduce(np.arange(5)), 10)


class Operations(unittest.TestCase):
    def test_nan_wins_or_is_ignored(self):
        x = np.array([[1, nan, 3, -2], [nan, nan, nan, nan], [nan, -inf, 5, inf], [4, 3, 2, nan]], np.float32)
        for order in ORDERS:
            for op, function in {"max": np.maximum, "min": np.minimum, "maxnum": np.fmax, "MinNum": np.fmin}.items():
                assert_array_equal(reduce(x, op, order), function.reduce(x, -1))

    def test_negative_zero_is_the_lesser(self):
        zeros = np.array([[0.0, -0.0], [-0.0, 0.0]])
        self.assertFalse(np.signbit(reduce(zeros, "max")).any())
        self.assertTrue(np.signbit(reduce(zeros, "minnum")).all())

    def test_masked_lanes_keep_their_places(self):
        random = np.random.default_rng(2)
        x = random.normal(size=(2, 9, 11)).astype(np.float32)
        for shape in [(11,), (9, 1), (2, 1, 11), (2, 9, 11)]:
            mask = random.random(shape) < 0.6
            lanes = list(np.moveaxis(np.where(mask, x, np.float32(0)), -1, 0))
            poisoned = np.where(mask, x, nan)
            assert_array_equal(reduce(poisoned, "sum", "halving", mask=mask), in_order(lanes, "halving", np.add))
            assert_array_equal(reduce(poisoned, "min", mask=mask), np.where(mask, x, inf).min(-1))

    def test_a_row_that_is_all_masked_gives_the_neutral_value(self):
        for op, wanted in {"sum": 0, "prod": 1, "max": -448, "min": 448, "maxnum": nan}.items():
            assert_array_equal(reduce(np.full(3, 2), op, format="f8E4M3FN", mask=np.zeros(3)), wanted)

    def test_integers_wrap_or_saturate(self):
        x = np.random.default_rng(3).integers(-(2**31), 2**31, (8, 7), np.int32)
        assert_array_equal(reduce(x, "prod", "pairwise", "i32"), x.prod(-1, dtype=np.int32))
        assert_array_equal(reduce(x, "sum", format="Int32"), x.sum(-1, dtype=np.int32))
        self.assertEqual(reduce(np.array([-100, -100, 27]), format="Int8"), -100)


class Formats(unittest.TestCase):
    def check(self, format, pairs):
        assert_array_equal(rounded(list(pairs), format), np.array(list(pairs.values()), np.float32), format)

    def test_small_floats_round_as_in_ml_dtypes(self):
        self.check("f8E4M3FN", {0.3: 0.3125, 17: 16, 19: 20, 464: 448, 465: nan, inf: nan, 2**-10: 0, 3 / 1024: 2**-8})
        self.check("f4e2m1fn", {0.25: 0, 0.26: 0.5, 0.75: 1, 1.25: 1, 2.5: 2, 3.5: 4, 5: 4, 5.1: 6, -100: -6, inf: 6})
        self.check("F8E8M0FNU", {1.4: 1, 1.5: 2, 3: 4, 0: nan, -1: nan, 2.0**-130: 2.0**-127, 1.5 * 2.0**127: nan})
        self.check("f8E5M2", {0.3: 0.3125, 61439: 57344, 61440: inf, 2**-17: 0, 1.5 * 2**-16: 2**-15})

    def test_halves_round_as_in_numpy(self):
        x = np.random.default_rng(4).integers(0x3200_0000, 0x4800_0000, 50_000, np.uint32) & 0xFFFF_F801
        with np.errstate(over="ignore"):
            assert_array_equal(rounded(x.view(np.float32), "f16"), x.view(np.float32).astype(np.float16))

    def test_tensix_formats(self):
        self.check("Tf32", {1 + 2**-11: 1, 1 + 3 * 2**-11: 1 + 2**-9, 1e38: 1204 * 2.0**116})
        self.check("Float16", {70000: 70016, 1e6: 131008, -inf: -131008, 2**-15: 0, 2**-14: 2**-14})
        self.assertEqual(reduce(np.array([64, 0.4, 1.6] + [0] * 13 + [0.4]), "min", format="Bfp8_b"), 0)
        self.assertEqual(reduce(np.array([64, 1.6]), "min", format="Bfp8_b"), 2)
        self.assertEqual(reduce(np.array([1e30, 1.5]), "max", format="Bfp8_b", mask=np.array([0, 1])), 1.5)

    def test_neutral_values(self):
        for format, lowest, highest, has_nan in [
            ("Float32", -inf, inf, True),
            ("bfloat16", -inf, inf, True),
            ("f16", -inf, inf, True),
            ("f8E4M3FN", -448, 448, True),
            ("f4E2M1FN", -6, 6, False),
            ("f8E8M0FNU", 2.0**-127, 2.0**127, True),
            ("float16", -131008, 131008, False),
            ("Bfp8_b", -127 * 2.0**121, 127 * 2.0**121, False),
            ("UInt32", 0, 2**32 - 1, False),
        ]:
            printed = [float(neutral(op, format).stdout) for op in ["max", "min", "maxnum", "minnum", "prod"]]
            assert_array_equal(printed, [lowest, highest, *([nan, nan] if has_nan else [lowest, highest]), 1], format)
        self.assertEqual(neutral("sum", "Tf32").stdout, "0\n")
        self.assertIn("would erase real values", neutral("max", "Bfp4").stderr)


class BadInput(unittest.TestCase):
    def test_each_refusal_names_its_cause(self):
        x = np.ones((2, 3))
        self.assertIn('did you mean "halving"', reduce(x, order="halfing"))
        self.assertIn('did you mean "f8E4M3FN"', reduce(x, format="f8E4M3F"))
        self.assertIn("mask.npy: a mask of the shape [2] cannot be broadcast", reduce(x, mask=np.ones(2)))
        self.assertIn("in.npy: the value at [1] is nan, but Float16 has no NaN", reduce([1, nan], format="Float16"))
        self.assertIn("no axis to reduce", reduce(np.float32(1)))
        self.assertIn("whole numbers from 0 to 255", reduce([0.5], format="UInt8"))
        self.assertIn("has no zero", neutral("sum", "f8E8M0FNU").stderr)
        self.assertIn("--format is missing", tilesim("reference", "neutral", "--op", "sum").stderr)
        self.assertEqual(tilesim("reference").returncode, 2)

    def test_the_input_is_never_overwritten(self):
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / "x.npy"
            np.save(path, np.ones(4))
            options = ["--op", "sum", "--order", "halving", "--format", "f32"]
            self.assertEqual(tilesim("reference", "reduce", path, *options, "--out", path).returncode, 2)
            self.assertEqual(np.load(path).shape, (4,))
