"""Measures tiles a second on the example kernels, beside a peer. docs/performance.md describes the method."""

import argparse
import json
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import numpy as np

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"
TILE = 32
CHIPS = ("blackhole", "wormhole")
TRACE_FILES = {"vcd": "trace.vcd", "json": "trace.jsonl", "perfetto": "perfetto.json", "html": "trace.html"}


@dataclass
class Kernel:
    """An example's job, perhaps with its buffers in another format."""

    example: str
    format: str = "Float16_b"
    tiles_across: int = 1


BASIC = {name: Kernel(name) for name in ("copy", "add", "reduce", "matmul")}
KERNELS = BASIC | {
    "exp": Kernel("exp"),
    "tilize": Kernel("tilize", tiles_across=4),
    "untilize": Kernel("untilize", tiles_across=4),
    **{f"copy {name}": Kernel("copy", name) for name in ("Bfp8_b", "Bfp4_b", "Float16", "Int32")},
}


@dataclass
class Run:
    simulation_seconds: float
    command_seconds: float
    peak_megabytes: float
    cycles: int | None


def run_job(tilesim: Path, job: Path, out: Path, arguments: list[str], expected_status: int = 0) -> Run:
    # A child of this process would report our own peak memory, so GNU time stands between.
    memory = out.with_suffix(".memory")
    command = ["time", "-q", "-f", "%M", "-o", memory, tilesim, "run", job, "--out", out, *arguments]
    started = time.perf_counter()
    result = subprocess.run(command, capture_output=True, text=True)
    seconds = time.perf_counter() - started
    if result.returncode != expected_status:
        sys.exit(f"{job}: exit code {result.returncode}\n{result.stdout}{result.stderr}")
    report = json.loads((out / "report.json").read_text())
    return Run(report["simulation_seconds"], seconds, int(memory.read_text()) * 1024 / 1e6, report["cycles"])


def random_tensor(shape: list[int], data_format: str, random: np.random.Generator) -> np.ndarray:
    if data_format == "Int32":
        return random.integers(-(2**31), 2**31, shape, dtype=np.int32)
    values = random.standard_normal(shape, dtype=np.float32)
    return (values.view(np.uint32) & 0xFFFF0000).view(np.float32)


def write_job(kernel: Kernel, tiles: int, chip: str, folder: Path, random: np.random.Generator) -> Path:
    """The example's job, with `tiles` tiles of new data in each input."""
    example = EXAMPLES / kernel.example
    job = json.loads((example / "job.json").read_text()) | {"chip": chip}
    job["compute"] |= {"source": str(example / job["compute"]["source"]), "runtime_args": [tiles]}
    job["compute"]["fp32_dest_acc_en"] = kernel.format == "Int32"
    shape = [tiles // kernel.tiles_across * TILE, kernel.tiles_across * TILE]
    for name, buffer in job["buffers"].items():
        buffer["format"] = kernel.format
        if "input" in buffer:
            buffer["input"] = f"{name}.npy"
            np.save(folder / buffer["input"], random_tensor(shape, kernel.format, random))
        elif buffer.get("output"):
            buffer |= {"shape": shape, "expect": None, "rtol": None}
    (folder / "job.json").write_text(json.dumps(job))
    return folder / "job.json"


def measure(options: argparse.Namespace, folder: Path) -> dict[str, dict[str, list[Run]]]:
    """Takes turns between kernels and simulators, so that a busy spell of the machine does not fall on one alone."""
    simulators = {"tilesim": []} | ({"peer": ["--peer", str(options.peer.resolve())]} if options.peer else {})
    runs = {kernel: {name: [] for name in simulators} for kernel in KERNELS}
    random = np.random.default_rng(options.seed)
    for variant in KERNELS.values():
        run_job(
            options.tilesim,
            write_job(variant, variant.tiles_across, options.chip, folder, random),
            folder / "warm-up",
            [],
        )
    for index in range(options.rounds):
        print(f"round {index + 1} of {options.rounds}", file=sys.stderr)
        for kernel in KERNELS:
            job = write_job(KERNELS[kernel], options.tiles, options.chip, folder, random)
            for name in sorted(simulators, reverse=index % 2 == 1):
                runs[kernel][name].append(run_job(options.tilesim, job, folder / name, simulators[name]))
            if len({(folder / name / "out.npy").read_bytes() for name in simulators}) != 1:
                sys.exit(f"{kernel}: the outputs of tilesim and the peer differ; repeat it with --seed {options.seed}")
    return runs


def print_table(title: str, runs: dict[str, dict[str, list[Run]]], field: str, options: argparse.Namespace) -> None:
    print(f"\n{title:<36}{'tilesim':>12}" + (f"{'peer':>12}{'ratio':>9}" if options.peer else ""))
    ratios = []
    for kernel, by_simulator in runs.items():
        rates = [options.tiles / min(getattr(run, field) for run in each) for each in by_simulator.values()]
        ratios.append(rates[0] / rates[-1])
        cycles = by_simulator["tilesim"][0].cycles / options.tiles
        label = f"{kernel} ({cycles:.0f} cycles a tile)"
        ratio = f"{ratios[-1]:>8.2f}x" if options.peer else ""
        print(f"{label:<36}" + "".join(f"{rate:>12,.0f}" for rate in rates) + ratio)
    if options.peer:
        print(f"{'geometric mean of the first four':<60}{statistics.geometric_mean(ratios[: len(BASIC)]):>8.2f}x")


def print_founding_job(options: argparse.Namespace, folder: Path) -> None:
    job = EXAMPLES / "row-reduce/job.json"
    warm = [run_job(options.tilesim, job, folder / "founding", [], 1) for _ in range(options.rounds + 1)][1:]
    seconds = min(run.command_seconds for run in warm)
    megabytes = max(run.peak_megabytes for run in warm)
    print(f"\nexamples/row-reduce with a warm compile cache: {seconds:.3f} s, {megabytes:.0f} MB at the peak")


def print_trace_costs(options: argparse.Namespace, folder: Path) -> None:
    print(f"Whole command with a trace, against a plain run: {options.tiles} tiles, best of {options.rounds} rounds")
    print(f"{'':<8}" + "".join(f"{name:>20}" for name in TRACE_FILES))
    random = np.random.default_rng(options.seed)
    for name, kernel in BASIC.items():
        job = write_job(kernel, options.tiles, options.chip, folder, random)
        seconds: dict[str, list[float]] = {trace: [] for trace in ["plain", *TRACE_FILES]}
        for _ in range(options.rounds):
            for trace, times in seconds.items():
                shutil.rmtree(folder / trace, ignore_errors=True)
                arguments = [] if trace == "plain" else ["--trace", trace]
                times.append(run_job(options.tilesim, job, folder / trace, arguments).command_seconds)
        ratios = {trace: min(times) / min(seconds["plain"]) for trace, times in seconds.items()}
        sizes = {trace: (folder / trace / file).stat().st_size / 1e6 for trace, file in TRACE_FILES.items()}
        print(f"{name:<8}" + "".join(f"{ratios[trace]:>11.1f}x{size:>5.0f} MB" for trace, size in sizes.items()))


def chip_of_peer(options: argparse.Namespace, folder: Path) -> str:
    """A peer refuses a job for the chip that it is not."""
    refusals = ""
    for chip in CHIPS:
        job = ["run", EXAMPLES / "copy/job.json", "--set", f"chip={chip}", "--out", folder / "probe"]
        result = subprocess.run(
            [options.tilesim, *job, "--peer", options.peer.resolve()], capture_output=True, text=True
        )
        if result.returncode == 0:
            return chip
        refusals += f"\n{chip}: {result.stderr.strip()}"
    sys.exit(f"{options.peer} runs a copy on neither chip{refusals}")


def positive(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/benchmark", description=__doc__)
    parser.add_argument("--tilesim", type=Path, required=True, help=argparse.SUPPRESS)
    parser.add_argument("--peer", type=Path, metavar="LIB.so", help="a simulator with the libttsim interface")
    parser.add_argument("--chip", choices=CHIPS, help="the peer's by default, or else blackhole")
    parser.add_argument("--tiles", type=positive, default=4096, help="tiles in each run (%(default)s)")
    parser.add_argument("--rounds", type=positive, default=7, help="runs of each kernel (%(default)s)")
    parser.add_argument("--seed", type=int, default=time.time_ns() % 10**9, help="for the data; new by default")
    parser.add_argument("--traces", action="store_true", help="measure what each trace format costs instead")
    options = parser.parse_args()
    if any(options.tiles % kernel.tiles_across for kernel in KERNELS.values()):
        parser.error("--tiles must be a multiple of 4")

    with tempfile.TemporaryDirectory() as name:
        options.chip = options.chip or (chip_of_peer(options, Path(name)) if options.peer else CHIPS[0])
        if options.traces:
            print_trace_costs(options, Path(name))
            return
        runs = measure(options, Path(name))
        checked = ", outputs equal bit for bit" if options.peer else ""
        method = f"{options.tiles} tiles, best of {options.rounds} rounds, seed {options.seed}"
        print(f"Tiles a second on {options.chip}: {method}{checked}")
        print_table("Simulation alone", runs, "simulation_seconds", options)
        print_table("Whole command", runs, "command_seconds", options)
        print_founding_job(options, Path(name))


if __name__ == "__main__":
    main()
