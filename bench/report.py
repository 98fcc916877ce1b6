"""Turns the output of `scripts/bench --json` into the tables and the chart of docs/performance.md.

Usage: scripts/bench --json | python3 bench/report.py docs/performance.svg
"""

import argparse
import json
import math
import sys
from html import escape
from pathlib import Path
from typing import Any

Row = dict[str, Any]

ROW_HEIGHT = 22
AXIS_X = 260
PIXELS_PER_DOUBLING = 70


def figure(row: Row, timed: Row) -> str:
    seconds = timed["seconds"]
    if row["bytes"]:
        rate = row["bytes"] / seconds / 1e9
        return f"{rate:,.0f} GB/s" if rate >= 100 else f"{rate:.3g} GB/s"
    for scale, unit in ((1, "s"), (1e-3, "ms")):
        if seconds >= scale:
            return f"{seconds / scale:.3g} {unit}"
    return f"{seconds * 1e6:.3g} us"


def table(rows: list[Row]) -> str:
    lines = ["| Case | Heddle | Baseline | Speed | Target | Peers |", "|---|---|---|---|---|---|"]
    for row in rows:
        target = f"{row['target']:.3g}{'' if row['met'] else ', **missed**'}" if row["target"] else ""
        cells = (
            f"`{row['case']}`",
            figure(row, row["heddle"]),
            f"{row['baseline']['name']}: {figure(row, row['baseline'])}",
            f"{row['speed_ratio']:.3g}",
            target,
            "; ".join(f"{peer['name']}: {figure(row, peer)}" for peer in row["peers"]),
        )
        lines.append("| " + " | ".join(cells) + " |")
    return "\n".join(lines)


def growth_table(rows: list[Row]) -> str:
    lines = ["| Case | Usual size, and memory at ten times that | Time at ten times that |", "|---|---|---|"]
    for row in rows:
        time = f"{1 / row['speed_ratio']:.1f} x{'' if row['met'] else ', **missed**'}"
        lines.append(f"| `{row['case']}` | {row['baseline']['name']} | {time} |")
    return "\n".join(lines)


def against_libraries(rows: list[Row]) -> list[tuple[str, float]]:
    """Heddle's speed over the fastest Kokkos or CuPy entry of each main case that has one."""
    bars = []
    for row in rows:
        others = [
            each for each in (row["baseline"], *row["peers"]) if each["name"].startswith(("Kokkos", "CuPy"))
        ]
        if others and "/" not in row["case"]:
            best = min(others, key=lambda each: each["seconds"])
            bars.append((f"{row['case']} ({best['name']})", best["seconds"] / row["heddle"]["seconds"]))
    return sorted(bars, key=lambda bar: bar[1])


def chart(bars: list[tuple[str, float]]) -> str:
    shapes = [
        '<text x="10" y="20" font-weight="bold">Heddle\'s speed over Kokkos and CuPy (log scale)</text>'
    ]
    right = AXIS_X
    for number, (label, ratio) in enumerate(bars):
        top = 36 + number * ROW_HEIGHT
        end = AXIS_X + round(math.log2(ratio) * PIXELS_PER_DOUBLING)
        right = max(right, end)
        left, width = min(end, AXIS_X), abs(end - AXIS_X) + 1
        shapes += [
            f'<text x="10" y="{top + 13}">{escape(label)}</text>',
            f'<rect x="{left}" y="{top}" width="{width}" height="16" fill="#2a6f97"/>',
            f'<text x="{max(end, AXIS_X) + 6}" y="{top + 13}">{ratio:,.{2 if ratio < 10 else 0}f} x</text>',
        ]
    size = f'width="{right + 80}" height="{46 + len(bars) * ROW_HEIGHT}"'
    head = f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="13">'
    return "\n".join([head, f'<rect {size} fill="white"/>', *shapes, "</svg>\n"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("chart", type=Path, help="where to write the SVG")
    arguments = parser.parse_args()
    rows = [row for row in map(json.loads, sys.stdin) if "heddle" in row]
    arguments.chart.write_text(chart(against_libraries(rows)))
    growth = [row for row in rows if row["case"].startswith("growth/")]
    compared = sorted((row for row in rows if row not in growth), key=lambda row: not row["target"])
    print(table(compared), growth_table(growth), sep="\n\n")


if __name__ == "__main__":
    main()
