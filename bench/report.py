"""Turns the output of `scripts/bench --json` into tables, and the chart of docs/performance.md.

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

ROW_HEIGHT = 26
LABEL_WIDTH = 200
PIXELS_PER_DOUBLING = 110
# The prefix of each device's cases, what they are timed beside, and their colour.
DEVICES = (
    ("gpu-kinds/", "cuda over plain CUDA", "#2a6f97"),
    ("cpu-kinds/", "threads over OpenMP", "#d08c34"),
)
# Kinds of kernel whose figure on a GPU comes from a case of another name.
OTHER_NAMES = {
    "copy-if": "gpu-kinds/algorithms/copy-if",
    "histogram": "gpu-kinds/algorithms/histogram",
    "sort-by-comparison": "gpu-kinds/algorithms/sort",
}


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


def kind_of(row: Row) -> str | None:
    case: str = row["case"]
    name = OTHER_NAMES.get(case, case)
    return name if "-kinds/" in name else None


def chart(speeds: dict[str, float]) -> str:
    """A bar for each kind of kernel on each device. Those under 1 point left."""
    labels = sorted({name.split("/", 1)[1] for name in speeds})
    axis = LABEL_WIDTH + 40 - round(math.log2(min([1, *speeds.values()])) * PIXELS_PER_DOUBLING)
    right = axis + round(math.log2(max([2, *speeds.values()])) * PIXELS_PER_DOUBLING) + 50
    bottom = 56 + len(labels) * ROW_HEIGHT
    shapes = [f'<line x1="{axis}" x2="{axis}" y1="50" y2="{bottom}" stroke="gray"/>']
    for number, label in enumerate(labels):
        shapes.append(f'<text x="10" y="{71 + number * ROW_HEIGHT}" font-size="13">{escape(label)}</text>')
    for side, (prefix, title, colour) in enumerate(DEVICES):
        legend = f"Speed of {title} (log scale)"
        shapes.append(f'<text x="10" y="{20 + 18 * side}" font-size="13" fill="{colour}">{legend}</text>')
        for number, label in enumerate(labels):
            if (speed := speeds.get(prefix + label)) is None:
                continue
            top = 56 + number * ROW_HEIGHT + 11 * side
            end = axis + round(math.log2(speed) * PIXELS_PER_DOUBLING)
            left, width = min(end, axis), abs(end - axis) + 1
            shapes += [
                f'<rect x="{left}" y="{top}" width="{width}" height="10" fill="{colour}"/>',
                f'<text x="{end - 28 if end < axis else end + 5}" y="{top + 9}">{speed:.2f}</text>',
            ]
    size = f'width="{right}" height="{bottom + 10}"'
    head = f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="11">'
    return "\n".join([head, f'<rect {size} fill="white"/>', *shapes, "</svg>\n"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("chart", type=Path, help="where to write the SVG")
    arguments = parser.parse_args()
    lines = [json.loads(line) for line in sys.stdin]
    rows = [row for row in lines if "heddle" in row]
    arguments.chart.write_text(chart({kind: row["speed_ratio"] for row in rows if (kind := kind_of(row))}))
    growth = [row for row in rows if row["case"].startswith("growth/")]
    compared = sorted((row for row in rows if row not in growth), key=lambda row: not row["target"])
    print(table(compared), growth_table(growth), sep="\n\n")
    for row in lines:
        if "summary" in row:
            print(f"`{row['case']}`: {row['summary']} {row['speed_ratio']:.3g}")


if __name__ == "__main__":
    main()
