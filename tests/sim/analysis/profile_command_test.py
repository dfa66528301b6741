"""`tilesim profile`, as users run it."""

import csv
import json
import os
import resource
import subprocess
import tempfile
import unittest
from pathlib import Path

HERE = Path(__file__).resolve().parent
EXAMPLES = HERE.parents[2] / "examples"
MIX = HERE / "kernels" / "mix.json"

# A change that slows one part of the tile.
SLOWER = {
    "unpackers": "timing.unpack_bytes_per_cycle=64",
    "packer": "timing.pack_bytes_per_cycle=64",
    "trisc2": 'timing={"divide_longest": 50, "divide_four_bits": 6}',
    "noc_reads": "timing.dram_read_latency=500",
}


class ProfileCommand(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.out = self.folder / "out"

    def tilesim(self, command, job, *settings, options=(), status=0):
        words = [os.environ["TILESIM"], command, job, "--out", self.out, *options]
        words += [word for setting in settings for word in ("--set", setting)]
        result = subprocess.run(words, capture_output=True, text=True)
        self.assertEqual(result.returncode, status, result.stdout + result.stderr)
        self.text = result.stdout + result.stderr

    def read(self, name):
        return json.loads((self.out / name).read_text())

    def profile(self, job, *settings, **keywords):
        self.tilesim("profile", job, *settings, **keywords)
        return self.read("profile.json")["kernels"]

    def log(self):
        with open(self.out / "profile_log_device.csv", newline="") as file:
            self.assertRegex(file.readline(), r"^ARCH: blackhole, CHIP_FREQ\[MHz\]: 1350")
            return list(csv.DictReader(file, skipinitialspace=True))

    def test_the_bottleneck_is_what_matters_when_it_is_slowed(self):
        jobs = {
            "matrix": ["compute.runtime_args=[64,16,0,1,0]"],
            "vector": ["compute.runtime_args=[64,1,2,1,0]"],
            "unpackers": ["compute.runtime_args=[64,32,0,1,0]", "compute.defines.COPY=1", "buffers.*.format=Float32"],
            "packer": ["compute.runtime_args=[64,1,0,32,0]"],
            "trisc2": ["compute.runtime_args=[64,1,0,1,40]"],
            "noc_reads": [],
        }
        for bottleneck, settings in jobs.items():
            (profile,) = self.profile(MIX, *settings)
            self.assertEqual(profile["bottleneck"], bottleneck, self.text)
            cycles = self.read("report.json")["cycles"]
            for part, change in SLOWER.items():
                with self.subTest(bottleneck=bottleneck, slowed=part):
                    self.tilesim("run", MIX, *settings, change)
                    growth = self.read("report.json")["cycles"] / cycles
                    self.assertTrue(growth > 1.25 if part == bottleneck else growth < 1.08, growth)

    def test_the_critical_path_predicts_the_gain_of_less_work(self):
        for part, more, less in (("matrix", "16,0", "8,0"), ("vector", "1,2", "1,1")):
            (before,) = self.profile(MIX, f"compute.runtime_args=[64,{more},1,0]")
            (after,) = self.profile(MIX, f"compute.runtime_args=[64,{less},1,0]")
            self.assertAlmostEqual(
                (before["cycles"] - after["cycles"]) / before["critical_path"][part], 0.5, delta=0.04
            )

    def test_a_delay_goes_to_its_own_part_where_the_threads_take_turns(self):
        settings = ["compute.runtime_args=[64,4,0,8,0]", "compute.dst_full_sync_en=true"]
        (before,) = self.profile(MIX, *settings)
        for part, change in (("packer", "pack_write_latency=200"), ("scalar", "scalar_memory_cycles=400")):
            with self.subTest(part):
                (after,) = self.profile(MIX, *settings, f"timing.{change}")
                added = after["cycles"] - before["cycles"]
                self.assertGreater(added, 2000)
                self.assertGreater(after["critical_path"][part] - before["critical_path"].get(part, 0), 0.9 * added)

    def test_counts_calls_in_loops_and_unrolled(self):
        (profile,) = self.profile(MIX, "compute.source=calls.cpp", "buffers.b=null")
        counts = {(call["name"], call["core"]): call["calls"] for call in profile["calls"]}
        expected = {("copy_tile", "trisc0"): 192, ("copy_tile", "trisc1"): 192, ("copy_tile_init", "trisc1"): 1}
        expected |= {(name, "trisc0"): 64 for name in ("cb_wait_front", "cb_pop_front")}
        expected |= {(name, "trisc1"): 64 for name in ("tile_regs_acquire", "tile_regs_commit")}
        expected |= {(name, "trisc2"): 64 for name in ("cb_reserve_back", "pack_tile", "cb_push_back")}
        self.assertEqual({key: counts.get(key) for key in expected}, expected)
        (line,) = (line for line in profile["lines"] if (line["line"], line["core"]) == (21, "trisc2"))
        self.assertEqual(line["units"]["packer"], profile["units"]["packer"])

    def test_charges_code_out_of_line_to_the_line_that_calls_it(self):
        (self.folder / "api.h").write_text(
            '__attribute__((noinline)) void inner() { asm volatile(".rept 50\\n .word 0x08000000\\n .endr"); }\n'
            "__attribute__((noinline)) void outer() { inner(); inner(); }\n"
        )
        (self.folder / "k.c").write_text(
            '#include "api.h"\n'
            '__attribute__((naked)) void _start() { asm("li sp, 0xffb00400; call main"); }\n'
            "int main() { for (volatile int i = 0; i < 5; ++i) {\n"
            "    outer();\n"
            "    inner(); }\n"
            "  for (volatile int i = 0; i < 50; ++i) {} *(volatile int*)0x4000 = 1; for (;;) {} }\n"
        )
        compiler = "riscv64-unknown-elf-gcc -march=rv32im -mabi=ilp32 -O2 -g -nostdlib -Wl,-n,-Ttext=0x10000"
        subprocess.run([*compiler.split(), "k.c", "-o", "k.elf"], cwd=self.folder, check=True, capture_output=True)
        job = {"elf": {"trisc1": {"file": "k.elf"}, "done": [{"address": "0x4000", "value": 1}]}, "buffers": {}}
        (self.folder / "job.json").write_text(json.dumps(job))
        (profile,) = self.profile(self.folder / "job.json")
        calls = {call["name"]: (call["calls"], call["on_thread"]["busy"]) for call in profile["calls"] if call["name"]}
        self.assertEqual(calls, {"outer": (5, 500), "inner": (5, 250)})
        lines = {line["line"]: line["on_thread"]["busy"] for line in profile["lines"]}
        self.assertEqual((lines[4], lines[5]), (500, 250))

    def test_changes_nothing_and_fits_a_screen(self):
        self.profile(MIX)
        self.assertLess(len(self.text.splitlines()), 45)
        self.assertRegex(self.text, "The bottleneck is reading from DRAM")
        profiled = self.read("report.json")
        self.tilesim("run", MIX)
        self.assertEqual(self.read("report.json")["cycles"], profiled["cycles"])
        self.assertEqual(self.read("report.json")["zones"], profiled["zones"])
        self.assertFalse((self.out / "profile.json").exists())

    def test_a_job_that_hangs_or_fails_has_a_profile(self):
        (profile,) = self.profile(MIX, "compute.runtime_args.0=65", status=1)
        self.assertFalse(profile["finished"])
        self.assertIn("did not finish", profile["sentence"])
        (profile,) = self.profile(EXAMPLES / "row-reduce" / "job.json", status=1)
        self.assertIn("reduce_tile", [call["name"] for call in profile["calls"]])

    def test_the_device_log_has_nested_zones_for_each_kernel(self):
        profiles = self.profile(EXAMPLES / "field-bugs" / "l1-acc-leak" / "right.json")
        self.assertEqual(profiles[1]["start"], profiles[0]["cycles"])
        markers = {}
        for row in self.log():
            self.assertEqual(len(row), 15)
            markers.setdefault((row["run host ID"], row["RISC processor type"]), []).append(row)
        self.assertEqual(len(markers), 10)
        for (_, processor), rows in markers.items():
            core = processor.split("_")[0]
            self.assertEqual(
                [f"{row['zone name']} {row['type']}" for row in rows],
                [f"{core}-{x}" for x in ("FW ZONE_START", "KERNEL ZONE_START", "KERNEL ZONE_END", "FW ZONE_END")],
            )
        times = [int(row["time[cycles since reset]"]) for n in "012" for row in markers["2", f"TRISC_{n}"][1:3]]
        self.assertEqual(max(times) - min(times), self.read("report.json")["kernels"][1]["cycles"])

    def test_wormholes_reader_is_followed_in_its_instruction_ram(self):
        job = EXAMPLES / "add" / "job.json"
        (profile,) = self.profile(job, "chip=wormhole")
        self.assertGreater(profile["cores"]["ncrisc"]["busy"], 0)
        self.assertIn("add_tiles", [call["name"] for call in profile["calls"]])
        self.assertLess(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss, 1 << 20, "KiB")
        self.assertEqual(self.read("report.json")["chip"], "wormhole")
        log = (self.out / "profile_log_device.csv").read_text()
        self.assertRegex(log, r"^ARCH: wormhole_b0, CHIP_FREQ\[MHz\]: 1000")

    def test_refuses_bad_options(self):
        self.tilesim("profile", MIX, options=["--top", "many"], status=2)
        self.assertIn("--top: expected a number", self.text)
