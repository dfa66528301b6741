"""The tables and the plot of docs/accuracy.md. The errors in them are also the record that CI holds the model to."""

import re
import statistics
from collections.abc import Iterator, Sequence

from rows import FOLDER, Result, Row

DOCS = FOLDER.parents[1] / "docs"
PAGE = DOCS / "accuracy.md"
MARK = "<!-- The rest is written by: scripts/accuracy --update -->\n"


def recorded_errors() -> dict[str, float]:
    entries = re.findall(r"^\| \[(\w+)\].* \| ([-+][\d.]+) % \|$", PAGE.read_text(), re.MULTILINE)
    return {row_id: float(error) for row_id, error in entries}


def sets(results: Sequence[Result]) -> dict[str, list[Result]]:
    names = ("Blind", "Validation", "Fitting", "Wormhole")
    return {name: [result for result in results if result.row.set_name == name] for name in names}


def summaries(results: Sequence[Result]) -> Iterator[tuple[str, int, float, float]]:
    """Each set's name, size, and median and worst error."""
    for name, members in {**sets(results), "All": list(results)}.items():
        if errors := [abs(result.error) for result in members]:
            yield name, len(errors), statistics.median(errors), max(errors)


def table(*head: str) -> list[str]:
    return ["", line(*head), "|" + "---|" * len(head)]


def line(*cells: str) -> str:
    return "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |"


def describe(row: Row) -> tuple[str, ...]:
    return f"[{row.id}]({row.source})", row.what, row.unit, f"{row.card:g}"


def plot(results: Sequence[Result]) -> None:
    from matplotlib.figure import Figure  # slow to load, and only an update needs it

    figure = Figure(figsize=(10, 4.4), layout="constrained")
    scatter, errors = figure.subplots(1, 2)
    for (name, members), marker in zip(sets(results).items(), "^ox+", strict=True):
        cards = [result.row.card for result in members]
        scatter.scatter(cards, [result.model for result in members], marker=marker, label=name, alpha=0.7)
        errors.scatter(cards, [result.error for result in members], marker=marker, alpha=0.7)
    scatter.set(xscale="log", yscale="log", xlabel="Card, cycles", ylabel="Model, cycles")
    scatter.axline((1, 1), (10, 10), color="grey", linewidth=0.6, zorder=0)
    scatter.legend()
    errors.set(xscale="log", xlabel="Card, cycles", ylabel="Error, %")
    errors.axhline(0, color="grey", linewidth=0.6, zorder=0)
    figure.savefig(DOCS / "images" / "accuracy.png", dpi=90)


def write(results: Sequence[Result], left_out: Sequence[Row]) -> None:
    lines = ["", "## Figures", *table("Set", "Rows", "Median error", "Worst error")]
    lines += [line(name, str(n), f"{median:.1f} %", f"{worst:.1f} %") for name, n, median, worst in summaries(results)]
    lines += ["", "![The model's cycles and its error against the card's cycles](images/accuracy.png)"]
    for name, members in sets(results).items():
        lines += ["", f"## {name} rows", *table("Row", "What", "Unit", "Card", "Model", "Error")]
        lines += [line(*describe(each.row), f"{each.model:.2f}", f"{each.error:+z.1f} %") for each in members]
    lines += ["", "## Rows left out", *table("Row", "What", "Unit", "Card", "Reason")]
    lines += [line(*describe(row), str(row.left_out)) for row in left_out]
    plot(results)
    PAGE.write_text(PAGE.read_text().partition(MARK)[0] + MARK + "\n".join(lines) + "\n")
