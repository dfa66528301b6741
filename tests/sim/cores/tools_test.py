"""Traces, diff, profile, why and races on several cores."""

import csv
import json

import jsonschema
from cores import ROOT, CoresTest, copying, whole_numbers

CHAIN = {"0,0": (0, "1,0"), "1,0": (1, "2,0"), "2,0": (1, None)}  # the first core's tile replaces the others'


class Traces(CoresTest):
    def test_perfetto_shows_every_core_and_the_chosen_ones_in_full(self):
        self.run_relay(3, CHAIN, "--trace", "perfetto", "--trace-cores", "1,0")
        events = self.read("perfetto.json")["traceEvents"]
        names = {each["pid"]: each["args"]["name"] for each in events if each["name"] == "process_name"}
        self.assertEqual(sorted(names.values()), ["Tensix (1,2)", "Tensix (2,2)", "Tensix (3,2)"])
        self.assertEqual({names[each["pid"]] for each in events if each.get("cat") == "instruction"}, {"Tensix (2,2)"})
        written = dict.fromkeys(names.values(), 0)
        for each in events:
            if each.get("cat") == "overview" and each["name"] == "noc_write":
                written[names[each["pid"]]] += each["args"]["bytes"]
        self.assertEqual(written, {"Tensix (1,2)": 4100, "Tensix (2,2)": 4100, "Tensix (3,2)": 2048})

    def test_chosen_cores_have_files_of_their_own_and_tracing_changes_no_cycle(self):
        self.run_relay(3, CHAIN)
        cycles = self.read("report.json")["cycles"]
        self.run_relay(3, CHAIN, "--trace", "vcd,json,html", "--trace-cores", "2-2:3-2")
        self.assertEqual(self.read("report.json")["cycles"], cycles)
        own = {f"trace.{core}.{kind}" for core in ("2-2", "3-2") for kind in ("vcd", "gtkw", "jsonl", "html")}
        self.assertEqual({path.name for path in self.out.glob("trace*")}, {"trace.html", *own})
        self.assertIn('<a href="trace.3-2.html">', (self.out / "trace.html").read_text())
        self.assertIn("trace.2-2.vcd", (self.out / "trace.2-2.gtkw").read_text())

        events = map(json.loads, (self.out / "trace.3-2.jsonl").read_text().splitlines())
        arrivals = [each for each in events if each["event"] == "noc_arrival"]
        self.assertEqual([(each["x"], each["bytes"]) for each in arrivals], [(2, 2048), (2, 4)])
        jsonschema.validate(arrivals[0], json.loads((ROOT / "traces/trace.schema.json").read_text()))

        self.run_relay(3, CHAIN, "--trace", "json")
        self.assertEqual([path.name for path in self.out.glob("trace*")], ["trace.1-2.jsonl"])

    def test_diff_names_the_cores_that_differ(self):
        options = ("--trace", "json", "--trace-cores", "all", "--out")
        self.run_relay(3, CHAIN, *options, "a")
        self.run_relay(3, {**CHAIN, "1,0": (1, None), "2,0": (0, None)}, *options, "b")
        self.assertIn("on the 3 cores", self.tilesim(0, "diff", "a", "a"))
        self.assertRegex(self.tilesim(1, "diff", "a", "b"), "the first is shown: 3-2$")


class Analyses(CoresTest):
    def test_the_profile_has_each_core_and_the_dram_that_they_use(self):
        x = whole_numbers(9)
        text = self.run_job({"cores": 4, **copying(shape=x.shape)}, verb="profile", x=x)
        launch = self.read("profile.json")["kernels"][0]
        self.assertEqual([each["bytes_read"] for each in launch["by_core"]], [6144, 4096, 4096, 4096])
        self.assertEqual(launch["on"], max(launch["by_core"], key=lambda each: each["cycles"])["on"])
        self.assertEqual(sum(each["bytes"] for each in launch["dram"]), 2 * 9 * 2048)
        self.assertIn(f"The slowest core is {launch['on']}", text)
        rows = list(csv.reader((self.out / "profile_log_device.csv").read_text().splitlines()[2:]))
        self.assertEqual({(row[1], row[2]) for row in rows}, {(str(x), "2") for x in range(1, 5)})

    def test_the_profile_sees_when_one_channel_is_the_limit(self):
        job = {"cores": 16, **copying(shape=[32 * 16 * 32, 32])}
        text = self.run_job(job, "--set", "buffers.a.split=none", verb="profile", x=whole_numbers(32))
        self.assertIn("Bandwidth is the limit: the busiest part, DRAM channel 0", text)

    def test_the_profile_tells_a_wait_for_another_core_from_work(self):
        delay = {"core": "trisc0", "on": "0,0", "occurrence": 20, "cycles": 5000}
        self.run_relay(3, CHAIN, "--set", f"delays={json.dumps(delay)}", verb="profile")
        by_core = self.read("profile.json")["kernels"][0]["by_core"]
        self.assertEqual([each["bottleneck"] == "other_tiles" for each in by_core], [False, True, True])

    def test_why_follows_a_value_through_other_cores_l1(self):
        why = json.loads(self.run_relay(3, CHAIN, "out[69,3]", "--json", verb="why"))
        self.assertEqual(why["inputs"], ["a[5,3]"])
        self.assertEqual({step["on"] for step in why["steps"]}, {"1-2", "2-2", "3-2"})
        arrivals = [step for step in why["steps"] if step["name"] == "NoC arrival"]
        self.assertEqual([step["source"].split(":")[0] for step in arrivals], ["relay.cpp"] * 2)

    def test_why_follows_a_value_through_dram_to_an_earlier_kernels_core(self):
        x = whole_numbers(6)
        first = {"cores": 2, **copying(shape=x.shape, output="middle")}
        second = {"cores": "0,1:2,1", **copying(shape=x.shape, source="@middle")}
        text = self.run_job({"kernels": [first, second]}, "out[100,7]", verb="why", x=x)
        self.assertRegex(text, r"on core 2-3: .* on core 2-2: .* from a\[100,7\]")

    def test_races_finds_the_delay_of_one_core_that_changes_anothers_result(self):
        """The second core does not wait for the tile that the first writes over its own."""
        text = self.run_relay(2, {"0,0": (0, "1,0"), "1,0": (0, None)}, "--runs", "300", verb="races", code=1)
        self.assertRegex(text, "on core [12]-2 .* the output out changes")
        command = self.read("races.json")["sweep"]["smallest"]["command"]
        plain = (self.out / "out.npy").read_bytes()
        self.tilesim(0, *command[1:])
        self.assertNotEqual((self.out / "out.npy").read_bytes(), plain)
