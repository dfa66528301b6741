"""Measures tilesim's speed, beside a peer for each chip if given. docs/performance.md describes the method."""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from interfaces import NARROW, Column, columns_for, refusal_in, simd_in_use
from jobs import ROOT, RunError, timed_run, write_example
from small_job import print_small_job
from table import Result, print_rates, print_ratios
from trace_costs import print_trace_costs
from workloads import BLOCK, TRANSFORMER, WORKLOADS, Work

CHIPS = ("blackhole", "wormhole")
TILES = 9216
TRACED_TILES = 3072

Peers = dict[str, Path | None]
Results = dict[str, dict[Work, Result]]  # by chip


def chip_of(peer: Path, tilesim: Path, folder: Path) -> str:
    """A peer refuses a job for the chip that it is not."""
    refusals = ""
    for chip in CHIPS:
        try:
            job = write_example("copy", 1, chip, folder, np.random.default_rng())
            timed_run(tilesim, job, folder / "probe", ["--peer", str(peer)])
            return chip
        except RunError as error:
            refusals += f"\n{chip}: {error.reason}"
    sys.exit(f"{peer} runs a copy on neither chip{refusals}")


def choose_chips(options: argparse.Namespace, folder: Path) -> Peers:
    peers: Peers = {}
    for peer in options.peer:
        chip = chip_of(peer.resolve(), options.tilesim, folder)
        if chip in peers:
            sys.exit(f"{peers[chip]} and {peer} both simulate {chip}; give one peer for each chip")
        peers[chip] = peer.resolve()
    chosen = options.chip or peers or CHIPS[:1]
    if options.chip and (unused := peers.keys() - options.chip):
        sys.exit(f"a peer simulates {unused.pop()}, which --chip leaves out")
    return {chip: peers.get(chip) for chip in CHIPS if chip in chosen}


def run_each_way(job: Path, columns: list[Column], result: Result, is_reversed: bool) -> None:
    """Adds one run of each way to the result, and compares them."""
    ways = list(dict.fromkeys(way for column in columns for way in (column.ours, column.peer) if way))
    outcomes = []
    for way in ways[:: -1 if is_reversed else 1]:
        if way.is_peer and result.refusal is not None:
            continue
        try:
            outcomes.append(way.run(job))
        except Exception as error:
            result.refusal = refusal_in(error)
            if not way.is_peer or result.refusal is None:
                raise
            continue
        for span, seconds in outcomes[-1].seconds.items():
            result.seconds[way, span].append(seconds)
    if any(outcome.output != outcomes[0].output for outcome in outcomes):
        result.difference = "outputs"
    elif len({outcome.cycles for outcome in outcomes} - {None}) > 1:
        result.difference = "cycles"


def measure(options: argparse.Namespace, columns: dict[str, list[Column]], folder: Path) -> Results:
    """Takes turns between rows and simulators, so that a busy spell of the machine does not fall on one alone."""
    results = {chip: {work: Result(work.amount(options.tiles, chip)) for work in options.rows} for chip in columns}
    pairs = [(work, chip) for work in options.rows for chip in columns]
    random = np.random.default_rng(options.seed)
    print("filling the compile cache", file=sys.stderr)
    for work, chip in pairs:
        timed_run(options.tilesim, work.write_job(BLOCK, chip, folder, random), folder / "warm-up", [])

    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {max(cores)})  # the simulators inherit this one host core
    for index in range(options.rounds):
        print(f"round {index + 1} of {options.rounds}", file=sys.stderr)
        for work, chip in pairs:
            job = work.write_job(options.tiles, chip, folder, random)
            run_each_way(job, columns[chip], results[chip][work], is_reversed=index % 2 == 1)
    os.sched_setaffinity(0, cores)
    return results


def time_transformer(chip: str, peer: Path, columns: list[Column], options: argparse.Namespace) -> dict[str, float]:
    """Seconds by the title of a column, and the peer's."""
    print(f"the {TRANSFORMER.title} on {chip}", file=sys.stderr)
    titles = ["Peer", columns[0].title]
    command = [ROOT / "scripts/benchmark", "--ttnn", "--case", TRANSFORMER.case, "--chip", chip, "--peer", peer]
    if columns[-1].title == NARROW:
        titles.append(NARROW)
        command += ["--simd", "avx2"]
    command += ["--rounds", str(options.rounds), "--seed", str(options.seed)]
    timed = subprocess.run(command, stdout=subprocess.PIPE, text=True)
    if timed.returncode != 0:
        sys.exit(f"the {TRANSFORMER.title} failed on {chip}")
    return dict(zip(titles, map(float, timed.stdout.splitlines()[-1].split()), strict=True))


def positive(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="scripts/benchmark", description=__doc__)
    add = parser.add_argument
    add("--tilesim", type=Path, required=True, help=argparse.SUPPRESS)
    add("--peer", type=Path, action="append", default=[], metavar="LIB.so", help="a libttsim; once for each chip")
    add("--chip", choices=CHIPS, action="append", help="may be repeated; the peers' by default, or else blackhole")
    add("--only", default="", metavar="TEXT", help="run the rows whose names contain this")
    add("--tiles", type=positive, help=f"tiles in each run ({TILES}, or {TRACED_TILES} with --traces)")
    add("--rounds", type=positive, default=3, help="runs of each row (%(default)s)")
    add("--seed", type=int, default=time.time_ns() % 10**9, help="for the data; new by default")
    add("--traces", action="store_true", help="measure what each trace format costs instead")
    options = parser.parse_args()
    options.tiles = options.tiles or (TRACED_TILES if options.traces else TILES)
    if options.tiles % BLOCK and not options.traces:
        parser.error(f"--tiles must be a multiple of {BLOCK}")
    options.rows = [work for work in WORKLOADS if options.only.lower() in work.title.lower()]
    options.has_transformer = options.peer and options.only.lower() in TRANSFORMER.title.lower()
    if not options.rows and not options.has_transformer:
        parser.error(f"--only matches none of: {'; '.join(work.title for work in (*WORKLOADS, TRANSFORMER))}")
    return options


def benchmark(options: argparse.Namespace, folder: Path) -> None:
    simd = simd_in_use(options.tilesim)
    peers = choose_chips(options, folder)
    if options.traces:
        for chip in peers:
            print_trace_costs(options, chip, folder)
        return
    columns = {chip: columns_for(options.tilesim, chip, peer) for chip, peer in peers.items()}
    results = measure(options, columns, folder)
    print(f"{options.tiles:,} tiles, best of {options.rounds} rounds, seed {options.seed}, Highway target {simd}.")
    print("Rates are thousands of tiles, or of words, a second.")
    if options.peer:
        print("Ratios are rounded down. Without AVX-512, a ratio is short if it is under half its goal.")
    for chip, peer in peers.items():
        has_transformer = peer and options.has_transformer
        transformer = time_transformer(chip, peer, columns[chip], options) if has_transformer else {}
        print(f"\n### {chip.title()}\n")
        print_ratios(results[chip], columns[chip], transformer) if peer else print_rates(results[chip], columns[chip])
        sys.stdout.flush()
    print_small_job(options.tilesim, options.rounds, folder)
    if any(result.difference for by_work in results.values() for result in by_work.values()):
        sys.exit(f"the runs of a row differ; repeat this command with --seed {options.seed}")


def main() -> None:
    options = parse_options()
    with tempfile.TemporaryDirectory() as name:
        try:
            benchmark(options, Path(name))
        except RunError as error:
            sys.exit(str(error))


if __name__ == "__main__":
    main()
