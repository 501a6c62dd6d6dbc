"""Maps, and values at points."""
import functools
import threading
from collections.abc import Mapping
from typing import Any, NamedTuple, Unpack

import numpy as np
from numpy.typing import ArrayLike

from . import _arguments, _core, _options
from ._arguments import Floats, Integers, Reals
from ._core import InputError
from ._map import Map
from ._options import (DeviceOptions, MapAndDeviceOptions, MapOptions, PointAndDeviceOptions,
                       PotentialOptions)
from ._process import claim_drivers


class PointValues(NamedTuple):
    potential: Reals  #: in e/Å, with the shape of the points without their last axis
    field: Reals  #: in e/Å², with a last axis for x, y and z


class Bonded(NamedTuple):
    """What points at some atoms leave out: those atoms, and all within two bonds of them."""

    atom_groups: Integers
    point_groups: Integers
    others: Integers  #: rows of a point and a further atom

    @classmethod
    def of(cls, atoms: ArrayLike, positions: ArrayLike, cell: ArrayLike | None, bonds: ArrayLike,
           elements: ArrayLike) -> "Bonded":
        frame = _core.Frame()
        places = _arguments.floats("positions", positions, None, 3)
        frame.load(places, np.zeros(len(places)), _arguments.cell(cell))
        frame.elements = np.asarray(elements).tolist()
        of_atoms, of_points, pairs = (np.array(numbers, np.int32) for numbers in frame.bonded_atoms(
            _arguments.integers("bonds", bonds), _arguments.indices("atoms", atoms, len(places))))
        return cls(of_atoms, of_points, pairs.reshape(-1, 2))


class Targets(NamedTuple):
    """Where the values are wanted, what each point leaves out, and the parts to split them into."""

    points: Floats
    atom_groups: ArrayLike | None = None
    point_groups: ArrayLike | None = None
    parts: Integers | None = None
    part_count: int = 0
    others: ArrayLike | None = None
    region: ArrayLike | None = None

    def leaving_out(self, leave_out: Bonded | ArrayLike | None) -> "Targets":
        if leave_out is None:
            return self
        if self.atom_groups is not None or self.point_groups is not None:
            raise InputError("give either `leave_out` or groups")
        if isinstance(leave_out, Bonded):
            return self._replace(**leave_out._asdict())
        return self._replace(region=leave_out)


class Solver:
    """Keeps compiled programs and buffers between calls. Threads that share one take turns."""

    def __init__(self, **options: Unpack[DeviceOptions]) -> None:
        self._devices = _options.devices_from(options)
        self._lock = threading.RLock()
        self._atoms = _core.Frame()
        self._maps: dict[_core.Potential, _core.Solver] = {}  # each has its own tuning
        self._points: _core.PointSolver | None = None
        self._pb: _core.PbSolver | None = None

    @functools.cached_property
    def _engine(self) -> _core.Engine:
        return _core.Engine(self._devices)

    def potential_map(self, positions: ArrayLike, charges: ArrayLike, *, out: Map | None = None,
                      **options: Unpack[MapOptions]) -> Map:
        """As cutcp.potential_map."""
        claim_drivers()
        _options.check_names(options, MapOptions)
        settings = _options.settings_from(options)
        choice = _options.lattice_from(options, out)
        radii = _options.radii_from(options, settings)
        if out is not None and not (isinstance(out.values, np.ndarray)
                                    and out.values.flags.f_contiguous and out.values.flags.behaved):
            raise InputError("the values of `out` must be writable, and in Fortran's order")
        with self._lock:
            self._load(positions, charges, settings)
            lattice = choice.around(self._atoms, settings)
            self._atoms.radii = radii
            values = self._solve(lattice, settings, None if out is None else out.values)
        return _options.map_from(values, lattice, options, settings)

    def _solve(self, lattice: _core.Lattice, settings: _core.Settings,
               out: Floats | None) -> Floats:
        if settings.potential == _core.Potential.pb:
            self._pb = self._pb or _core.PbSolver(self._engine)
            values = self._pb.solve(lattice, self._atoms, settings)
            if out is not None:
                out[...] = values
            return values if out is None else out
        if settings.potential not in self._maps:
            self._maps[settings.potential] = _core.Solver(self._engine, settings)
        if out is None:
            return self._maps[settings.potential].solve(lattice, self._atoms, settings)
        self._maps[settings.potential].solve_into(out, lattice, self._atoms, settings)
        return out

    def potential_at(self, points: ArrayLike, positions: ArrayLike, charges: ArrayLike, *,
                     atom_groups: ArrayLike | None = None, point_groups: ArrayLike | None = None,
                     leave_out: Bonded | ArrayLike | None = None,
                     **options: Unpack[PotentialOptions]) -> PointValues:
        """As cutcp.potential_at."""
        targets = Targets(_arguments.points(points), atom_groups, point_groups)
        return self._load_and_solve_at(targets.leaving_out(leave_out), positions, charges, options)

    def contributions_at(self, points: ArrayLike, positions: ArrayLike, charges: ArrayLike,
                         parts: ArrayLike, *, atom_groups: ArrayLike | None = None,
                         point_groups: ArrayLike | None = None,
                         leave_out: Bonded | ArrayLike | None = None,
                         **options: Unpack[PotentialOptions]) -> PointValues:
        """As cutcp.contributions_at."""
        numbers = _arguments.integers("parts", parts)
        targets = Targets(_arguments.points(points), atom_groups, point_groups, numbers,
                          min(int(numbers.max(initial=-1)) + 1, 2**31 - 1))
        return self._load_and_solve_at(targets.leaving_out(leave_out), positions, charges, options)

    def _load(self, positions: ArrayLike, charges: ArrayLike, settings: _core.Settings) -> None:
        self._atoms.load(*_arguments.atoms(positions, charges), None)
        self._atoms.check(settings)

    def _load_and_solve_at(self, targets: Targets, positions: ArrayLike, charges: ArrayLike,
                           options: Mapping[str, Any]) -> PointValues:
        claim_drivers()
        _options.check_names(options, PotentialOptions)
        settings = _options.settings_from(options)
        with self._lock:
            self._load(positions, charges, settings)
            return self._solve_at(targets, self._atoms, settings)

    def _solve_at(self, targets: Targets, atoms: _core.Frame,
                  settings: _core.Settings) -> PointValues:
        shape = targets.points.shape[:-1]
        given = np.asarray(targets.point_groups).shape
        if len(given) > 1 and given != shape:
            raise InputError(f"`point_groups` must have the shape {shape}, not {given}")
        with self._lock:
            self._points = self._points or _core.PointSolver(self._engine)
            potential, field = self._points.solve(
                targets.points.reshape(-1, 3), atoms, settings,
                _arguments.integers("atom_groups", targets.atom_groups),
                _arguments.integers("point_groups", targets.point_groups),
                None if targets.region is None else
                _arguments.indices("leave_out", targets.region, atoms.size),
                _arguments.integers("leave_out", targets.others), targets.parts, targets.part_count)
        if targets.parts is not None:
            shape += (targets.part_count,)
        return PointValues(potential.reshape(shape), field.reshape(*shape, 3))


@functools.lru_cache(maxsize=2)
def _cached_solver(**options: Any) -> Solver:
    return Solver(**options)


def shared_solver(options: Mapping[str, Any]) -> Solver:
    """The solver that all calls with these device options share."""
    _options.devices_from(options)  # The cache would refuse a list without naming its option.
    return _cached_solver(**options)


def potential_map(positions: ArrayLike, charges: ArrayLike, *, out: Map | None = None,
                  **options: Unpack[MapAndDeviceOptions]) -> Map:
    """The potential on a lattice, in e/Å, of charges (n,) in e at positions (n, 3) in Å.

    The options and their defaults are those of `cutcp map`:

    potential="coulomb", "screened", or "short", which a `cutoff` implies; tolerance=1e-4;
    ionic_strength=0.15; temperature=298.15; dielectric=1, or 78.54 for "screened"; smear=None, or
    the standard deviation of Gaussian charges; exclusion=0, or 1 for "short".

    potential="pb" is Poisson-Boltzmann's, and needs `radii` (n,) in Å. It takes those options for
    the salt and the solvent, and linear=False; solute_dielectric=2; probe_radius=1.4; ion_radius=2;
    sharp_boundary=False.

    cell=None. Three lengths, those and three angles, or three edges as rows make the sum periodic.

    spacing=0.5; padding=5 around the atoms, or 0.5 around the cell. Or fix the lattice with
    `origin` and `counts`, or `like` an earlier map. `out` is an earlier map to overwrite.

    device, kernel, precision, portable and device_memory say where and how the sum runs.
    """
    device, others = _options.split(options, MapAndDeviceOptions)
    return shared_solver(device).potential_map(positions, charges, out=out, **others)


def potential_at(points: ArrayLike, positions: ArrayLike, charges: ArrayLike, *,
                 atom_groups: ArrayLike | None = None, point_groups: ArrayLike | None = None,
                 leave_out: Bonded | ArrayLike | None = None,
                 **options: Unpack[PointAndDeviceOptions]) -> PointValues:
    """The potential in e/Å, and the field in e/Å², at one point (3,) or at points (..., 3).

    The potential has the shape (...), and the field (..., 3). A point leaves out an atom that it
    sits on. Given a group's number for each atom and each point, it also leaves out the atoms of
    its own group; a negative number is no group. Or `leave_out` is a region that all points leave
    out, as a mask or indices of atoms, or the result of Topology.bonded.

    The options are those of potential_map without the lattice, the exclusion and "pb", and with a
    default tolerance of 1e-5.
    """
    device, others = _options.split(options, PointAndDeviceOptions)
    return shared_solver(device).potential_at(points, positions, charges, atom_groups=atom_groups,
                                              point_groups=point_groups, leave_out=leave_out,
                                              **others)


def contributions_at(points: ArrayLike, positions: ArrayLike, charges: ArrayLike, parts: ArrayLike,
                     *, atom_groups: ArrayLike | None = None,
                     point_groups: ArrayLike | None = None,
                     leave_out: Bonded | ArrayLike | None = None,
                     **options: Unpack[PointAndDeviceOptions]) -> PointValues:
    """The values of potential_at, split into what each part of the atoms adds.

    `parts` has a number from 0 to k - 1 for each atom, such as that of its residue. The potential
    has the shape (..., k), and the field (..., k, 3). The time grows as the atoms times the points.
    """
    device, others = _options.split(options, PointAndDeviceOptions)
    return shared_solver(device).contributions_at(points, positions, charges, parts,
                                                  atom_groups=atom_groups,
                                                  point_groups=point_groups, leave_out=leave_out,
                                                  **others)
