"""perfetto.json against the JSON trace of the same run."""

import json
from collections import defaultdict
from itertools import pairwise

from readers import ROOT, JobRuns, read_events

THREADS = ("unpack", "math", "pack")


class Perfetto(JobRuns):
    def trace(self, *arguments, **options):
        folder = self.run_job("--trace", "perfetto,json", *arguments, **options)
        self.events = read_events(folder / "trace.jsonl")
        self.entries = json.loads((folder / "perfetto.json").read_text())["traceEvents"]
        names = {e["tid"]: e["args"]["name"] for e in self.entries if e["name"] == "thread_name"}
        self.tracks = defaultdict(list)
        for entry in self.entries:
            if entry["ph"] in "Xi":
                self.tracks[names[entry["tid"]]].append(entry)

    def of(self, *kinds):
        return [event for event in self.events if event["event"] in kinds]

    def test_it_has_every_event_of_the_json_trace(self):
        self.trace()
        self.assertEqual([e["args"]["name"] for e in self.entries if e["name"] == "process_name"], ["Tensix (1,2)"])
        for thread in THREADS:
            own = [event for event in self.of("instruction", "stall") if event["thread"] == thread]
            expected = [
                (e["cycle"], after["cycle"] - e["cycle"], e["reason"]) if "reason" in e else (e["cycle"], 1, e["text"])
                for e, after in pairwise([*own, {"cycle": self.events[-1]["cycle"] + 1}])
            ]
            shown = [
                (e["ts"], e["dur"], e["name"] if e["cat"] == "stall" else e["args"]["text"])
                for e in self.tracks[f"{thread} thread"]
            ]
            self.assertEqual(shown, [span for span in expected if span[1] > 0 and span[2] != "no_instruction"])
        for track, kinds, key in (
            ("findings", ["finding"], "rule"),
            ("noc transfers", ["noc_read", "noc_write"], "event"),
        ):
            self.assertEqual(
                [(e["ts"], e["name"]) for e in self.tracks[track]], [(e["cycle"], e[key]) for e in self.of(*kinds)]
            )
        self.assertEqual(
            [(e["ts"], e["name"], e["args"]["count"]) for e in self.entries if e["ph"] == "C"],
            [(e["cycle"], f"semaphore{e['index']}", e["value"]) for e in self.of("semaphore")],
        )

    def test_calls_cover_their_instructions(self):
        self.trace()
        for event in self.of("instruction"):
            spans = self.tracks[f"{event['thread']} calls"]
            (call,) = (e for e in spans if e["ts"] <= event["cycle"] < e["ts"] + e["dur"])
            self.assertEqual(call["args"].get("api_call"), event["api_call"])

    def test_spans_of_a_track_never_overlap(self):
        for example in ("copy", "matmul", "exp"):
            self.trace(job=ROOT / "examples" / example / "job.json", status=0)
            self.assertLessEqual({"packer engine", "noc0 engine", "trisc1", "ncrisc", "trisc1 zones"}, set(self.tracks))
            for name, spans in self.tracks.items():
                for earlier, later in pairwise(spans):
                    self.assertLessEqual(earlier["ts"] + earlier.get("dur", 0), later["ts"], name)

    def test_options_narrow_it(self):
        self.trace()
        middle = self.of("finding")[0]["cycle"]
        self.trace("--trace-cycles", f"{middle}:{middle + 50}", "--trace-units", "math")
        self.assertLessEqual({"findings", "math thread", "matrix engine", "trisc1 zones"}, set(self.tracks))
        self.assertFalse([name for name in self.tracks if "pack" in name or "noc" in name or "brisc" in name])
        for entry in (entry for spans in self.tracks.values() for entry in spans):
            self.assertTrue(middle <= entry["ts"] < entry["ts"] + entry.get("dur", 1) <= middle + 51, entry)
