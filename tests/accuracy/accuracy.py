"""Runs the probe of each published measurement, and prints card, model and error. Fails if an error has grown."""

import argparse
import os
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import page
from rows import ProbeError, Result, measure, read_rows


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="scripts/accuracy", description=__doc__)
    parser.add_argument("ids", nargs="*", metavar="ID", help="only the rows whose id starts with one of these")
    parser.add_argument("--tilesim", type=Path, required=True, help=argparse.SUPPRESS)
    parser.add_argument("--fit", action="store_true", help="leave out the validation and blind rows")
    parser.add_argument("--set", action="append", default=[], metavar="PATH=VALUE", help="such as timing.noc_hop=8")
    parser.add_argument("--update", action="store_true", help="record the figures in docs/accuracy.md")
    arguments = parser.parse_args()
    if arguments.update and (arguments.ids or arguments.fit or arguments.set):
        parser.error("--update records all rows, as the chip's own parameters give them")
    return arguments


def verdict(result: Result, recorded: dict[str, float]) -> str:
    if result.row.id not in recorded:
        return "NOT RECORDED"
    before = recorded[result.row.id]
    return f"GREW from {before:+.1f} %" if abs(round(result.error, 1)) > abs(before) else ""


def main() -> int:
    arguments = parse_arguments()
    prefixes = tuple(each.upper() for each in arguments.ids) or ("",)
    rows = [row for row in read_rows() if row.id.startswith(prefixes)]
    probed = [row for row in rows if row.job and (row.set_name == "Fitting" or not arguments.fit)]
    if not probed:
        raise ProbeError("no row with a probe matches")
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        results = list(pool.map(lambda row: measure(row, arguments.tilesim, arguments.set), probed))
    if arguments.update:
        page.write(results, [row for row in rows if row.left_out])

    recorded = page.recorded_errors()
    print(f"{'row':5} {'card':>9} {'model':>9} {'error':>9}")
    for result in results:
        row = result.row
        figures = f"{row.card:9.2f} {result.model:9.2f} {result.error:+7.1f} %"
        print(f"{row.id:5} {figures}  {row.what} ({row.unit})  {verdict(result, recorded)}".rstrip())
    for name, count, median, worst in page.summaries(results):
        print(f"{name}: {count} rows, median error {median:.1f} %, worst {worst:.1f} %")
    if any(verdict(result, recorded) for result in results):
        print("An error has grown or is not recorded. If that is meant, run: scripts/accuracy --update")
        return 1
    return 0


if __name__ == "__main__":
    try:
        sys.exit(main())
    except ProbeError as error:
        sys.exit(f"error: {error}")
