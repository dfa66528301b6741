"""Prints the benchmark's results as Markdown."""

import statistics
from collections import defaultdict
from dataclasses import dataclass, field

from interfaces import Column, Way
from workloads import MEAN_GOAL, TRANSFORMER, TileWork, Work


@dataclass
class Result:
    """Of one row on one chip. The fastest run counts, since a busy machine only ever adds time."""

    amount: int
    seconds: dict[tuple[Way, str], list[float]] = field(default_factory=lambda: defaultdict(list))
    refusal: str | None = None
    difference: str | None = None

    def obstacle(self) -> str | None:
        """Why the times cannot be compared."""
        return f"**{self.difference} differ**" if self.difference else None if self.refusal is None else "refused"

    def thousands(self, way: Way, span: str) -> str:
        return f"{self.amount / min(self.seconds[way, span]) / 1000:,.1f}"

    def ratio(self, column: Column) -> float:
        assert column.peer
        return min(self.seconds[column.peer, column.span]) / min(self.seconds[column.ours, column.span])


def against(goal: float, ratio: float) -> str:
    return f"{int(ratio * 10) / 10:.1f}x" + ("" if ratio >= goal else " (short)")


def print_row(row: list[str]) -> None:
    print(f"| {' | '.join(row)} |", flush=True)


def print_header(titles: list[str]) -> None:
    print_row(titles)
    print("|---" * len(titles) + "|")


def print_rates(results: dict[Work, Result], columns: list[Column]) -> None:
    print_header(["Work", "Data", *(column.title for column in columns)])
    for work, result in results.items():
        rates = [result.obstacle() or result.thousands(column.ours, column.span) for column in columns]
        print_row([work.title, work.data, *rates])


def print_ratios(results: dict[Work, Result], columns: list[Column], transformer: dict[str, float]) -> None:
    """`transformer` has seconds by the title of a column, or nothing."""
    first = columns[0]
    assert first.peer
    print_header(["Work", "Data", "Rate", "Peer", "Goal", *(column.title for column in columns)])
    on_tiles = [work for work in results if isinstance(work, TileWork)]
    compared = [results[each] for each in on_tiles if not results[each].obstacle()]
    for work, result in results.items():
        if obstacle := result.obstacle():
            print_row([work.title, work.data, "", "", f"{work.goal}x", *[obstacle] * len(columns)])
        else:
            rates = [result.thousands(way, first.span) for way in (first.ours, first.peer)]
            ratios = [against(work.goal * column.share_of_goal, result.ratio(column)) for column in columns]
            print_row([work.title, work.data, *rates, f"{work.goal}x", *ratios])
        if on_tiles[-1:] == [work] and compared:
            means = [statistics.geometric_mean(each.ratio(column) for each in compared) for column in columns]
            ratios = [against(MEAN_GOAL * each.share_of_goal, mean) for each, mean in zip(columns, means, strict=True)]
            print_row(["**Geometric mean of the above**", "", "", "", f"{MEAN_GOAL}x", *ratios])
    if transformer:
        theirs = transformer["Peer"]
        ratios = [
            against(TRANSFORMER.goal * column.share_of_goal, theirs / transformer[column.title])
            if column.title in transformer
            else ""
            for column in columns
        ]
        seconds = [f"{transformer[first.title]:.3f} s", f"{theirs:.3f} s"]
        print_row([TRANSFORMER.title, TRANSFORMER.data, *seconds, f"{TRANSFORMER.goal}x", *ratios])
    for work, result in results.items():
        if result.refusal is not None:
            print(f"\nRefused, and left out of the mean: {work.title}: {result.refusal}")
