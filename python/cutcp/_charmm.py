"""CHARMM's slanted cells.

CHARMM keeps a cell as a symmetric matrix, whose rows are the edges. MDAnalysis keeps only their
lengths and angles, and lays the first edge along x. That turns the cell, but not the atoms.
"""
import os
from typing import Any

import numpy as np
from MDAnalysis.lib.formats.libdcd import DCDFile

from ._warnings import warn


def turn_charmm_atoms(step: Any) -> Any:
    """A transformation that turns the atoms of a CHARMM frame as MDAnalysis has turned its cell.

    Add it before any other: universe.trajectory.add_transformations(turn_charmm_atoms, ...)
    """
    left, _, right = np.linalg.svd(step.triclinic_dimensions.astype(np.float64))
    step.positions = step.positions @ (left @ right)  # the rotation of the polar decomposition
    return step


turn_charmm_atoms.parallelizable = True  # type: ignore[attr-defined]


def _has_turned_cell(path: Any) -> bool:
    """Whether this is a DCD file whose cell MDAnalysis takes for a matrix."""
    try:
        with DCDFile(os.fspath(path)) as file:
            cell = file.read().unitcell
    except (OSError, TypeError, StopIteration):
        return False
    angles = cell[[1, 3, 4]]
    return bool(np.abs(angles).max() > 1 and (cell.min() < 0 or angles.max() > 180))


def check_cell(trajectory: Any) -> None:
    if turn_charmm_atoms in trajectory.transformations:
        return
    for reader in getattr(trajectory, "readers", [trajectory]):
        path = getattr(reader, "filename", None)
        is_dcd = getattr(reader, "format", "") == "DCD" or str(path).lower().endswith(".dcd")
        if is_dcd and _has_turned_cell(path):
            warn(f"'{path}' has a slanted cell from CHARMM, which MDAnalysis turns without its "
                 "atoms, so the periodic result is wrong; to turn the atoms too, first call "
                 "universe.trajectory.add_transformations(cutcp.mdanalysis.turn_charmm_atoms)")
            return
