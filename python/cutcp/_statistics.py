"""Statistics over frames, and profiles of their mean."""
import copy
import threading
from collections.abc import Iterable
from typing import Literal, Unpack

import numpy as np
from numpy.typing import ArrayLike

from . import _arguments, _core, _options
from ._arguments import Floats, Reals
from ._core import InputError
from ._map import Map
from ._options import MapAndDeviceOptions
from ._process import claim_drivers
from ._run import Run, RunFrame

Axis = Literal["x", "y", "z"]


def names_of(statistics: str | Iterable[str]) -> list[str]:
    if not isinstance(statistics, Iterable):
        raise _arguments.wrong_type("statistics", 'a name such as "mean", or several', statistics)
    return [statistics] if isinstance(statistics, str) else list(statistics)


class FrameStatistics:
    """Statistics of the potential over frames, kept on the device.

    `statistics` names any of "mean", "std", "min", "max" and "fraction_above", whose `threshold` is
    in e/Å; "count" is always kept. A frame does not count for a point that it excludes. The
    options are those of potential_map, and the first frame sets the lattice unless they do.
    """

    def __init__(self, statistics: str | Iterable[str] = "mean", *, threshold: float = 0,
                 **options: Unpack[MapAndDeviceOptions]) -> None:
        device, self._options = _options.split(options, MapAndDeviceOptions)
        self._devices = _options.devices_from(device)
        self._description = self._settings().description()
        self._options["cell"] = copy.deepcopy(options.get("cell"))  # The caller may change it.
        self._choice = _options.LatticeChoice(options)
        self._wanted = {_arguments.choice("statistics", name, _core.Statistic)
                        for name in names_of(statistics)}
        self._threshold = _arguments.number("threshold", threshold)
        self._lock = threading.Lock()
        self._added = 0
        self._started: tuple[Run, _core.FrameStatistics, _core.Lattice] | None = None
        self._first_cell: _core.Cell | None = None

    def add(self, positions: ArrayLike, charges: ArrayLike, cell: ArrayLike | None = None) -> None:
        """Adds a frame, which is periodic if it or the options have a cell."""
        claim_drivers()
        own_cell = None if cell is None else _arguments.real_array("cell", cell)
        with self._lock:
            frame = RunFrame(self._added, *_arguments.atoms(positions, charges), own_cell,
                             periodic=cell is not None)
            self._add(frame, first=frame)
            self._added += 1

    @property
    def frames(self) -> int:
        with self._lock:
            return self._started[1].frames() if self._started else 0

    def result(self, statistic: str = "mean") -> Map:
        """Of the frames so far; more may follow."""
        claim_drivers()
        with self._lock:
            _, statistics, lattice = self._require_frames()
            values = statistics.result(_arguments.choice("statistic", statistic, _core.Statistic))
        return self._map(statistic, values, lattice)

    def profile(self, axis: Axis = "z") -> tuple[Reals, Reals]:
        """The coordinates of the lattice's planes along an axis, and the mean potential in each.

        In a cell, each point of the first frame's periodic plane counts once. Excluded points are
        left out, so a plane that has no others is NaN.
        """
        return self._profile(self.result("mean"), self.result("count"), self._first_cell, axis)

    def reset(self) -> None:
        """Forgets the frames, and keeps the lattice."""
        claim_drivers()
        with self._lock:
            if self._started:
                self._started[1].reset()

    def _settings(self) -> _core.Settings:
        return _options.settings_from(self._options, "short")

    def _require_frames(self) -> tuple[Run, _core.FrameStatistics, _core.Lattice]:
        if self._started is None:
            raise InputError("no frame has been added")
        return self._started

    def _add(self, frame: RunFrame, first: RunFrame) -> None:
        """`first` is the first frame of the whole run, of which this object may get a part."""
        if self._started is None:
            run = Run(first, self._settings(), self._choice)
            assert run.lattice
            self._first_cell = run.settings.cell
            statistics = _core.FrameStatistics(self._devices, run.lattice, self._settings(),
                                               self._wanted, self._threshold)
            self._started = run, statistics, run.lattice
        run, statistics, _ = self._started
        run.load(frame)
        statistics.add(run.atoms, run.settings)

    def _map(self, statistic: str, values: Floats, lattice: _core.Lattice) -> Map:
        return Map(values, np.array(lattice.origin), lattice.spacing, statistic, self._description)

    def _profile(self, mean: Map, count: Map, cell: _core.Cell | None,
                 axis: Axis) -> tuple[Reals, Reals]:
        settings = self._settings()
        settings.cell = cell or settings.cell
        return _core.profile(mean._library_values(), count.values.astype(np.uint32, "F"),
                             mean._lattice(), settings,
                             "xyz".index(_arguments.word("axis", axis, *"xyz")))
