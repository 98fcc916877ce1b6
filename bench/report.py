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
LABEL_WIDTH = 400
PIXELS_PER_DOUBLING = 70
TITLE = "Heddle's speed over the fastest form of Kokkos, CuPy, PyTorch or JAX (log scale)"
# How the names of their forms begin, in lower case.
LIBRARIES = ("kokkos", "cupy", "pytorch", "torch.", "jax.")


def figure(row: Row, timed: Row) -> str:
    seconds = timed["seconds"]
    if row["bytes"]:
        rate = row["bytes"] / seconds / 1e9
        return f"{rate:,.0f} GB/s" if rate >= 100 else f"{rate:.3g} GB/s"
    for scale, unit in ((1, "s"), (1e-3, "ms")):
        if seconds >= scale:
            return f"{seconds / scale:.3g} {unit}"
    return f"{seconds * 1e6:.3g} us"


def speed_over(row: Row, timed: Row) -> float:
    return float(
        row["speed_ratio"] if timed is row["baseline"] else timed["seconds"] / row["heddle"]["seconds"]
    )


def fastest_first(timings: list[Row]) -> list[Row]:
    return sorted(timings, key=lambda each: each["seconds"])


def table(rows: list[Row]) -> str:
    lines = ["| Case | Heddle | Baseline | Speed | Target | Peers | Over the fastest |", "|---" * 7 + "|"]
    for row in rows:
        target = f"{row['target']:.3g}{'' if row['met'] else ', **missed**'}" if row["target"] else ""
        fastest = fastest_first([row["baseline"], *row["peers"]])[0]
        cells = (
            f"`{row['case']}`",
            figure(row, row["heddle"]),
            f"{row['baseline']['name']}: {figure(row, row['baseline'])}",
            f"{row['speed_ratio']:.3g}",
            target,
            "; ".join(f"{peer['name']}: {figure(row, peer)}" for peer in fastest_first(row["peers"])),
            f"{speed_over(row, fastest):.3g}" if row["peers"] else "",
        )
        lines.append("| " + " | ".join(cells).replace("__", r"\_\_") + " |")
    return "\n".join(lines)


def growth_table(rows: list[Row]) -> str:
    lines = ["| Case | Usual size, and memory at ten times that | Time at ten times that |", "|---|---|---|"]
    for row in rows:
        time = f"{1 / row['speed_ratio']:.1f} x{'' if row['met'] else ', **missed**'}"
        lines.append(f"| `{row['case']}` | {row['baseline']['name']} | {time} |")
    return "\n".join(lines)


def against_libraries(rows: list[Row]) -> list[tuple[str, float]]:
    """Heddle's speed over the fastest form of any of those libraries, in each main case that has one."""
    bars = []
    for row in rows:
        others = [
            each for each in (row["baseline"], *row["peers"]) if each["name"].lower().startswith(LIBRARIES)
        ]
        if others and "/" not in row["case"]:
            best = fastest_first(others)[0]
            bars.append((f"{row['case']} ({best['name']})", speed_over(row, best)))
    return sorted(bars, key=lambda bar: bar[1])


def chart(bars: list[tuple[str, float]]) -> str:
    shapes = [f'<text x="10" y="20" font-weight="bold">{TITLE}</text>']
    # A bar under 1 points left, and must stay clear of the labels.
    axis = LABEL_WIDTH - round(math.log2(min([1, *(ratio for _, ratio in bars)])) * PIXELS_PER_DOUBLING)
    right = axis + 3 * PIXELS_PER_DOUBLING  # Room for the title.
    for number, (label, ratio) in enumerate(bars):
        top = 36 + number * ROW_HEIGHT
        end = axis + round(math.log2(ratio) * PIXELS_PER_DOUBLING)
        right = max(right, end)
        left, width = min(end, axis), abs(end - axis) + 1
        shapes += [
            f'<text x="10" y="{top + 13}">{escape(label)}</text>',
            f'<rect x="{left}" y="{top}" width="{width}" height="16" fill="#2a6f97"/>',
            f'<text x="{max(end, axis) + 6}" y="{top + 13}">{ratio:,.{2 if ratio < 10 else 0}f} x</text>',
        ]
    size = f'width="{right + 80}" height="{46 + len(bars) * ROW_HEIGHT}"'
    head = f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="13">'
    return "\n".join([head, f'<rect {size} fill="white"/>', *shapes, "</svg>\n"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("chart", type=Path, help="where to write the SVG")
    arguments = parser.parse_args()
    lines = [json.loads(line) for line in sys.stdin]
    rows = [row for row in lines if "heddle" in row]
    arguments.chart.write_text(chart(against_libraries(rows)))
    growth = [row for row in rows if row["case"].startswith("growth/")]
    compared = sorted((row for row in rows if row not in growth), key=lambda row: not row["target"])
    print(table(compared), growth_table(growth), sep="\n\n")
    for row in lines:
        if "summary" in row:
            print(f"`{row['case']}`: {row['summary']} {row['speed_ratio']:.3g}")


if __name__ == "__main__":
    main()
