"""CHARMM's slanted cells.

CHARMM keeps a cell as a symmetric matrix, whose rows are the edges. MDAnalysis keeps only their
lengths and angles, and lays the first edge along x. That turns the cell, but not the atoms.
"""
import os
from typing import Any

import numpy as np
from MDAnalysis.lib.formats.libdcd import DCDFile

from ._arguments import Reals


def _rotation_of(edges: Reals) -> Reals:
    """The one that MDAnalysis gave the symmetric matrix, by the polar decomposition."""
    left, _, right = np.linalg.svd(edges)
    return np.asarray(left @ right)


def own_edges(turned_edges: Reals) -> Reals:
    """The cell's edges as the file has them."""
    return np.asarray(turned_edges @ _rotation_of(turned_edges).T)


def turn_charmm_atoms(step: Any) -> Any:
    """A transformation that turns the atoms of a CHARMM frame as MDAnalysis has turned its cell.

    cutcp needs none, but transformations that use the cell, such as wrap and unwrap, do. Add it
    before those: universe.trajectory.add_transformations(turn_charmm_atoms, ...)
    """
    step.positions = step.positions @ _rotation_of(step.triclinic_dimensions.astype(np.float64))
    return step


turn_charmm_atoms.parallelizable = True  # type: ignore[attr-defined]


def _holds_matrix(path: Any) -> bool:
    """Whether this is a DCD file whose cell MDAnalysis takes for a matrix."""
    try:
        with DCDFile(os.fspath(path)) as file:
            cell = file.read().unitcell
    except (OSError, TypeError, StopIteration):
        return False
    angles = cell[[1, 3, 4]]
    return bool(np.abs(angles).max() > 1 and (cell.min() < 0 or angles.max() > 180))


def turned_files(trajectory: Any) -> list[bool]:
    """For each of a trajectory's files, whether its cell is turned and its atoms are not."""
    def is_turned(reader: Any) -> bool:
        path = getattr(reader, "filename", None)
        is_dcd = getattr(reader, "format", "") == "DCD" or str(path).lower().endswith(".dcd")
        return (is_dcd and turn_charmm_atoms not in trajectory.transformations
                and _holds_matrix(path))

    return [is_turned(reader) for reader in getattr(trajectory, "readers", [trajectory])]


def has_turned_cell(trajectory: Any, turned: list[bool]) -> bool:
    """In the current frame. `turned` is from turned_files."""
    return turned[trajectory.readers.index(trajectory.active_reader) if len(turned) > 1 else 0]
