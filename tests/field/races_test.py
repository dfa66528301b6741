"""`tilesim races` and a job's delays, as users run them."""

import json
import os
import random
import shlex
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

import numpy as np

HERE = Path(__file__).resolve().parent
EXAMPLES = HERE.parents[1] / "examples"
SCENES = HERE / "kernels/unordered.json"
ADD = EXAMPLES / "add/job.json"

# The kind of race in each scene of the kernel.
KINDS = {
    "dst_hand_over": "dst",
    "dst_release": "dst",
    "late_store": "configuration",
    "automatic_sync": "configuration",
    "shared_word": "configuration",
    "same_value": "configuration",
    "src_clear": "src",
    "polled_flag": "configuration",
    "late_offset": "configuration",
}


class Commands(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def tilesim(self, *words):
        done = subprocess.run([os.environ["TILESIM"], *words], cwd=self.folder, capture_output=True, text=True)
        self.text = done.stdout + done.stderr
        return done.returncode

    def read(self, name):
        return json.loads((self.folder / "out" / name).read_text())

    def output(self):
        return np.load(self.folder / "out/out.npy").ravel()

    def races(self, job, *words):
        self.code = self.tilesim("races", job, *words)
        self.assertIn(self.code, (0, 1), self.text)
        return self.read("races.json")


class Races(Commands):
    def scene(self, name, ordered, *words, job=SCENES):
        return self.races(job, "--set", f'compute.defines={{"SCENE": "{name}", "ORDERED": {ordered}}}', *words)

    def test_each_means_of_synchronisation_removes_its_race(self):
        for name, kind in KINDS.items():
            with self.subTest(name):
                found = self.scene(name, 0, "--runs", "0")["races"]
                self.assertEqual(({race["kind"] for race in found}, self.code), ({kind}, 1), self.text)
                self.scene(name, 1, "--runs", "20")
                self.assertEqual(self.code, 0, self.text)

    def test_the_printed_command_replays_the_smallest_delay(self):
        awkward = self.folder / "it's $HOME"
        shutil.copytree(EXAMPLES, awkward / "examples")
        job = shutil.copytree(SCENES.parent, awkward / "tests/field/kernels") / SCENES.name
        smallest = self.scene("polled_flag", 0, "--runs", "40", job=job)["sweep"]["smallest"]
        undelayed = self.output()
        words = shlex.split(next(line for line in self.text.splitlines() if line.startswith("  tilesim run")))
        self.assertEqual(words, smallest["command"])
        self.tilesim(*words[1:])
        self.assertFalse(np.array_equal(self.output(), undelayed))
        shorter = smallest["delay"]["cycles"] - 1
        self.tilesim(*words[1:], "--set", f"delays.0.cycles={shorter}")
        np.testing.assert_array_equal(self.output(), undelayed)

    def test_a_seed_repeats_its_sweep(self):
        first, second = (self.scene("dst_hand_over", 0, "--seed", "7", "--runs", "40") for _ in range(2))
        self.assertIsNotNone(first["sweep"]["smallest"])
        self.assertEqual(first, second)

    def test_no_time_leaves_the_sweep_out(self):
        sweep = self.races(ADD, "--seconds", "0")["sweep"]
        self.assertEqual((sweep["runs"], sweep["ran_out_of_time"]), (0, True))

    def test_correct_examples_have_none(self):
        jobs = [*EXAMPLES.glob("*/job.json"), *EXAMPLES.glob("field-bugs/*/right.json")]
        for job in (job for job in jobs if "vendor" not in json.loads(job.read_text())):
            with self.subTest(job):
                self.assertEqual(self.races(job, "--runs", "0")["races"], [], self.text)

    def test_bad_numbers_are_refused(self):
        for option, value in (("--seed", "x"), ("--runs", "1.5"), ("--seconds", "99999999999")):
            self.assertEqual(self.tilesim("races", ADD, option, value), 2)
            self.assertIn(f"{option}: expected a number", self.text)


class FieldRaces(Commands):
    def test_each_goes_wrong_until_it_is_ordered(self):
        tile = 32 * 32
        for case, goes_wrong in {
            "mmio-unpack-race": lambda: self.output()[0] == 1,  # the earlier tile's value
            "pack-address-race": lambda: list(self.output()[::tile]) == [2, 0],
            "semaphore-lost-get": lambda: self.read("report.json")["status"] == "hang",
            "bit11-startup-race": lambda: np.count_nonzero(self.output()) == tile // 2,
        }.items():
            with self.subTest(case):
                found = self.races(EXAMPLES / "field-bugs" / case / "wrong.json", "--runs", "40")
                self.assertTrue(goes_wrong(), self.text)
                self.assertTrue(found["races"])
                self.assertIsNotNone(found["sweep"]["smallest"])
                self.races(EXAMPLES / "field-bugs" / case / "right.json", "--runs", "40")
                self.assertEqual(self.code, 0, self.text)


class Delays(Commands):
    def cycles(self, *delays):
        self.assertEqual(self.tilesim("run", ADD, "--set", f"delays={json.dumps(delays)}"), 0, self.text)
        return self.read("report.json")["cycles"]

    def test_a_long_delay_adds_its_length(self):
        source = ADD.with_name(json.loads(ADD.read_text())["compute"]["source"]).read_text().splitlines()
        line = next(number for number, text in enumerate(source, 1) if "add_tiles(" in text)
        seeded = random.Random(1)
        for place in (
            {"core": "trisc0", "line": line},
            {"store": "trisc0"},
            {"thread": "MATH", "instruction": "elwadd"},
        ):
            with self.subTest(place):
                short, long = sorted(seeded.sample(range(10_000, 90_000), 2))
                a, b = (self.cycles({**place, "occurrence": 1, "cycles": cycles}) for cycles in (short, long))
                self.assertAlmostEqual(b - a, long - short, delta=20)  # polling loops round

    def test_a_delay_of_nothing_changes_nothing(self):
        self.assertEqual(self.cycles({"core": "trisc1", "cycles": 0}, {"thread": "pack", "cycles": 0}), self.cycles())

    def test_one_that_is_never_applied_is_named(self):
        self.cycles({"thread": "math", "instruction": "PACR", "cycles": 5})
        self.assertIn("delays.0: this delay was never applied", self.text)

    def test_bad_delays_are_refused(self):
        for delay, cause in (
            ({"cycles": 1}, 'either "core", "store" or "thread"'),
            ({"core": "trisc0"}, "cycles"),
            ({"core": "trisc9", "cycles": 1}, "unknown core"),
            ({"core": "trisc0", "cycles": 10**7}, "delays.0.cycles"),
            ({"core": "trisc0", "instruction": "PACR", "cycles": 1}, "delays.0.instruction"),
            ({"thread": "math", "kernel": "first", "cycles": 1}, "delays.0.kernel"),
        ):
            with self.subTest(delay):
                self.assertEqual(self.tilesim("run", ADD, "--set", f"delays={json.dumps([delay])}"), 2)
                self.assertIn(cause, self.text)
