"""The way of a run's frames into the library."""
from typing import NamedTuple

import numpy as np

from . import _arguments, _core
from ._arguments import Floats, Reals

NO_POSITIONS: Floats = np.empty((0, 3))


class RunFrame(NamedTuple):
    number: int  #: for the errors
    positions: Floats
    charges: Floats
    cell: Reals | None  #: the one that came with the atoms, used or not
    center: Floats = NO_POSITIONS  #: the positions of the atoms whose centre becomes the origin
    fit: Floats = NO_POSITIONS  #: and of those that are fitted to the first frame


class Run:
    """Prepares each frame as the program does.

    The first frame settles the boundaries, unless `periodic` does, and sets the `lattice`, if there
    are options for one. `frame` and `settings` are those of the frame that was loaded last.
    """

    def __init__(self, first: RunFrame, settings: _core.Settings, periodic: bool | None,
                 lattice: _core.LatticeOptions | None = None,
                 motion: _core.Motion = _core.Motion.refuse) -> None:
        self.frame = _core.Frame()
        self.frame.load(first.positions, first.charges, _arguments.cell(first.cell))
        self._preparation = _core.Preparation(self.frame, first.center, first.fit, settings,
                                              periodic, lattice, motion, first.number)
        self.lattice = self._preparation.lattice

    def load(self, frame: RunFrame) -> None:
        self.frame.load(frame.positions, frame.charges, _arguments.cell(frame.cell))
        self._prepared = self._preparation.prepare(self.frame, frame.center, frame.fit,
                                                   frame.number)
        self.settings = self._prepared.settings

    def moved(self, positions: Floats) -> Reals:
        """Other positions of that frame, turned and shifted as its atoms were."""
        return np.asarray(positions @ np.transpose(self._prepared.rotation) + self._prepared.shift)
