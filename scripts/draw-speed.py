#!/usr/bin/env python3
"""Draws the README's chart from the table of peers in docs/performance.md.

    scripts/draw-speed.py > docs/speed.svg
"""
import sys
from html import escape
from pathlib import Path
from typing import NamedTuple

PAGE = Path(__file__).resolve().parent.parent / "docs" / "performance.md"
HEADING = "## Beside other programs"

# In pixels.
WIDTH, MARGIN, TOP, ROW = 800, 16, 44, 48
BAR_LEFT, BAR_LENGTH, BAR_HEIGHT = 250, 300, 16


class Comparison(NamedTuple):
    job: str
    device: str
    peer: str
    peer_ms: float
    cutcp_ms: float


def read_comparisons() -> list[Comparison]:
    """The rows of the first table under the heading."""
    section = PAGE.read_text(encoding="utf-8").split(HEADING)[1]
    table = next(block for block in section.split("\n\n") if block.startswith("|"))
    comparisons = []
    for line in table.splitlines()[2:]:
        job, device, peer, *times = (cell.strip() for cell in line.strip("|").split("|"))
        peer_ms, cutcp_ms = (float(time.replace(",", "")) for time in times)
        comparisons.append(Comparison(job, device, peer, peer_ms, cutcp_ms))
    return comparisons


def text(x: float, y: float, words: str, style: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" {style}>{escape(words)}</text>'


def bar(top: int, name: str, ms: float, longest_ms: float, colour: str) -> list[str]:
    length = BAR_LENGTH * ms / longest_ms
    return [
        f'<rect x="{BAR_LEFT}" y="{top}" width="{length:.1f}" height="{BAR_HEIGHT}" '
        f'fill="{colour}"/>',
        text(BAR_LEFT + length + 6, top + 13, f"{name}, {ms:,g} ms"),
    ]


def draw(comparisons: list[Comparison]) -> str:
    height = TOP + ROW * len(comparisons)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" '
        f'viewBox="0 0 {WIDTH} {height}" font-family="sans-serif" font-size="13" fill="#1f2328">',
        f'<rect width="{WIDTH}" height="{height}" fill="white"/>',
        text(MARGIN, 24, "Time for about 100,000 atoms, unless stated (shorter is better)",
             'font-weight="bold"'),
        text(WIDTH - MARGIN, 24, "speed-up", 'font-weight="bold" text-anchor="end"'),
    ]
    for n, row in enumerate(comparisons):
        top = TOP + ROW * n
        longest = max(row.peer_ms, row.cutcp_ms)
        speed_up = row.peer_ms / row.cutcp_ms
        parts += [
            text(MARGIN, top + 13, row.job),
            text(MARGIN, top + 31, row.device, 'fill="#59636e"'),
            *bar(top, "cutcp", row.cutcp_ms, longest, "#0969da"),
            *bar(top + BAR_HEIGHT + 2, row.peer, row.peer_ms, longest, "#afb8c1"),
            text(WIDTH - MARGIN, top + 23, f"{speed_up:.{1 if speed_up < 10 else 0}f}×",
                 'font-size="18" font-weight="bold" text-anchor="end"'),
        ]
    return "\n".join([*parts, "</svg>", ""])


if __name__ == "__main__":
    sys.stdout.buffer.write(draw(read_comparisons()).encode())
