"""`tilesim why`, as users run it."""

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

import numpy as np

HERE = Path(__file__).resolve().parent
EXAMPLES = HERE.parents[3] / "examples"
FAULTS = HERE / "kernels" / "faults.cpp"
NONE, WRONG_SLOT, OVERWRITE, LEFT_MASK, WRONG_FORMAT, CLEAR, RELU, LANES_OFF, SUM, STALE_SUM = range(10)
SCREEN_LINES = 40

# The sign that each pair shows, and the words that name the cause in its report.
FIELD_BUGS = {
    "reduce-bf16-scaler": ("rounding", ["MOVD2B", "Float16_b tag", "when scaler was unpacked"]),
    "reduce-mask-row16": ("unmasked", ["lets this row through", "PCK_EDGE_TILE_FACE_SET_SELECT_enable = 0"]),
    "lreg11-clobber": ("constant", ["LReg11", "constant -1.0", "SFPCONFIG"]),
    "transpose-zero-low-byte": ("flush", ["flushed 25088", "ALU_ACC_CTRL_Zero_Flag_disabled_src = 0"]),
    "zeroacc-bank-cross": ("stale-sum", ["stale 3.0", "ZEROACC", "missed that row"]),
    "cb-counter-wrap": ("overwrite", ["was right after PACR", "overwrote it"]),
    "bfp8-double-round": ("rounding", ["again to the shared exponent"]),
    "l1-acc-leak": ("stale-sum", ["stale 6.0", "Pack_L1_Acc = 1", "in kernel accumulate"]),
}


def line_of(remark):
    lines = FAULTS.read_text().splitlines()
    return f"faults.cpp:{next(n for n, line in enumerate(lines, 1) if line.endswith('// ' + remark))}"


class WhyCommand(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.x = np.random.default_rng(5).integers(1, 100, (32, 32)).astype(np.float32)

    def why(self, *words, status=1):
        command = [os.environ["TILESIM"], "why", "--quiet", *words]
        result = subprocess.run(command, capture_output=True, text=True, cwd=self.folder)
        self.assertEqual(result.returncode, status, result.stdout + result.stderr)
        return result.stdout + result.stderr

    def report(self, *words, status=1):
        return json.loads(self.why(*words, "--json", status=status))

    def assert_says(self, text, phrases):
        self.assertLessEqual(len(text.splitlines()), SCREEN_LINES, text)
        for phrase in phrases:
            self.assertIn(phrase, " ".join(text.split()))

    def save(self, **parts):
        (self.folder / "job.json").write_text(json.dumps(parts))
        return self.folder / "job.json"

    def buffer(self, name, cb, values, key="input", **more):
        np.save(self.folder / f"{name}.npy", values)
        return {"cb": cb, "format": "Float16_b", key: f"{name}.npy", **more}

    def faulty(self, fault, x, y, expected, y_format="Float16_b", **compute):
        return self.save(
            compute={"source": str(FAULTS), "runtime_args": [fault, len(x) // 32], **compute},
            buffers={
                "x": self.buffer("x", 0, x),
                "y": self.buffer("y", 1, y, format=y_format),
                "out": self.buffer(
                    "out",
                    16,
                    expected,
                    "expect",
                    output=True,
                    shape=[32, 32],
                    format="Float32" if compute.get("fp32_dest_acc_en") else "Float16_b",
                ),
            },
        )

    def lead(self, job, *words):
        report = self.report(job, *words)
        verdict = report["verdicts"][0]
        return verdict["sign"], report["steps"][verdict["step"]], " ".join(verdict["sentences"])

    def test_the_row_reduce_bug(self):
        job = EXAMPLES / "row-reduce" / "job.json"
        phrases = ["5.0 was right after the high pass", "the low-half MOVB2D", "erased it", "Tf32 tag"]
        phrases += ["when scaler was unpacked", "give the scaler buffer the format Float16_b", "x[5,"]
        self.assert_says(self.why(job, "out[5,0]"), phrases)
        mended = self.report(job, "out[5,0]", "--set", "buffers.scaler.format=Float16_b", status=0)
        self.assertEqual(mended["verdicts"], [])

    def test_field_bugs(self):
        for name, (sign, phrases) in FIELD_BUGS.items():
            with self.subTest(name):
                job = EXAMPLES / "field-bugs" / name / "wrong.json"
                self.assert_says(self.why(job), phrases)
                self.assertEqual(self.lead(job)[0], sign)

    def test_a_pack_from_the_wrong_slot(self):
        sign, step, words = self.lead(self.faulty(WRONG_SLOT, self.x, self.x, self.x), "out[20,7]")
        self.assertEqual((sign, step["name"]), ("wrong-slot", "PACR"))
        self.assertIn(line_of("first copy"), words)

    def test_a_block_whose_datums_come_from_several_packs(self):
        x = self.x % 4 + 1  # exact in both formats
        faces = np.arange(1024).reshape(2, 16, 2, 16).swapaxes(1, 2).reshape(4, 256)
        sources = faces[:, np.r_[3:8, 9:21, 0:239]].reshape(2, 2, 16, 16).swapaxes(1, 2).reshape(32, 32)
        compute = {"source": str(HERE / "kernels" / "wormhole" / "uneven_packs.cpp")}
        for name in ("Bfp8_b", "Bfp4_b"):
            out = self.buffer("out", 16, x.flat[sources], "expect", output=True, format=name)
            job = self.save(chip="wormhole", compute=compute, buffers={"x": self.buffer("x", 0, x), "out": out})
            for row, column in ((0, 2), (0, 5), (0, 15), (1, 0), (1, 1), (16, 20), (31, 31)):
                with self.subTest(name=name, row=row, column=column):
                    report = self.report(job, f"out[{row},{column}]", status=0)
                    source = divmod(int(sources[row, column]), 32)
                    self.assertEqual((report["complete"], report["inputs"]), (True, ["x[{},{}]".format(*source)]))
                    self.assertEqual({step["after"]["number"] for step in report["steps"]}, {x[source]})

    def test_an_overwritten_slot(self):
        sign, step, words = self.lead(self.faulty(OVERWRITE, self.x, self.x + 100, self.x), "out[3,30]")
        self.assertEqual((sign, step["source"]), ("overwrite", line_of("second copy")))
        self.assertEqual((step["before"]["number"], step["after"]["number"]), (self.x[3, 30], self.x[3, 30] + 100))
        self.assertIn(line_of("first copy"), words)

    def test_a_mask_that_was_left_on(self):
        sign, step, _ = self.lead(self.faulty(LEFT_MASK, self.x, self.x, self.x), "out[3,9]")
        self.assertEqual(sign, "masked")
        setters = {setting["set_by"]["source"] for setting in step["settings"] if setting["relevant"]}
        self.assertIn(line_of("mask"), setters)

    def test_an_input_that_is_read_in_another_format(self):
        job = self.faulty(WRONG_FORMAT, self.x, self.x, self.x, y_format="Float32")
        sign, step, words = self.lead(job, "out[0,0]")
        self.assertEqual((sign, step["source"]), ("misread", line_of("misread")))
        self.assertIn("Float32", words)

    def test_a_row_that_is_cleared_before_its_pack(self):
        sign, step, words = self.lead(self.faulty(CLEAR, self.x, self.x, self.x), "out[1,3]")
        self.assertEqual((sign, step["name"]), ("invalidated", "PACR"))
        self.assertIn(line_of("clear"), words)

    def test_a_pack_of_a_slot_that_nothing_wrote(self):
        sign, step, _ = self.lead(self.faulty(WRONG_SLOT, self.x, self.x, self.x + 1), "out[20,7]")
        self.assertEqual((sign, step["name"]), ("unwritten", "PACR"))

    def test_a_lane_that_was_not_enabled(self):
        sign, _, words = self.lead(self.faulty(LANES_OFF, self.x, self.x, -self.x), "out[2,2]")
        self.assertEqual(sign, "skipped")
        self.assertIn(line_of("negate"), words)

    def test_a_sum_with_one_term_too_many(self):
        x, y = np.tile(self.x, (2, 1)), np.tile(np.eye(32, dtype=np.float32), (2, 1))
        x[32:] += 100
        sign, step, _ = self.lead(self.faulty(SUM, x, y, self.x, fp32_dest_acc_en=True), "out[4,4]")
        self.assertEqual((sign, step["source"]), ("extra-term", line_of("sum")))

    def test_a_value_too_large_for_the_output_format(self):
        x = self.x * 2**20
        sign, step, _ = self.lead(self.faulty(NONE, x, x, x), "out[0,0]", "--set", "buffers.out.format=Float16")
        self.assertEqual((sign, step["name"]), ("changed", "PACR"))

    def test_a_relu_that_was_left_on(self):
        job = self.faulty(RELU, -self.x, self.x, -self.x)
        self.assertEqual(self.lead(job)[0], "relu")
        self.assert_says(self.why(job), ["the packer's ReLU turned it into 0.0", line_of("relu")])

    def test_without_an_expect_only_a_fault_is_a_suspect(self):
        no_expect = ["--set", "buffers.out.expect=null"]
        for fault, head in {RELU: "notable", LEFT_MASK: "notable", CLEAR: "suspect"}.items():
            with self.subTest(fault):
                text = self.why(self.faulty(fault, -self.x, self.x, self.x), "out[1,3]", *no_expect, status=0)
                self.assertEqual((text.splitlines()[2].split()[0], "\nchange " in text), (head, head == "suspect"))
        text = self.why(EXAMPLES / "row-reduce" / "job.json", "out[5,0]", *no_expect, status=0)
        self.assertRegex(text, "suspect .* MOVB2D")

    def test_low_fidelity(self):
        y = np.eye(32, dtype=np.float32) * 127
        job = self.faulty(SUM, self.x, y, self.x * 127, math_fidelity="LoFi", fp32_dest_acc_en=True)
        sign, step, _ = self.lead(job, "out[1,2]")
        self.assertEqual((sign, step["source"]), ("precision", line_of("sum")))

    def test_a_stale_start_of_a_long_sum(self):
        x, y = np.tile(self.x, (1000, 1)), np.tile(np.eye(32, dtype=np.float32), (1000, 1))
        job = self.faulty(STALE_SUM, x, y, self.x * 1000, fp32_dest_acc_en=True)
        sign, _, words = self.lead(job, "out[17,4]")
        self.assertEqual(sign, "stale-sum")
        self.assertIn(line_of("stale"), words)

    def test_a_product_depends_on_a_row_and_a_column(self):
        report = self.report(EXAMPLES / "matmul" / "job.json", "out[69,18]", status=0)
        wanted = [f"a[69,{k}]" for k in range(32)] + [f"b[{64 + k},18]" for k in range(32)]
        self.assertEqual((report["inputs"], report["complete"], report["verdicts"]), (wanted, True, []))

    def test_a_copy_leads_back_through_three_kernels_in_every_format(self):
        x = np.random.default_rng(6).integers(-3, 4, (2, 1700, 70)).astype(np.float32)
        copy = {"source": str(EXAMPLES / "copy" / "kernel.cpp"), "runtime_args": [2 * 54 * 3]}
        for name in ("Float32", "Float16_b", "Bfp8_b", "Bfp4_b"):
            with self.subTest(name):
                kernels, source = [], self.buffer("x", 0, x, format=name)
                for n in range(3):
                    out = {"cb": 16, "format": name, "output": True, "shape": list(x.shape)}
                    kernels.append({"name": f"k{n}", "compute": copy, "buffers": {f"in{n}": source, f"out{n}": out}})
                    source = {"cb": 0, "format": name, "from": f"out{n}"}
                report = self.report(self.save(kernels=kernels), "out2[1,1234,-3]", status=0)
                self.assertEqual(report["inputs"], ["in0[1,1234,67]"])
                self.assertEqual({step["kernel"] for step in report["steps"]}, {"k0", "k1", "k2"})
                self.assertEqual({step["after"]["number"] for step in report["steps"]}, {x[1, 1234, 67]})

    def test_all_shows_each_step_with_its_settings(self):
        text = self.why(self.faulty(NONE, self.x, self.x, self.x), "OUT[ 2 ][3]", "--all", status=0)
        self.assertRegex(text, rf"reads \S+ \S+ = {self.x[2, 3]:.1f} \(\w+\), x\[2,3\]")
        self.assertRegex(text, r"Out_data_format = Float16_b, set by \w+ at cycle \d+ \(faults.cpp:\d+")

    def test_bad_elements(self):
        job = self.faulty(NONE, self.x, self.x, self.x)
        for element, words in {
            "out[32,0]": "out of range",
            "out[99999999999999999999,0]": "out of range",
            "out[1]": "expected 2 indices",
            "x[0,0]": "The outputs are: out",
            "out[a,b]": "such as 'out[0,0]'",
            "out": "no value differs",
        }.items():
            with self.subTest(element):
                self.assertIn(words, self.why(job, element, status=2))
        self.assertFalse((self.folder / "out").exists())
