"""Statistics over frames, and profiles of their mean."""
import copy
import threading
from collections.abc import Iterable
from typing import Unpack

import numpy as np
from numpy.typing import ArrayLike

from . import _arguments, _core, _options, _profiles
from ._arguments import Floats, Reals
from ._core import InputError
from ._map import Map
from ._options import MapAndDeviceOptions
from ._process import claim_drivers
from ._profiles import Axis, ProfileBuilders
from ._run import NO_POSITIONS, Run, RunFrame


def names_of(statistics: str | Iterable[str]) -> list[str]:
    if not isinstance(statistics, Iterable):
        raise _arguments.wrong_type("statistics", 'a name such as "mean", or several', statistics)
    return [statistics] if isinstance(statistics, str) else list(statistics)


class FrameStatistics:
    """Statistics of the potential over frames, kept on the device.

    `statistics` names any of "mean", "std", "min", "max", "fraction_above", whose `threshold` is in
    e/Å, and "count", which comes with any other. With none, only the profile is kept, which needs
    no map. A frame does not count for a point that it excludes.

    An open sum refuses a molecule that turns or drifts. `fit` superimposes the frames on the first:
    it is True for all atoms, or the indices of some. False takes the frames as they are.

    The options are those of potential_map, and the first frame sets the lattice unless they do.
    """

    def __init__(self, statistics: str | Iterable[str] = "mean", *, threshold: float = 0,
                 fit: bool | ArrayLike | None = None,
                 **options: Unpack[MapAndDeviceOptions]) -> None:
        device, self._options = _options.split(options, MapAndDeviceOptions)
        self._devices = _options.devices_from(device)
        self._options["cell"] = copy.deepcopy(options.get("cell"))  # The caller may change it.
        self._settings = _options.settings_from(self._options)
        self._radii = _options.radii_from(options, self._settings)
        self._lattice_options = _options.lattice_from(options)
        self._wanted = {_arguments.choice("statistics", name, _core.Statistic)
                        for name in names_of(statistics)}
        self._threshold = _arguments.number("threshold", threshold)
        self._fit = fit if fit is None or isinstance(fit, bool) else np.array(fit)
        self._lock = threading.Lock()
        self._added = self._frames = 0
        self._is_periodic = False
        self._run: Run | None = None
        self._statistics: _core.FrameStatistics | None = None

    def add(self, positions: ArrayLike, charges: ArrayLike, cell: ArrayLike | None = None) -> None:
        """Adds a frame, which is periodic if it or the options have a cell."""
        claim_drivers()
        places, sizes = _arguments.atoms(positions, charges)
        cell = self._options["cell"] if cell is None else cell
        frame = RunFrame(self._added, places, sizes,
                         None if cell is None else _arguments.real_array("cell", cell),
                         fit=self._fitted(places))
        with self._lock:
            if self._run is None:
                self._is_periodic = cell is not None
                self._start(frame, self._is_periodic)
            if self._is_periodic != (cell is not None):
                raise InputError("either all frames have a `cell`, or none")
            self._add(frame)
            self._added += 1

    @property
    def frames(self) -> int:
        return self._frames

    def result(self, statistic: str = "mean") -> Map:
        """Of the frames so far; more may follow."""
        claim_drivers()
        with self._lock:
            lattice = self._lattice()
            if self._statistics is None:
                raise InputError("no map is kept; name one in `statistics`")
            values = self._statistics.result(
                _arguments.choice("statistic", statistic, _core.Statistic))
        return self._map(statistic, values, lattice)

    def profile(self, axis: Axis = "z", *, applied_field: float = 0) -> tuple[Reals, Reals]:
        """The coordinates of the lattice's planes along an axis, and the mean potential in each.

        It is exact, and needs periodic frames. `applied_field` is the run's external field along
        the axis, in V/Å.
        """
        with self._lock:
            self._lattice()
            return _profiles.along(self._profiles.results(), axis, applied_field)

    def reset(self) -> None:
        """Forgets the frames, but keeps the lattice and the frame that others are fitted to."""
        claim_drivers()
        with self._lock:
            self._frames = 0
            if self._run:
                self._profiles = ProfileBuilders(self._lattice(), self._settings)
            if self._statistics:
                self._statistics.reset()

    def _fitted(self, positions: Floats) -> Floats:
        if not isinstance(self._fit, np.ndarray):
            return positions if self._fit else NO_POSITIONS
        try:
            return _arguments.floats("fit", positions[self._fit], None, 3)
        except IndexError:
            raise InputError("`fit` must be True, False, or indices of the atoms") from None

    def _lattice(self) -> _core.Lattice:
        if self._run is None or self._run.lattice is None:
            raise InputError("no frame has been added")
        return self._run.lattice

    def _start(self, first: RunFrame, periodic: bool | None) -> None:
        """`first` is the first frame of the whole run, of which this object may get a part."""
        run = Run(first, self._settings, periodic, self._lattice_options,
                  _core.Motion.allow if self._fit is False else _core.Motion.refuse)
        assert run.lattice
        run.frame.radii = self._radii
        if self._wanted:
            self._statistics = _core.FrameStatistics(self._devices, run.lattice, self._settings,
                                                     self._wanted, self._threshold)
        self._profiles = ProfileBuilders(run.lattice, self._settings)
        self._run = run

    def _add(self, frame: RunFrame) -> None:
        assert self._run
        self._run.load(frame)
        if self._statistics:
            self._statistics.add(self._run.frame, self._run.settings)
        self._profiles.add(self._run.frame, self._run.settings.cell)
        self._frames += 1

    def _map(self, statistic: str, values: Floats, lattice: _core.Lattice) -> Map:
        return _options.map_from(values, lattice, self._options, self._settings, statistic)
