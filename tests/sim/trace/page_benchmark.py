"""Times a page's loading and its answers to keys and clicks in Chromium, as JSON: page_benchmark.py trace.html"""

import json
import re
import statistics
import sys
from pathlib import Path

from browser import Browser

KEY = "document.body.dispatchEvent(new KeyboardEvent('keydown', {key: '%s', bubbles: true}))"
ACTIONS = {
    "show the whole trace": KEY % "0",
    "jump to a cycle": "goTo(Math.floor(Math.random() * trace.cycles))",
    "next instruction": KEY % "j",
    "history of a value": "document.querySelector('#high td').click()",
    "search": "byId('search').value = Math.random() < 0.5 ? 'set' : 'pack'; byId('search').oninput()",
    "zoom in": KEY % "+",
}
UNTIL_DRAWN = "requestAnimationFrame(() => setTimeout(arguments[0]))"


def peak_megabytes(process: str) -> float:
    """Of the largest among this process and those below it."""
    folder = Path("/proc") / process
    peak = re.search(r"VmHWM:\s*(\d+)", (folder / "status").read_text())
    children = [child for file in folder.glob("task/*/children") for child in file.read_text().split()]
    return max([int(peak[1]) * 1024 / 1e6 if peak else 0, *map(peak_megabytes, children)])


def main(page: Path) -> None:
    """Gives the processor time of the page's thread, which a busy machine hardly changes."""
    with Browser() as browser:

        def seconds() -> float:
            metrics = browser.execute_cdp_cmd("Performance.getMetrics", {})["metrics"]
            return next(metric["value"] for metric in metrics if metric["name"] == "ThreadTime")

        def timed(action: str) -> float:
            started = seconds()
            browser.execute_async_script(f"{action}; {UNTIL_DRAWN}")
            return seconds() - started

        browser.execute_cdp_cmd("Performance.enable", {})
        browser.open(page)
        opening = seconds()
        actions = {name: statistics.median(timed(action) for _ in range(7)) for name, action in ACTIONS.items()}
        memory = peak_megabytes(str(browser.service.process.pid))
        print(json.dumps({"opening": opening, "actions": actions, "peak_megabytes": memory}))


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
