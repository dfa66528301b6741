"""Traces of real runs, as `tilesim run` writes them."""

import json
import shutil

import jsonschema
from readers import FIXED, FOUNDING_JOB, ROOT, JobRuns, read_events, read_waves, validate, value_at

ALL = ["--trace", "vcd,json,perfetto,html"]
TRACE_FILES = ["perfetto.json", "trace.gtkw", "trace.html", "trace.jsonl", "trace.vcd"]


class Traces(JobRuns):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.full = cls.run_job(*ALL)
        cls.events = read_events(cls.full / "trace.jsonl")
        cls.waves = read_waves(cls.full / "trace.vcd")
        cls.errors = [event for event in cls.events if event.get("rule") == "TEN-4245"]

    def test_tracing_changes_neither_output_nor_cycles(self):
        jobs = [(FOUNDING_JOB, [], 1), (FOUNDING_JOB, FIXED, 0)]
        jobs += [(ROOT / "examples" / name / "job.json", [], 0) for name in ("copy", "add", "reduce", "matmul")]
        for job, settings, status in jobs:
            with self.subTest(job=job.parent.name, settings=settings):
                folders = [self.run_job(*settings, *trace, job=job, status=status) for trace in ([], ALL)]
                plain, traced = (json.loads((folder / "report.json").read_text()) for folder in folders)
                self.assertGreater(plain["cycles"], 0)
                self.assertEqual((plain["cycles"], plain["findings"]), (traced["cycles"], traced["findings"]))
                self.assertEqual(*((folder / "out.npy").read_bytes() for folder in folders))
                events = read_events(folders[1] / "trace.jsonl")
                validate(events)
                cycles = [event["cycle"] for event in events[1:]]
                self.assertTrue(cycles == sorted(cycles), "events are out of cycle order")

    def test_the_schema_refuses_damaged_events(self):
        row = next(event for event in self.events if event["event"] == "dst")
        for damaged in (row | {"cells": "2081"}, row | {"event": "dest"}, self.events[0] | {"version": 2}):
            self.assertRaises(jsonschema.ValidationError, validate, [damaged])
        del (anonymous := dict(row))["serial"]
        self.assertRaises(jsonschema.ValidationError, validate, [anonymous])

    def test_every_instruction_is_there_and_precedes_its_effects(self):
        issued = {"unpack": 0, "math": 0, "pack": 0}
        for event in self.events:
            if event["event"] == "instruction":
                self.assertEqual(event["serial"], issued[event["thread"]])
                issued[event["thread"]] += 1
            elif "serial" in event and event["event"] not in ("stall", "finding"):
                self.assertLess(event["serial"], issued[event["thread"]], event)
        self.assertGreater(min(issued.values()), 20)
        self.assertEqual([self.events[0]["event"], self.events[-1]["event"]], ["header", "end"])

    def test_the_waveform_and_the_lines_agree_on_each_instruction(self):
        for event in self.events:
            if event["event"] == "instruction":
                shown = [self.waves[f"{event['thread']}.{name}"] for name in ("instruction", "api_call", "stall")]
                expected = [event["text"], event["api_call"] or "-", "-"]
                self.assertEqual([value_at(wave, event["cycle"]) for wave in shown], expected, event)

    def test_the_waveform_shows_the_founding_bug(self):
        # Four rows a move, so the second faulty move is the one that hits row 5.
        cycle = self.errors[1]["cycle"]
        kernel = (FOUNDING_JOB.parent / "kernel.cpp").read_text().splitlines()
        line = next(number for number, text in enumerate(kernel, 1) if "reduce_tile<" in text)
        now = {name: value_at(wave, cycle) for name, wave in self.waves.items()}
        self.assertEqual(now["findings.error"], f"TEN-4245 at kernel.cpp:{line}")
        self.assertEqual(now["math.api_call"], "reduce_tile")
        self.assertRegex(now["math.instruction"], "^MOVB2D ")
        self.assertEqual((now["config.fp32_enabled"], now["debug.bit11"]), ("0", "1"))
        self.assertEqual((now["srcb1.owner"], now["srcb1.format"]), ("matrix", "Tf32"))
        self.assertEqual(value_at(self.waves["dst32.row5"], cycle - 1), "5" + ",0" * 15)
        self.assertEqual(value_at(self.waves["dst32.row5"], cycle + 8), "0" + ",0" * 15)

    def test_the_layout_names_real_signals_and_marks_the_error(self):
        lines = (self.full / "trace.gtkw").read_text().splitlines()
        names = {line.partition(" tensix.")[2].partition("[")[0] for line in lines if " tensix." in line}
        self.assertLessEqual(names, set(self.waves))
        self.assertLessEqual({"math.instruction", "dst32.row5", "findings.error"}, names)
        self.assertEqual(next(line for line in lines if line[0] == "*").split()[1], str(self.errors[0]["cycle"]))

    def test_a_copy_of_the_job_elsewhere_gives_the_same_bytes(self):
        copy = shutil.copytree(FOUNDING_JOB.parent, self.scratch / "another place" / FOUNDING_JOB.parent.name)
        again = self.run_job(*ALL, job=copy / "job.json")
        self.assertEqual(
            sorted(path.name for path in again.iterdir() if path.stem not in ("out", "report")), TRACE_FILES
        )
        for name in TRACE_FILES:
            self.assertTrue((again / name).read_bytes() == (self.full / name).read_bytes(), name)

    def test_a_range_starts_from_the_right_state(self):
        first, last = self.errors[0]["cycle"] - 3, self.errors[0]["cycle"] + 20
        out = self.run_job(*ALL, "--trace-cycles", f"{first}:{last}")
        events = read_events(out / "trace.jsonl")
        validate(events)
        inside = [event for event in self.events[1:-1] if first <= event["cycle"] <= last]
        self.assertEqual([event for event in events[1:-1] if "initial" not in event], inside)

        def dst_rows(lines):
            return {line["row"]: line["cells"] for line in lines if line["event"] == "dst"}

        restored = dst_rows(event for event in events if "initial" in event)
        self.assertEqual(restored, dst_rows(event for event in self.events[1:] if event["cycle"] < first))
        self.assertEqual(restored[5][:4], "2081")

        waves = read_waves(out / "trace.vcd")
        self.assertIn("dst32.row5", waves)
        for name, wave in waves.items():
            self.assertTrue(wave[0][0] == first and wave[-1][0] <= last, name)
            if not name.startswith("findings.") and not name.endswith((".api_call", ".source")):
                for cycle in range(first, last + 1):
                    self.assertEqual(value_at(wave, cycle), value_at(self.waves[name], cycle), (name, cycle))

    def test_a_range_after_the_end_is_empty(self):
        out = self.run_job(*ALL, "--trace-cycles", "1000000:")
        self.assertEqual([event["event"] for event in read_events(out / "trace.jsonl")], ["header", "end"])
        self.assertEqual(read_waves(out / "trace.vcd")["math.instruction"], [(1000000, "-")])

    def test_a_thread_can_be_chosen_and_findings_stay(self):
        out = self.run_job(*ALL, "--trace-units", "pack")
        wanted = [event for event in self.events if event.get("thread") == "pack" or event["event"] == "finding"]
        self.assertEqual(read_events(out / "trace.jsonl")[1:-1], wanted)
        waves = read_waves(out / "trace.vcd")
        self.assertEqual(
            {name.split(".")[0] for name in waves}, {"pack", "dst32", "sync", "config", "debug", "findings"}
        )
        self.assertEqual(waves["dst32.row5"], self.waves["dst32.row5"])

    def test_execution_units_and_the_noc_can_be_chosen(self):
        events = read_events(self.run_job("--trace", "json", "--trace-units", "matrix,noc") / "trace.jsonl")
        self.assertEqual({event["unit"] for event in events if event["event"] == "instruction"}, {"matrix"})
        kinds = {event["event"] for event in events}
        self.assertLessEqual({"dst", "noc_read", "noc_write"}, kinds)
        self.assertFalse(kinds & {"l1_packed", "gpr"})

    def test_rows_can_be_chosen_even_if_never_written(self):
        waves = read_waves(self.run_job("--trace", "vcd", "--watch", "dst:5,dst:500,srcb:21") / "trace.vcd")
        dst = {f"dst32.row{row}{half}" for row in (5, 500) for half in ("", "_high", "_low")}
        self.assertEqual({name for name in waves if ".row" in name}, dst | {"srcb0.row21", "srcb1.row21"})
        self.assertEqual(waves["dst32.row5"], self.waves["dst32.row5"])

    def test_a_run_that_is_cut_short_keeps_its_trace(self):
        limit = self.errors[0]["cycle"]
        events = read_events(self.run_job(*ALL, "--set", f"max_cycles={limit}") / "trace.jsonl")
        self.assertEqual(events[-1]["event"], "end")
        self.assertLess(100, len(events))
        self.assertLess(len(events), len(self.events))
