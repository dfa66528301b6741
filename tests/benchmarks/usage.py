"""What one whole command costs."""

import resource
import subprocess
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from jobs import RunError


@dataclass
class Usage:
    seconds: float
    processor_seconds: float
    peak_megabytes: float


def processor_seconds_of_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def run_command(command: Sequence[str | Path], folder: Path, expected_status: int = 0) -> Usage:
    # A child of this process would report our own peak memory, so GNU time stands between.
    memory = folder / "peak.memory"
    started, used = time.perf_counter(), processor_seconds_of_children()
    result = subprocess.run(["time", "-q", "-f", "%M", "-o", memory, *command], capture_output=True, text=True)
    seconds = time.perf_counter() - started
    if result.returncode != expected_status:
        raise RunError(folder, result)
    return Usage(seconds, processor_seconds_of_children() - used, int(memory.read_text()) * 1024 / 1e6)
