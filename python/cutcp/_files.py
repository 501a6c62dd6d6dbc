"""Topologies and frames from the files that a simulation leaves."""
import functools
import os
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _arguments, _core
from ._arguments import Reals
from ._solvers import Bonded

Path = str | os.PathLike[str]
Words = str | Sequence[str]


class Frame(NamedTuple):
    positions: Reals
    charges: Reals
    cell: Reals | None  #: its three edges, as rows; None also if the space group is not P 1


def _words(text: Words) -> list[str]:
    words = text.split(",") if isinstance(text, str) else text
    return [word.strip() for word in words if word.strip()]


def _frame(positions: Reals, charges: Reals, cell: _core.Cell | None) -> Frame:
    return Frame(positions, charges, None if cell is None else np.array(cell.edges))


class Topology:
    """What a .pqr, .tpr, .psf, .prmtop or .mol2 file says of its atoms. Indices count from 0."""

    def __init__(self, path: Path) -> None:
        self._core = _core.Topology(_arguments.path("path", path))
        charges, radii, elements, residues, bonds = self._core.arrays()
        self.charges: Reals = np.frombuffer(charges)
        self.radii: Reals | None = np.frombuffer(radii) if radii else None
        self.elements = np.frombuffer(elements, np.uint8)  #: atomic numbers, or 0
        self.residues = np.frombuffer(residues, np.int32)  #: each atom's index in residue_names
        self.bonds = np.frombuffer(bonds, np.int32).reshape(-1, 2)

    @functools.cached_property
    def names(self) -> list[str]:
        return self._core.names

    @functools.cached_property
    def residue_names(self) -> list[str]:
        return self._core.residue_names

    def select(self, which: Words) -> NDArray[np.bool_]:
        """A mask of the atoms that the program's options would name, such as "protein,1-20"."""
        return np.frombuffer(self._core.select(_words(which)), np.bool_)

    def bonded(self, atoms: ArrayLike, frame: Frame) -> Bonded:
        """For `leave_out`, at points on these atoms. It serves all frames of a run."""
        if len(frame.positions) != len(self.charges):
            raise _core.InputError("the frame must have all of the topology's atoms")
        return Bonded.of(atoms, frame.positions, frame.cell, self.bonds, self.elements)


def read(path: Path, positions: Path | None = None, *, model: int | None = None,
         skip_residues: Words = ()) -> Frame:
    """Reads one frame as `cutcp map` does: a file with charges, and perhaps one with positions."""
    return _frame(*_core.read(
        _arguments.path("path", path),
        "" if positions is None else _arguments.path("positions", positions),
        None if model is None else _arguments.whole_number("model", model), _words(skip_residues)))


def read_radii(path: Path, positions: Path | None = None, *, skip_residues: Words = ()) -> Reals:
    """The radii of the atoms that `read` gives: the topology's, or else Bondi's by element."""
    return _core.read_radii(_arguments.path("path", path),
                            "" if positions is None else _arguments.path("positions", positions),
                            _words(skip_residues))


def read_pqr(path: Path, *, model: int | None = None, skip_residues: Words = ()) -> Frame:
    """Reads one model of a PQR file, or makes a workload such as "water:40"."""
    return read(path, model=model, skip_residues=skip_residues)


def read_frames(*files: Path, skip_residues: Words = ()) -> Iterator[Frame]:
    """Yields each frame as `cutcp frames` reads it: a topology, and then its trajectories."""
    frames = _core.Frames([_arguments.path("files", file) for file in files], _words(skip_residues))
    while (arrays := frames.next()) is not None:
        yield _frame(*arrays)
