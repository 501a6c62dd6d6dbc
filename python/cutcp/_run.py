"""The way of a run's frames into the library."""
from typing import NamedTuple

from . import _arguments, _core
from ._arguments import Floats, Reals
from ._options import LatticeChoice


class RunFrame(NamedTuple):
    number: int  #: for the warnings
    positions: Floats
    charges: Floats
    cell: Reals | None  #: the one that came with the atoms, used or not
    periodic: bool  #: whether that cell takes the place of the settings'
    center: Floats | None = None  #: the positions of the atoms whose centre becomes the origin


class Run:
    """Centres each frame and checks it, so that each kind of warning is given once.

    `atoms`, `settings` and `center` are those of the frame that was loaded last. The first frame
    sets the `lattice`, if there is a choice of one.
    """

    def __init__(self, first: RunFrame, settings: _core.Settings,
                 choice: LatticeChoice | None = None) -> None:
        self.atoms = _core.Atoms()
        self.settings = settings
        self.center = [0.0, 0.0, 0.0]
        self._usual_cell = settings.cell
        self._first_number = first.number
        self._centering: _core.Centering | None = None
        own_cell = self._place(first)
        centered = first.center is not None
        self.lattice = choice.around(self.atoms, settings.cell, centered) if choice else None
        self._checks = _core.Checks(self.lattice)
        self._checks.check_first(self.atoms, settings, own_cell, first.number)

    def load(self, frame: RunFrame) -> None:
        own_cell = self._place(frame)
        if frame.number != self._first_number:
            self._checks.check_next(self.atoms, self.settings, own_cell, frame.number)

    def _place(self, frame: RunFrame) -> _core.Cell | None:
        own_cell = _arguments.cell(frame.cell)
        cell = self.settings.cell = own_cell if frame.periodic else self._usual_cell
        if frame.center is not None:
            self._centering = self._centering or _core.Centering(frame.center, cell)
            self.center = self._centering.center(frame.center, cell)
        self.atoms.load(frame.positions, frame.charges, self.center)
        return own_cell
