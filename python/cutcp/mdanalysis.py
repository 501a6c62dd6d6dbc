"""Analyses for MDAnalysis, over any atom group with charges and with its transformations.

A run is periodic, in each frame's cell, if the atoms fit that cell and touch their own images;
`periodic` says otherwise. `center` is an atom group whose centre is moved to the origin in each
frame. `fit` is one by which each frame is superimposed on the first, or True for the atoms
themselves. The analyses run on the backends "serial", "multiprocessing" and "dask".
"""
import functools
from collections.abc import Callable, Iterable
from typing import Any, Literal, Unpack

import numpy as np
from MDAnalysis import AtomGroup
from MDAnalysis.core.groups import UpdatingAtomGroup
from numpy.typing import ArrayLike

from . import _arguments, _core, _options, _profiles
from ._analysis import Analysis, elements_of, radii_of, require_group
from ._arguments import Reals
from ._charmm import turn_charmm_atoms
from ._core import InputError
from ._options import MapAndDeviceOptions, PointAndDeviceOptions
from ._profiles import Axis
from ._run import Run, RunFrame
from ._solvers import Bonded, Targets, shared_solver
from ._statistics import FrameStatistics, names_of

__all__ = ["FieldAlongBond", "PotentialAtPoints", "PotentialMap", "PotentialProfile",
           "turn_charmm_atoms"]

_INDICES = {"atom": "ix", "residue": "resindices", "segment": "segindices"}
_LONGEST_BOND = 3  # in Å


class PotentialMap(Analysis):
    """Statistics of the atoms' potential on a lattice, as cutcp.FrameStatistics takes them.

    After run(), `results` has a cutcp.Map under the name of each statistic, and under "count".
    An open sum refuses a molecule that turns or drifts, unless `fit` is given or is False.
    """

    def __init__(self, atoms: AtomGroup, statistics: str | Iterable[str] = "mean", *,
                 periodic: bool | None = None, center: AtomGroup | None = None,
                 fit: AtomGroup | bool | None = None, threshold: float = 0, verbose: bool = False,
                 **options: Unpack[MapAndDeviceOptions]) -> None:
        super().__init__(atoms, periodic, center, fit, verbose)
        if options.get("potential") == "pb" and options.get("radii") is None:
            options["radii"] = radii_of(atoms)
        self._names = names_of(statistics)
        self._names += ["count"] if self._names else []
        self._make_statistics = functools.partial(FrameStatistics, self._names, threshold=threshold,
                                                  fit=False if fit is False else None, **options)
        self._make_statistics()  # A wrong option shows now.
        self._profiles: _profiles.Profiles = ["a profile needs a run"] * 3

    def profile(self, axis: Axis = "z", *, applied_field: float = 0) -> tuple[Reals, Reals]:
        """As cutcp.FrameStatistics.profile: the planes along an axis, and the mean of each."""
        return _profiles.along(self._profiles, axis, applied_field)

    def _start_engine(self, first: RunFrame) -> FrameStatistics:
        statistics = self._make_statistics()
        statistics._start(first, self._periodic)
        return statistics

    def _take(self, frame: RunFrame) -> None:
        self._engine._add(frame)

    def _end_part(self) -> None:
        self.results.profiles = self._engine._profiles.results()
        if not self._is_part:
            self.results.update({name: self._engine.result(name) for name in self._names})
        elif self._names:
            lattice = self._engine._lattice()
            self.results.running = self._engine._statistics.read(lattice)
            self.results.lattice = lattice.origin, lattice.counts, lattice.spacing

    def _ways_to_merge(self) -> dict[str, Callable[[list[Any]], Any]]:
        def merged(parts: list[_core.RunningStatistics]) -> _core.RunningStatistics:
            for part in parts[1:]:
                parts[0].merge(part)
            return parts[0]

        return {"running": merged, "lattice": lambda lattices: lattices[0],
                "profiles": _profiles.merged}

    def _conclude(self) -> None:
        if self.n_frames == 0:
            raise InputError("no frame was chosen")
        self._profiles = self.results.pop("profiles")
        if "running" in self.results:
            running, statistics = self.results.pop("running"), self._make_statistics()
            lattice = _arguments.lattice(*self.results.pop("lattice"))
            for name in self._names:
                values = running.evaluate(_core.Statistic[name], lattice, statistics._devices)
                self.results[name] = statistics._map(name, values, lattice)
        super()._conclude()


class PotentialProfile(PotentialMap):
    """The mean periodic potential of each plane along an axis, which needs no map and no device.

    After run(), `results` has the planes' `positions` and their `potential`, in e/Å.
    `applied_field` is the run's external field along the axis, in V/Å.
    """

    def __init__(self, atoms: AtomGroup, axis: Axis = "z", *, applied_field: float = 0,
                 center: AtomGroup | None = None, verbose: bool = False,
                 **options: Unpack[MapAndDeviceOptions]) -> None:
        super().__init__(atoms, [], periodic=True, center=center, verbose=verbose, **options)
        _arguments.word("axis", axis, *"xyz")
        self._axis, self._applied_field = axis, _arguments.number("applied_field", applied_field)

    def _conclude(self) -> None:
        super()._conclude()
        self.results.positions, self.results.potential = self.profile(
            self._axis, applied_field=self._applied_field)


class PotentialAtPoints(Analysis):
    """The atoms' potential and field in each frame, at fixed points (m, 3) or at other atoms.

    After run(), `results` has `potential` (frames, m), and `field` and `points` (frames, m, 3). A
    point that follows an atom leaves out that "atom", its "residue", or the atom and those "bonded"
    to it within two bonds. An atom group as `leave_out` is a region that every point leaves out.
    The options are those of cutcp.potential_at.

    `split_by` is "residue", "segment", "atom", or a label for each atom. `results` then also has
    the k sorted indices or labels as `parts`, and what each part adds as `potential_parts`
    (frames, m, k) and `field_parts` (frames, m, k, 3).
    """

    def __init__(self, atoms: AtomGroup, points: AtomGroup | ArrayLike, *,
                 leave_out: Literal["atom", "residue", "bonded"] | AtomGroup = "atom",
                 split_by: str | ArrayLike | None = None, periodic: bool | None = None,
                 center: AtomGroup | None = None, fit: AtomGroup | bool | None = None,
                 verbose: bool = False, **options: Unpack[PointAndDeviceOptions]) -> None:
        super().__init__(atoms, periodic, center, fit, verbose)
        self._leave_out: Any = (require_group("leave_out", leave_out, atoms)
                                if isinstance(leave_out, AtomGroup) else
                                _arguments.word("leave_out", leave_out,
                                                "atom", "residue", "bonded"))
        self._points: Any
        if isinstance(points, AtomGroup):
            self._points = require_group("points", points, atoms).atoms  # It no longer updates.
            self._shape: tuple[int, ...] = (len(self._points),)
        elif isinstance(leave_out, AtomGroup) or leave_out == "atom":
            self._points = _arguments.points(points).astype(np.float64)
            self._shape = self._points.shape[:-1]
        else:
            raise InputError(f'`leave_out` can be "{leave_out}" only if the points are atoms')
        self._bonded: Bonded | None = None
        self._labels: Any = None
        if split_by is not None:
            self._number_parts(split_by)
        self._device, self._options = _options.split(options, PointAndDeviceOptions)
        _options.devices_from(self._device)  # A wrong option shows now.
        _options.settings_from(self._options)

    def _find_bonded(self, cell: Reals | None) -> Bonded:
        """Among all atoms of the universe, since a bond may lead through one that is not summed."""
        everything = self._atoms.universe.atoms
        bonds = everything.bonds.indices if hasattr(everything, "bonds") else []
        return Bonded.of(self._points.ix, everything.positions, cell, bonds,
                         elements_of(everything))

    def _number_parts(self, split_by: Any) -> None:
        """An updating group may come to hold any atom of its universe."""
        updates = isinstance(self._atoms, UpdatingAtomGroup)
        atoms = self._atoms.universe.atoms if updates else self._atoms
        if isinstance(split_by, str):
            labels = getattr(atoms, _INDICES[_arguments.word("split_by", split_by, *_INDICES)])
        elif hasattr(split_by, "universe") or np.ndim(split_by) != 1:
            raise _arguments.wrong_type("split_by", '"residue", "segment", "atom" or an array of '
                                        "labels, such as atoms.resnames", split_by)
        elif len(labels := np.asarray(split_by)) != len(atoms):
            raise InputError(f"`split_by` has {len(labels)} labels, and needs one for each of the "
                             f"{len(atoms)} atoms{' of the universe' if updates else ''}")
        self._labels, self._part_of_atom = np.unique(labels, return_inverse=True)

    def _shapes(self) -> dict[str, tuple[int, ...]]:
        """Of one frame's results."""
        shapes = {"potential": self._shape, "field": (*self._shape, 3), "points": (*self._shape, 3)}
        if self._labels is not None:
            shapes["potential_parts"] = (*self._shape, len(self._labels))
            shapes["field_parts"] = (*self._shape, len(self._labels), 3)
        return shapes

    def _prepare(self) -> None:
        for name, shape in self._shapes().items():
            self.results[name] = np.zeros((self.n_frames, *shape))

    def _start_engine(self, first: RunFrame) -> Run:
        if isinstance(self._leave_out, str) and self._leave_out == "bonded":
            self._bonded = self._find_bonded(self._read(self._ts).cell)
        return Run(first, _options.settings_from(self._options), self._periodic)

    def _targets(self, run: Run) -> Targets:
        follows = isinstance(self._points, AtomGroup)
        points = run.moved(self._points.positions) if follows else self._points
        if isinstance(self._leave_out, AtomGroup):
            return Targets(points, region=np.isin(self._atoms.ix, self._leave_out.ix))
        if not follows:
            return Targets(points)
        if self._bonded is None:
            index = _INDICES[self._leave_out]
            return Targets(points, getattr(self._atoms, index), getattr(self._points, index))
        place_of = np.full(len(self._bonded.atom_groups), -1)
        place_of[self._atoms.ix] = np.arange(len(self._atoms))
        others = np.c_[self._bonded.others[:, 0], place_of[self._bonded.others[:, 1]]]
        return Targets(points, self._bonded.atom_groups[self._atoms.ix], self._bonded.point_groups,
                       others=others[others[:, 1] >= 0])

    def _take(self, frame: RunFrame) -> None:
        run, row = self._engine, self._frame_index
        run.load(frame)
        targets = self._targets(run)
        if self._labels is not None:
            updates = isinstance(self._atoms, UpdatingAtomGroup)
            targets = targets._replace(parts=self._part_of_atom[self._atoms.ix if updates else ...],
                                       part_count=len(self._labels))
        potential, field = shared_solver(self._device)._solve_at(targets, run.frame, run.settings)
        if self._labels is not None:
            self.results.potential_parts[row], self.results.field_parts[row] = potential, field
            potential, field = potential.sum(-1), field.sum(-2)
        self.results.points[row] = targets.points
        self.results.potential[row], self.results.field[row] = potential, field

    def _ways_to_merge(self) -> dict[str, Callable[[list[Any]], Any]]:
        return dict.fromkeys(self._shapes(), np.concatenate)

    def _conclude(self) -> None:
        if self._labels is not None:
            self.results.parts = self._labels
        super()._conclude()


class FieldAlongBond(PotentialAtPoints):
    """The atoms' field at the midpoint of a bond, projected on the bond, in each frame.

    `bond` is a group of two atoms, and points from the first to the second. The sum leaves out
    those two, or what `leave_out` says for either. After run(), `results` has `along` (frames,) in
    e/Å², `direction` (frames, 3) and, with `split_by`, `along_parts` (frames, k). The other
    keywords and results are those of PotentialAtPoints, for one point.
    """

    def __init__(self, atoms: AtomGroup, bond: AtomGroup, **keywords: Any) -> None:
        if not isinstance(bond, AtomGroup):
            raise _arguments.wrong_type("bond", "a group of two atoms", bond)
        if len(bond) != 2 or bond[0] == bond[1]:
            raise InputError(f"`bond` must be a group of two atoms, not of {len(bond.unique)}")
        super().__init__(atoms, bond, **keywords)
        self._shape = ()

    def _shapes(self) -> dict[str, tuple[int, ...]]:
        return {**super()._shapes(), "direction": (3,)}

    def _targets(self, run: Run) -> Targets:
        at_ends = super()._targets(run)
        ends = at_ends.points
        step = ends[1] - ends[0]
        if cell := run.settings.cell or run.frame.cell:
            edges = np.array(cell.edges)
            nearest = step - np.round(step @ np.linalg.inv(edges)) @ edges
            # In an open sum, only a real bond reaches across a face.
            if run.settings.cell is not None or np.linalg.norm(nearest) < _LONGEST_BOND:
                step = nearest
        self.results.direction[self._frame_index] = step / np.linalg.norm(step)
        if at_ends.region is not None:
            return Targets(ends[0] + step / 2, region=at_ends.region)
        is_own = np.isin(np.asarray(at_ends.atom_groups), np.asarray(at_ends.point_groups))
        if at_ends.others is not None:
            is_own[np.asarray(at_ends.others)[:, 1]] = True
        return Targets(ends[0] + step / 2, is_own.astype(np.int32) - 1, 0)

    def _conclude(self) -> None:
        direction = self.results.direction
        self.results.along = np.einsum("fx,fx->f", self.results.field, direction)
        if self._labels is not None:
            self.results.along_parts = np.einsum("fkx,fx->fk", self.results.field_parts, direction)
        super()._conclude()
