"""Measures the simulation time of ttnn programs on the whole grid, beside a peer. docs/ttnn.md describes the method."""

import argparse
import sys

from host import Host, same_bits

PROGRAMS = {"512x512x512 matmul, HiFi4": "large.matmul-512", "Transformer block": "large.transformer"}


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/benchmark --ttnn", description=__doc__)
    parser.add_argument("--peer", metavar="LIB.so", required=True)
    parser.add_argument("--chip", default="blackhole")
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()

    print("| Program | tilesim, processor seconds | Peer | Ratio |\n|---|---|---|---|")
    with Host(arguments.chip) as ours, Host(arguments.chip, "--peer", arguments.peer) as peer:
        for title, name in PROGRAMS.items():
            rounds = []
            for _ in range(max(arguments.rounds, 1)):
                (our_result, our_seconds), (peer_result, peer_seconds) = ours.time(name), peer.time(name)
                if not same_bits(our_result, peer_result):
                    sys.exit(f"{title}: the two simulators' results differ")
                rounds.append((our_seconds, peer_seconds))
            our_best, peer_best = map(min, zip(*rounds, strict=True))
            print(f"| {title} | {our_best:.3f} | {peer_best:.3f} | {peer_best / our_best:.1f}x |")


if __name__ == "__main__":
    main()
