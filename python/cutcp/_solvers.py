"""Maps, statistics over frames, and values at points."""
import functools
import os
import threading
from collections.abc import Iterable
from typing import Any, NamedTuple, Unpack

import numpy as np
from numpy.typing import ArrayLike

from . import _core, _options
from ._core import DeviceError, InputError
from ._map import Map
from ._options import (DeviceOptions, MapAndDeviceOptions, MapOptions, PointAndDeviceOptions,
                       PotentialOptions, Reals)

_first_user: dict[str, int] = {}


def claim_drivers() -> None:
    """A forked process lacks the drivers' threads, and would wait for them forever."""
    if _first_user.setdefault("process", os.getpid()) != os.getpid():
        raise DeviceError("cutcp cannot run in a process that was forked after its first use; "
                          "start processes with the method 'spawn'")


class PointValues(NamedTuple):
    potential: Reals  #: (points,), in e/Å
    field: Reals  #: (points, 3), in e/Å²


class Solver:
    """Keeps compiled programs and buffers between calls. Threads that share one take turns."""

    def __init__(self, **options: Unpack[DeviceOptions]) -> None:
        self._devices = _options.devices_from(options)
        self._lock = threading.Lock()
        self._maps: dict[_core.Potential, _core.Solver] = {}  # each has its own tuning
        self._points: _core.PointSolver | None = None

    def potential_map(self, positions: ArrayLike, charges: ArrayLike, *, out: Map | None = None,
                      **options: Unpack[MapOptions]) -> Map:
        """As cutcp.potential_map."""
        claim_drivers()
        _options.check_names(options, MapOptions)
        atoms = _options.atoms(positions, charges)
        settings = _options.settings_from(options, "short")
        if out is None:
            lattice = _options.lattice_from(options, *atoms, settings.cell)
        elif options.keys() & {"spacing", "padding", "origin", "counts"}:
            raise InputError("`out` has its own lattice")
        elif not (out.values.flags.f_contiguous and out.values.flags.behaved):
            raise InputError("the values of `out` must be writable, and in Fortran's order")
        else:
            lattice = out._lattice()
        with self._lock:
            if settings.potential not in self._maps:
                self._maps[settings.potential] = _core.Solver(self._devices, settings)
            solver = self._maps[settings.potential]
            values = solver.make_map(lattice) if out is None else out.values
            solver.solve_into(values, lattice, *atoms, settings)
        return Map(values, np.array(lattice.origin), lattice.spacing,
                   description=settings.description())

    def potential_at(self, points: ArrayLike, positions: ArrayLike, charges: ArrayLike, *,
                     atom_groups: ArrayLike | None = None, point_groups: ArrayLike | None = None,
                     **options: Unpack[PotentialOptions]) -> PointValues:
        """As cutcp.potential_at."""
        claim_drivers()
        _options.check_names(options, PotentialOptions)
        with self._lock:
            self._points = self._points or _core.PointSolver(self._devices)
            return PointValues(*self._points.solve(
                _options.reals("points", points, None, 3), *_options.atoms(positions, charges),
                _options.settings_from(options, "coulomb"),
                _options.groups("atom_groups", atom_groups),
                _options.groups("point_groups", point_groups)))


@functools.lru_cache(maxsize=2)
def _shared_solver(**options: Any) -> Solver:
    return Solver(**options)


def potential_map(positions: ArrayLike, charges: ArrayLike, *, out: Map | None = None,
                  **options: Unpack[MapAndDeviceOptions]) -> Map:
    """The potential on a lattice, in e/Å, of charges (n,) in e at positions (n, 3) in Å.

    The options and their defaults are those of `cutcp map`:

    potential="short", "coulomb" or "screened"; cutoff=12; tolerance=1e-4; ionic_strength=0.15;
    temperature=298.15; exclusion=1
    cell: makes the sum periodic. Three lengths, those and three angles, or three edges as rows.
    spacing=0.5; padding=0.5; or origin and counts
    out: an earlier map, whose lattice and memory are reused
    device; kernel="auto"; precision="single" or "double"; portable=False; device_memory, in bytes
    """
    device, others = _options.split(options, MapAndDeviceOptions)
    return _shared_solver(**device).potential_map(positions, charges, out=out, **others)


def potential_at(points: ArrayLike, positions: ArrayLike, charges: ArrayLike, *,
                 atom_groups: ArrayLike | None = None, point_groups: ArrayLike | None = None,
                 **options: Unpack[PointAndDeviceOptions]) -> PointValues:
    """The potential in e/Å, and the field in e/Å², at points (m, 3).

    A point leaves out an atom that it sits on. Given a group's number for each atom and each point,
    it also leaves out the atoms of its own group; a negative number is no group. The options are
    those of potential_map without the lattice and exclusion, but `potential` is "coulomb".
    """
    device, others = _options.split(options, PointAndDeviceOptions)
    return _shared_solver(**device).potential_at(points, positions, charges,
                                                 atom_groups=atom_groups,
                                                 point_groups=point_groups, **others)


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
        self._settings = _options.settings_from(options, "short")
        self._wanted = {_options.choice("statistics", name, _core.Statistic)
                        for name in ([statistics] if isinstance(statistics, str) else statistics)}
        self._threshold = float(threshold)
        self._lock = threading.Lock()
        self._started: tuple[_core.FrameStatistics, _core.Lattice] | None = None

    def add(self, positions: ArrayLike, charges: ArrayLike, cell: ArrayLike | None = None) -> None:
        """Adds a frame, which is periodic if it or the options have a cell."""
        claim_drivers()
        atoms = _options.atoms(positions, charges)
        own_cell = _options.cell_from(cell) or self._settings.cell
        with self._lock:
            if self._started is None:
                lattice = _options.lattice_from(self._options, *atoms, own_cell)
                self._started = (_core.FrameStatistics(self._devices, lattice, self._settings,
                                                       self._wanted, self._threshold), lattice)
            self._started[0].add(*atoms, own_cell)

    @property
    def frames(self) -> int:
        with self._lock:
            return self._started[0].frames() if self._started else 0

    def result(self, statistic: str = "mean") -> Map:
        """Of the frames so far; more may follow."""
        claim_drivers()
        with self._lock:
            if self._started is None:
                raise InputError("no frame has been added")
            statistics, lattice = self._started
            values = statistics.result(_options.choice("statistic", statistic, _core.Statistic))
        return Map(values, np.array(lattice.origin), lattice.spacing, statistic,
                   self._settings.description())

    def reset(self) -> None:
        """Forgets the frames, and keeps the lattice."""
        claim_drivers()
        with self._lock:
            if self._started:
                self._started[0].reset()
