"""Measures tilesim's speed, beside a peer for each chip if given. docs/performance.md describes the method."""

import argparse
import os
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from jobs import EXAMPLES, RunError, run_job, write_example
from table import Result, print_table
from trace_costs import print_trace_costs
from workloads import BLOCK, WORKLOADS, Work

CHIPS = ("blackhole", "wormhole")
REFUSED = 3  # tilesim's exit code when a peer gives up

Peers = dict[str, Path | None]


def chip_of(peer: Path, tilesim: Path, folder: Path) -> str:
    """A peer refuses a job for the chip that it is not."""
    refusals = ""
    for chip in CHIPS:
        try:
            job = write_example("copy", 1, chip, folder, np.random.default_rng())
            run_job(tilesim, job, folder / "probe", ["--peer", str(peer)])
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


def run_both(tilesim: Path, peer: Path | None, job: Path, result: Result, peer_first: bool) -> None:
    """Adds a run on each simulator to the result, and compares their outputs."""
    folder = job.parent
    for name in ("peer", "ours") if peer_first else ("ours", "peer"):
        if name == "ours":
            result.ours.append(run_job(tilesim, job, folder / name, []))
        elif peer and result.refusal is None:
            try:
                result.peer.append(run_job(tilesim, job, folder / name, ["--peer", str(peer)]))
            except RunError as error:
                if error.status != REFUSED:
                    raise
                result.refusal = error.reason
    if peer and result.refusal is None:
        result.outputs_differ |= (folder / "ours/out.npy").read_bytes() != (folder / "peer/out.npy").read_bytes()


def measure(options: argparse.Namespace, peers: Peers, folder: Path) -> dict[Work, dict[str, Result]]:
    """Takes turns between rows and simulators, so that a busy spell of the machine does not fall on one alone."""
    results = {work: {chip: Result(work.amount(options.tiles, chip)) for chip in peers} for work in options.rows}
    pairs = [(work, chip) for work in results for chip in peers]
    random = np.random.default_rng(options.seed)
    print("filling the compile cache", file=sys.stderr)
    for work, chip in pairs:
        run_job(options.tilesim, work.write_job(BLOCK, chip, folder, random), folder / "warm-up", [])

    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})  # the simulators inherit this one host core
    for index in range(options.rounds):
        print(f"round {index + 1} of {options.rounds}", file=sys.stderr)
        for work, chip in pairs:
            job = work.write_job(options.tiles, chip, folder, random)
            run_both(options.tilesim, peers[chip], job, results[work][chip], peer_first=index % 2 == 1)
    return results


def print_founding_job(options: argparse.Namespace, folder: Path) -> None:
    job = EXAMPLES / "row-reduce/job.json"
    warm = [run_job(options.tilesim, job, folder / "founding", [], 1) for _ in range(options.rounds + 1)][1:]
    seconds = min(run.command_seconds for run in warm)
    megabytes = max(run.peak_megabytes for run in warm)
    print(f"\n`examples/row-reduce` with a warm compile cache: {seconds * 1e3:.0f} ms, {megabytes:.0f} MB at the peak.")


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
    add("--tiles", type=positive, default=3072, help="tiles in each run (%(default)s)")
    add("--rounds", type=positive, default=3, help="runs of each row (%(default)s)")
    add("--seed", type=int, default=time.time_ns() % 10**9, help="for the data; new by default")
    add("--traces", action="store_true", help="measure what each trace format costs instead")
    options = parser.parse_args()
    if options.tiles % BLOCK and not options.traces:
        parser.error(f"--tiles must be a multiple of {BLOCK}")
    options.rows = [work for work in WORKLOADS if options.only.lower() in work.title.lower()]
    if not options.rows:
        parser.error(f"--only matches none of: {'; '.join(work.title for work in WORKLOADS)}")
    return options


def benchmark(options: argparse.Namespace, folder: Path) -> None:
    peers = choose_chips(options, folder)
    if options.traces:
        for chip in peers:
            print_trace_costs(options, chip, folder)
        return
    results = measure(options, peers, folder)
    print(f"{options.tiles} tiles, best of {options.rounds} rounds, seed {options.seed}.", end=" ")
    print("Rates are thousands of tiles, or of words, a second.")
    print("Each ratio is from runs whose outputs are equal bit for bit.\n" if options.peer else "")
    print_table(results, {chip: peer is not None for chip, peer in peers.items()})
    print_founding_job(options, folder)
    if any(result.outputs_differ for by_chip in results.values() for result in by_chip.values()):
        sys.exit(f"the outputs of tilesim and a peer differ; repeat this command with --seed {options.seed}")


def main() -> None:
    options = parse_options()
    with tempfile.TemporaryDirectory() as name:
        try:
            benchmark(options, Path(name))
        except RunError as error:
            sys.exit(str(error))


if __name__ == "__main__":
    main()
