"""Times the Python package's calls, as calls.cpp does the library's.

    calls.py MAP_INPUT [PART_OF_A_NAME]...
"""
import statistics
import sys
import time
from collections.abc import Callable

import numpy as np

import cutcp


def milliseconds(call: Callable[[], object], most: int = 100) -> float:
    """The median, after a warm-up. A slow call gets fewer repeats."""
    call()
    start = time.perf_counter()
    for _ in range(10):
        if time.perf_counter() < start + 0.2:
            call()
    samples: list[float] = []
    while len(samples) < 3 or (len(samples) < most and time.perf_counter() < start + 0.7):
        before = time.perf_counter()
        call()
        samples.append(1e3 * (time.perf_counter() - before))
    return statistics.median(samples)


def time_map(source: str, memory: str) -> float:
    positions, charges, _ = cutcp.read_pqr(source)
    solver = cutcp.Solver()
    # A map that is reused is best made by a solver that has seen one dropped.
    solver.potential_map(positions, charges, potential="short", padding=0.5)
    maps = [solver.potential_map(positions, charges, potential="short", padding=0.5)]

    def call() -> None:
        if memory == "reused":
            maps.append(solver.potential_map(positions, charges, potential="short", out=maps[-1]))
        else:
            maps.append(solver.potential_map(positions, charges, potential="short", padding=0.5))
        if memory != "kept":
            del maps[0]

    figure = milliseconds(call, 30 if memory == "kept" else 100)
    last = maps[-1]
    middle = last.values.shape[2] // 2
    exact = cutcp.potential_map(
        positions, charges, potential="short", kernel="reference",
        counts=(*last.values.shape[:2], 1),
        origin=last.origin + (0, 0, middle * last.spacing)).values[:, :, 0]
    # Rounding may decide otherwise for a point at the very radius of exclusion.
    if np.mean(abs(last.values[:, :, middle] - exact) < 1e-4) < 0.999:
        raise SystemExit("the map is wrong")
    return figure


def time_points() -> float:
    positions, charges, cell = cutcp.read_pqr("water:100")
    solver = cutcp.Solver()
    figure = milliseconds(lambda: solver.potential_at(positions, positions, charges, cell=cell))
    field = solver.potential_at(positions, positions, charges, cell=cell).field[::1000]
    exact = cutcp.potential_at(positions[::1000], positions, charges, cell=cell,
                               kernel="reference").field
    if not np.linalg.norm(field - exact) < 1e-4 * np.linalg.norm(exact):
        raise SystemExit("the field is wrong")
    return figure


def main(source: str, *wanted: str) -> None:
    rows: dict[str, Callable[[], float]] = {
        "Python, a map with out=": lambda: time_map(source, "reused"),
        "Python, earlier maps dropped": lambda: time_map(source, "dropped"),
        "Python, all maps kept": lambda: time_map(source, "kept"),
        "Python, points, all atoms, water:100, periodic": time_points,
    }
    for name, measure in rows.items():
        if not wanted or any(part in name for part in wanted):
            figure = measure()
            print(f"{name}\t{figure:.{2 if figure < 10 else 1 if figure < 100 else 0}f} ms",
                  flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
