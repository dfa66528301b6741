"""Prints the benchmark's results as Markdown."""

import statistics
from dataclasses import dataclass, field

from jobs import Run
from workloads import MEAN_GOAL, TileWork, Work


@dataclass
class Result:
    """Of one row on one chip. The fastest run counts, since a busy machine only ever adds time."""

    amount: int
    ours: list[Run] = field(default_factory=list)
    peer: list[Run] = field(default_factory=list)
    refusal: str | None = None
    outputs_differ: bool = False

    def obstacle(self) -> str | None:
        """Why the two simulators' times cannot be compared."""
        return "**outputs differ**" if self.outputs_differ else None if self.refusal is None else "refused"

    def rate(self, runs: list[Run], seconds: str = "simulation_seconds") -> float:
        return self.amount / min(getattr(run, seconds) for run in runs)

    def ratios(self) -> list[float]:
        return [
            self.rate(self.ours, seconds) / self.rate(self.peer, seconds)
            for seconds in ("simulation_seconds", "command_seconds")
        ]


def thousands(rate: float) -> str:
    return f"{rate / 1000:,.1f}"


def against(goal: int, ratios: list[float]) -> list[str]:
    return [f"{ratio:.2f}x" + ("" if ratio >= goal else " (short)") for ratio in ratios]


def cells(work: Work, result: Result, has_peer: bool) -> list[str]:
    ours = thousands(result.rate(result.ours))
    if not has_peer:
        return [ours, thousands(result.rate(result.ours, "command_seconds"))]
    if obstacle := result.obstacle():
        return [ours, *[obstacle] * 3]
    return [ours, thousands(result.rate(result.peer)), *against(work.goal, result.ratios())]


def mean_cells(results: list[Result], has_peer: bool) -> list[str]:
    ratios = [result.ratios() for result in results if has_peer and not result.obstacle()]
    means = [statistics.geometric_mean(column) for column in zip(*ratios, strict=True)]
    return ["", "", *(against(MEAN_GOAL, means) or ["", ""])] if has_peer else ["", ""]


def print_row(row: list[str]) -> None:
    print(f"| {' | '.join(row)} |")


def print_table(results: dict[Work, dict[str, Result]], has_peer: dict[str, bool]) -> None:
    header = ["Work", "Data", "Goal"]
    for chip, compared in has_peer.items():
        header += [f"{chip.title()}: tilesim", *(["Peer", "Simulation alone"] if compared else []), "Whole command"]
    print_row(header)
    print("|---" * len(header) + "|")

    on_tiles = [work for work in results if isinstance(work, TileWork)]
    for work, by_chip in results.items():
        figures = [cell for chip in has_peer for cell in cells(work, by_chip[chip], has_peer[chip])]
        print_row([work.title, work.data, f"{work.goal}x", *figures])
        if on_tiles[-1:] == [work] and any(has_peer.values()):
            means = [mean_cells([results[each][chip] for each in on_tiles], has_peer[chip]) for chip in has_peer]
            print_row(["**Geometric mean of the above**", "", f"{MEAN_GOAL}x", *sum(means, [])])

    for work, by_chip in results.items():
        for chip, result in by_chip.items():
            if result.refusal is not None:
                print(f"\nRefused on {chip}, and left out of the mean: {work.title}: {result.refusal}")
