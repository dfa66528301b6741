"""`tilesim diff` on traces of real runs."""

import json
import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

EXAMPLES = Path(__file__).resolve().parents[3] / "examples"
FOUNDING_JOB = EXAMPLES / "row-reduce/job.json"

# What the output for wrong.json against right.json must say.
FIELD_BUG_CAUSES = {
    "bfp8-double-round": r"THCON_SEC0_REG1_In_data_format: 6 in A; 5 in B",
    "cb-counter-wrap": r"data +SrcA row 0, .*\(2\) in A; .*\(1\) in B\n.*copy_tile: UNPACR",
    "l1-acc-leak": r"Pack_L1_Acc: 1 in A; 0 in B\n.*accumulate.cpp:17 pack_reconfig_l1_acc",
    "lreg11-clobber": r"LReg 11: 00000000,00000002 in A; bf800000 in B\n.*kernel.cpp:23: SFPCONFIG",
    "reduce-bf16-scaler": r"SrcB format tag: Float16_b in A; Tf32 in B(.|\n)*\(4.96875\) in A.*\n.*MOVD2B",
    "reduce-mask-row16": r"TILE_FACE_SET_MAPPING_0_face_set_mapping_0: as at reset in A; 1 in B",
    "reduce-one-face-hang": r"math: waits for srca_data in A; finishes in B\n.*GAPOOL",
    "transpose-zero-low-byte": r"Zero_Flag_disabled_src: 0 in A; 1 in B\n.*kernel.cpp:16",
    "zeroacc-bank-cross": r"physical row 1008: cleared in A; valid, untouched in B\n.*ZEROACC mode=1",
}


def diff(*arguments):
    return subprocess.run([os.environ["TILESIM"], "diff", *arguments], capture_output=True, text=True)


class Diff(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.scratch = Path(tempfile.mkdtemp())
        cls.addClassCleanup(shutil.rmtree, cls.scratch)
        cls.founding = cls.trace(FOUNDING_JOB)

    @classmethod
    def trace(cls, job, *settings):
        out = Path(tempfile.mkdtemp(dir=cls.scratch))
        command = [os.environ["TILESIM"], "run", job, "--out", out, "--trace", "json"]
        result = subprocess.run(command + [f"--set={setting}" for setting in settings], capture_output=True, text=True)
        assert result.returncode in (0, 1), result.stderr
        return out

    def test_names_the_scalers_tag_and_the_low_half_move_on_one_screen(self):
        result = diff(self.founding, self.trace(FOUNDING_JOB, "buffers.scaler.format=Float16_b") / "trace.jsonl")
        self.assertEqual(result.returncode, 1)
        self.assertIn("SrcB format tag: Tf32 in A; Float16_b in B", result.stdout)
        self.assertRegex(result.stdout, r"Dst .*\n +both +cycle \S+ math, kernel.cpp:24 reduce_tile: MOVB2D low_half=1")
        self.assertRegex(result.stdout, r"only A +error TEN-4245")
        self.assertNotIn("Base_address", result.stdout)
        self.assertLessEqual(len(result.stdout.splitlines()), 45)

    def test_the_chips_part_at_the_low_half_move(self):
        result = diff(self.founding, self.trace(FOUNDING_JOB, "chip=wormhole"))
        self.assertEqual(result.returncode, 1)
        self.assertIn("(wormhole)", result.stdout)
        self.assertRegex(result.stdout, r"Dst .*0000 in A; .* in B\n +both .* reduce_tile: MOVB2D low_half=1")
        self.assertRegex(result.stdout, r"Fp32_enabled: 0 in A; 1 in B\n.*kernel.cpp:24 reduce_tile: RMWCIB")
        self.assertNotRegex(result.stdout, r"ADDR_MOD|\nissue ")

    def test_a_kernel_that_gives_the_same_values_is_the_same_on_both_chips(self):
        for name in ("copy", "add", "matmul", "reduce"):
            with self.subTest(name):
                job = EXAMPLES / name / "job.json"
                blackhole = self.trace(job)
                result = diff(blackhole, self.trace(job, "chip=wormhole"))
                self.assertEqual(result.returncode, 0, result.stdout)
        result = diff(blackhole, self.trace(job, "chip=wormhole", "buffers.scaler.fill=2"))
        self.assertRegex(result.stdout, r"data +SrcB row 0")

    def test_names_the_causes_of_field_bugs(self):
        for name, cause in FIELD_BUG_CAUSES.items():
            with self.subTest(name):
                jobs = (EXAMPLES / "field-bugs" / name / f"{job}.json" for job in ("wrong", "right"))
                result = diff(*map(self.trace, jobs))
                self.assertEqual(result.returncode, 1)
                self.assertRegex(result.stdout, cause)

    def test_timing_and_moved_buffers_mean_nothing(self):
        slower = ["timing.mispredict_bubble=9", "timing.load_local=4"]
        for name, settings in [("row-reduce", ["buffers.x.pages=5"]), ("copy", ["buffers.a.pages=3"]), ("matmul", [])]:
            with self.subTest(name):
                job = EXAMPLES / name / "job.json"
                runs = [self.trace(job), self.trace(job, *slower, *settings)]
                self.assertNotEqual(*(json.loads((run / "report.json").read_text())["cycles"] for run in runs))
                result = diff(*runs)
                self.assertEqual(result.returncode, 0, result.stdout)
                self.assertEqual(diff(*runs, "--addresses").returncode, 1 if settings else 0)

    def test_a_trace_as_other_tools_save_it_is_the_same_trace(self):
        lines = (self.founding / "trace.jsonl").read_text().splitlines()
        saved = self.scratch / "saved.jsonl"
        resorted = (json.dumps(json.loads(line), sort_keys=True) for line in lines)
        saved.write_bytes(("\r\n".join(resorted) + "\r\n\r\n").encode("utf-8-sig"))
        result = diff(self.founding, saved)
        self.assertEqual(result.returncode, 0, result.stdout + result.stderr)

    def test_bad_input_is_named(self):
        cut = self.scratch / "cut.jsonl"
        cut.write_text("".join((self.founding / "trace.jsonl").read_text().splitlines(keepends=True)[:100]))
        for path, message in [
            (cut, "cut.jsonl:100: the trace is cut short"),
            (self.founding / "report.json", "report.json:1: this is not the header"),
            (self.scratch, "the folder has no trace.jsonl"),
            (self.scratch / "absent", "absent"),
        ]:
            result = diff(self.founding, path)
            self.assertEqual((result.returncode, result.stdout), (2, ""))
            self.assertIn(message, result.stderr)
