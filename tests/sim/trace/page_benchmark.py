"""Times a page's loading and its answers to keys and clicks in Chromium: page_benchmark.py trace.html"""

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


def main(page: Path) -> None:
    """Gives the processor time of the page's thread, which a busy machine hardly changes."""
    with Browser() as browser:

        def milliseconds() -> float:
            metrics = browser.execute_cdp_cmd("Performance.getMetrics", {})["metrics"]
            return 1000 * next(metric["value"] for metric in metrics if metric["name"] == "ThreadTime")

        def timed(action: str) -> float:
            started = milliseconds()
            browser.execute_async_script(f"{action}; {UNTIL_DRAWN}")
            return milliseconds() - started

        browser.execute_cdp_cmd("Performance.enable", {})
        browser.open(page)
        loading = milliseconds()
        print(f"{browser.one('#extent').text}, {page.stat().st_size / 1e6:.0f} MB: opens in {loading:.0f} ms")
        for name, action in ACTIONS.items():
            times = sorted(timed(action) for _ in range(7))
            print(f"{name}: median {times[len(times) // 2]:.0f} ms, worst {times[-1]:.0f} ms")


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
