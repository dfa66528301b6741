"""Measures the simulation time of ttnn programs on the whole grid, beside a peer. docs/ttnn.md describes the method."""

import argparse
import os
import sys
import time

from host import Host, same_bits

PROGRAMS = {"512x512x512 matmul, HiFi4": "large.matmul-512", "Transformer block": "large.transformer"}


def best_seconds(hosts: list[Host], name: str, rounds: int) -> list[float]:
    times = []
    for _ in range(max(rounds, 1)):
        results, seconds = zip(*(host.time(name) for host in hosts), strict=True)
        if not all(same_bits(result, results[0]) for result in results):
            sys.exit(f"{name}: the simulators' results differ")
        times.append(seconds)
    return list(map(min, zip(*times, strict=True)))


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/benchmark --ttnn", description=__doc__)
    parser.add_argument("--peer", metavar="LIB.so", required=True)
    parser.add_argument("--chip", default="blackhole")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--case", help="print only the times of this case of tests/ttnn: the peer's, then tilesim's")
    parser.add_argument("--simd", metavar="NAME", help="with --case, add tilesim's time under this TILESIM_SIMD")
    parser.add_argument("--seed", default=str(time.time_ns()), help="for the data; new by default")
    arguments = parser.parse_args()
    os.environ["CASE_SEED"] = arguments.seed

    with Host(arguments.chip) as ours, Host(arguments.chip, "--peer", arguments.peer) as peer:
        if arguments.case:
            with Host(arguments.chip, TILESIM_SIMD=arguments.simd) as limited:
                hosts = [peer, ours, limited] if arguments.simd else [peer, ours]
                print(*best_seconds(hosts, arguments.case, arguments.rounds))
            return
        print("| Program | tilesim, processor seconds | Peer | Ratio |\n|---|---|---|---|")
        for title, name in PROGRAMS.items():
            our_best, peer_best = best_seconds([ours, peer], name, arguments.rounds)
            print(f"| {title} | {our_best:.3f} | {peer_best:.3f} | {peer_best / our_best:.1f}x |")


if __name__ == "__main__":
    main()
