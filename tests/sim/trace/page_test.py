"""trace.html in a real browser. The JSON trace of the same run says what it should show."""

import json
import random
import re
import shutil

from browser import Browser
from readers import FIXED, FOUNDING_JOB, ROOT, JobRuns, read_events
from selenium.webdriver import ActionChains
from selenium.webdriver.common.keys import Keys

MARKUP = "</script><img src=x onerror=document.title=1>"
MARKUP_IN_PATHS = MARKUP.replace("/", "")


class Page(JobRuns):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.browser = Browser()
        cls.addClassCleanup(cls.browser.quit)
        cls.founding = cls.run_job("--trace", "html,json")
        cls.events = read_events(cls.founding / "trace.jsonl")
        cls.errors = [event for event in cls.events if event.get("rule") == "TEN-4245"]

    def setUp(self):
        self.browser.open(self.founding / "trace.html")

    def tearDown(self):
        self.assertEqual(self.browser.get_log("browser"), [])

    def open_job(self, *arguments, **options):
        folder = self.run_job("--trace", "html,json", *arguments, **options)
        self.browser.open(folder / "trace.html")
        return read_events(folder / "trace.jsonl")

    def cycle(self):
        return int(self.browser.one("#cycle").get_attribute("value"))

    def last_cycle(self):
        return int(re.search(r"\u2013([\d,]+),", self.browser.one("#extent").text)[1].replace(",", ""))

    def go_to(self, cycle):
        self.browser.one("#cycle").send_keys(Keys.CONTROL, "a", Keys.NULL, str(cycle), Keys.ENTER, Keys.ESCAPE)

    def choose(self, selector, value):
        self.browser.one(f'{selector} [value="{value}"]').click()

    def cell(self, half, row, column):
        return self.browser.one(f"#{half} tr:nth-of-type({row + 2}) td:nth-of-type({column + 1})")

    def test_it_opens_on_the_first_error_and_asks_for_nothing(self):
        self.assertEqual(self.cycle(), self.errors[0]["cycle"])
        self.assertIn(self.errors[0]["message"], self.browser.one(".finding.chosen").text)
        self.assertIn(self.errors[0]["text"], self.browser.one(".instruction.chosen").text)
        self.assertIn("reduce_tile<PoolType::POOL", self.browser.one("#selected").text)
        self.assertRegex(self.browser.texts(".change")[0], r"^[1-9]\d* → 0$")
        log = [json.loads(entry["message"])["message"] for entry in self.browser.get_log("performance")]
        urls = {entry["params"]["request"]["url"] for entry in log if entry["method"] == "Network.requestWillBeSent"}
        self.assertEqual({url.rsplit("/")[-1] for url in urls if not url.startswith("data:")}, {"trace.html"})

    def test_the_maps_show_what_the_events_left(self):
        self.choose("#reading", "bits")
        self.choose("#width", "32")
        writes = [event for event in self.events if event["event"] in ("dst", "srcb")]
        for cycle in [event["cycle"] - early for event in random.Random(1).sample(writes, 3) for early in (0, 1)]:
            so_far = {(e["event"], e.get("bank"), e["row"]): e for e in writes if e["cycle"] <= cycle}

            def cells(file, bank, rows, key, so_far=so_far):
                found = [so_far.get((file, bank, row)) for row in rows]
                return [c for e in found for c in (e.get(key, "0000," * 16).split(",")[:16] if e else "·" * 16)]

            self.go_to(cycle)
            self.browser.press("21")
            high_rows = [16 * (row // 8) + row % 8 for row in range(16)]
            self.assertEqual(self.browser.texts("#high td"), cells("dst", None, high_rows, "cells"))
            self.assertEqual(self.browser.texts("#low td"), cells("dst", None, [r + 8 for r in high_rows], "cells"))
            self.browser.press("3]]]]]")
            for half in ("high", "low"):
                self.assertEqual(self.browser.texts(f"#{half} td"), cells("srcb", 1, range(16, 32), half))

    def test_a_lost_value_leads_back_to_its_input(self):
        self.go_to(self.errors[1]["cycle"])
        self.cell("high", 5, 0).click()
        self.assertEqual(self.browser.texts(".change")[0], "5 → 0")
        self.assertIn("MOVB2D", self.browser.texts(".write")[0])
        self.assertIn("Tf32", self.browser.texts(".write")[0])
        self.browser.follow("] = 5")
        self.assertRegex(self.browser.texts("#history b")[0], r"^SrcB[01]\[21,0\] = 5$")
        self.browser.press(Keys.BACKSPACE)
        self.assertEqual(self.browser.texts("#history b")[0], "Dst[5,0] high = 0")

    def test_history_passes_through_l1_and_the_packer(self):
        events = self.open_job(*FIXED, status=0)
        self.go_to(next(e for e in reversed(events) if e["event"] == "srcb" and e["row"] == 5)["cycle"])
        self.browser.press("3")
        self.browser.one("#blocks :nth-child(1)").click()
        if self.cell("high", 5, 0).text != "5":
            self.browser.one("#blocks :nth-child(5)").click()
        self.cell("high", 5, 0).click()
        self.browser.follow(f"reduced+{4 * 16 * 5}")
        self.assertIn("PACR", self.browser.texts(".write")[0])
        self.browser.follow("Dst[5,0] high = 5")

    def test_keys_step_through_instructions_cycles_and_findings(self):
        issued = [event for event in self.events if event["event"] == "instruction"]
        place = next(
            i for i, e in enumerate(issued) if (e["thread"], e["serial"]) == ("math", self.errors[0]["serial"])
        )
        for keys, moved in (("jjj", 3), (Keys.UP, 2)):
            self.browser.press(keys)
            self.assertEqual(self.browser.one("#selected b").text, issued[place + moved]["text"])
        self.browser.press(Keys.RIGHT)
        self.assertEqual(self.cycle(), issued[place + 2]["cycle"] + 1)
        found = [event["cycle"] for event in self.events if event["event"] == "finding"]
        for keys, cycle in ((Keys.HOME + "nn", found[1]), ("p", found[0]), (Keys.END, self.last_cycle())):
            self.browser.press(keys)
            self.assertEqual(self.cycle(), cycle)

    def test_search_keeps_the_matching_instructions(self):
        matches = [e for e in self.events if e["event"] == "instruction" and e["text"].startswith("MOVB2D")]
        matches = [e for e in matches if e["api_call"] == "reduce_tile"]
        self.browser.press(Keys.HOME + "/movb2d REDUCE_TILE" + Keys.ENTER)
        self.assertEqual((self.browser.one("#matches").text, self.cycle()), (str(len(matches)), matches[0]["cycle"]))

    def test_the_timeline_zooms_and_takes_clicks(self):
        canvas = self.browser.one("#timeline")

        def cycle_at(offset):
            ActionChains(self.browser).move_to_element_with_offset(canvas, offset, 0).click().perform()
            return self.cycle()

        self.browser.press("0")
        whole = -cycle_at(-200) + cycle_at(200)
        self.assertAlmostEqual(whole / self.last_cycle(), 400 / (canvas.size["width"] - 118), delta=0.01)
        self.browser.press("++")
        self.assertAlmostEqual(-cycle_at(-200) + cycle_at(200), whole / 4, delta=3)

    def test_vector_registers_show_their_lanes(self):
        events = self.open_job(job=ROOT / "examples/exp/job.json", status=0)
        lanes = [e for e in events if e["event"] == "lreg" and e["index"] == 0][-1]["lanes"].split(",")
        self.choose("#reading", "bits")
        self.browser.press(Keys.ESCAPE + Keys.END + "4")
        halves = zip(self.browser.texts("#high td"), self.browser.texts("#low td"), strict=True)
        self.assertEqual([high + low for high, low in halves][:32], lanes)

    def test_options_narrow_the_page(self):
        first = self.errors[1]["cycle"]
        events = self.open_job("--trace-cycles", f"{first}:", "--trace-units", "math", "--watch", "dst:5")
        self.assertEqual(self.browser.one("#matches").text, str(sum(e["event"] == "instruction" for e in events)))
        self.assertEqual([self.cell("high", row, 0).text for row in (4, 5)], ["·", "0"])
        self.cell("high", 5, 0).click()
        self.assertIn("before the trace", self.browser.texts(".write")[1])
        self.open_job("--trace-cycles", "9000000:")
        self.assertEqual(self.browser.one("#matches").text, "0")

    def test_a_hang_opens_at_its_end(self):
        self.open_job("--set", "compute.runtime_args=[5]", job=ROOT / "examples/copy/job.json")
        self.assertEqual(self.browser.one("#status").text, "hang")
        self.assertIn("kernel.cpp:13", self.browser.one("#findings").text)

    def test_markup_in_names_stays_text(self):
        folder = shutil.copytree(FOUNDING_JOB.parent, self.scratch / MARKUP_IN_PATHS)
        source = (folder / "kernel.cpp").read_text().replace("0, 0, 0);", f"0, 0, 0);  // {MARKUP}")
        (folder / f"{MARKUP_IN_PATHS}.cpp").write_text(
            source.replace("main() {", f'main() {{ DeviceZoneScopedN("{MARKUP}");')
        )
        kernel = json.loads(FOUNDING_JOB.read_text())
        del kernel["chip"]
        kernel["compute"]["source"] = f"{MARKUP_IN_PATHS}.cpp"
        (folder / "job.json").write_text(json.dumps({"kernels": [kernel | {"name": MARKUP}]}))
        self.open_job(job=folder / "job.json")
        self.assertEqual(self.browser.title, f"{MARKUP_IN_PATHS}/job.json")
        self.assertIn(f"{MARKUP_IN_PATHS}.cpp:24 in {MARKUP}", self.browser.one("#findings").text)
        self.assertIn(f"// {MARKUP}", self.browser.one("#selected").text)
        # A job cannot give a buffer such a name, but the page does not rely on that.
        self.browser.execute_script("for (const each of trace.kernels[0].buffers) each.name = arguments[0]", MARKUP)
        self.browser.press("2")
        self.cell("high", 0, 0).click()
        self.assertIn(f"{MARKUP}+", self.browser.one("#history").text)
        self.assertEqual(self.browser.texts("img"), [])

    def test_both_schemes_have_contrast(self):
        script = "const s = getComputedStyle(document.body); return [s.color, s.backgroundColor]"
        for scheme, sign in (("dark", 1), ("light", -1)):
            self.browser.set_scheme(scheme)
            text, page = (int(colour.split(",")[1]) for colour in self.browser.execute_script(script))
            self.assertGreater(sign * (text - page), 180)
