"""Times the same jobs through the Python package and through the command: scripts/benchmark --python"""

import json
import subprocess
import sys
import tempfile
import timeit
from functools import partial
from pathlib import Path

import numpy as np
import tilesim
from jobs import write_example


def main() -> None:
    print(f"{'add, best of 15':<16}{'command':>12}{'Python':>12}{'ratio':>8}{'simulation alone':>20}")
    for tiles in (4, 16384):
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            file = write_example("add", tiles, "blackhole", folder, np.random.default_rng())
            job = json.loads(file.read_text())
            for buffer in job["buffers"].values():
                if "input" in buffer:
                    buffer["input"] = np.load(folder / buffer["input"])
            command = [sys.argv[1], "run", file, "--out", folder / "out"]
            calls = [partial(subprocess.run, command, check=True, capture_output=True), partial(tilesim.run, job)]
            by_command, by_python = np.min([[timeit.timeit(call, number=1) for call in calls] for _ in range(15)], 0)
            alone = min(tilesim.run(job).report["simulation_seconds"] for _ in range(5))
            times = f"{by_command * 1e3:>9.1f} ms{by_python * 1e3:>9.1f} ms{by_python / by_command:>8.2f}"
            print(f"{tiles:>6} tiles    {times}{alone * 1e3:>17.1f} ms")


if __name__ == "__main__":
    main()
