"""Analyses for MDAnalysis, over any atom group with charges and with its transformations."""
import functools
from collections.abc import Iterable
from typing import Any, Literal, Unpack

import numpy as np
from MDAnalysis import AtomGroup
from MDAnalysis.analysis.base import AnalysisBase
from numpy.typing import ArrayLike

from . import FrameStatistics, InputError, Solver, _options
from ._options import MapAndDeviceOptions, PointAndDeviceOptions, Reals

__all__ = ["PotentialAtPoints", "PotentialMap"]


class _Analysis(AnalysisBase):  # type: ignore[misc]
    def __init__(self, atoms: AtomGroup, periodic: bool, verbose: bool) -> None:
        if not hasattr(atoms, "charges"):
            raise InputError("the atoms have no charges; give an atom group, from a topology such "
                             "as PSF, prmtop, TPR or PQR")
        super().__init__(atoms.universe.trajectory, verbose=verbose)
        self._atoms = atoms
        self._periodic = periodic

    def _cell(self) -> Reals | None:
        if not self._periodic:
            return None
        if self._ts.dimensions is None:
            raise InputError(f"`periodic` needs a cell, and frame {self._ts.frame} has none")
        return np.array(self._ts.triclinic_dimensions, dtype=np.float64)


class PotentialMap(_Analysis):
    """Statistics of the atoms' potential on a lattice, as cutcp.FrameStatistics takes them.

    After run(), `results` has a cutcp.Map under the name of each statistic, and under "count".
    `periodic` uses each frame's cell. Without it, make molecules whole and align them first.
    """

    def __init__(self, atoms: AtomGroup, statistics: str | Iterable[str] = "mean", *,
                 periodic: bool = False, threshold: float = 0, verbose: bool = False,
                 **options: Unpack[MapAndDeviceOptions]) -> None:
        super().__init__(atoms, periodic, verbose)
        self._names = [*([statistics] if isinstance(statistics, str) else statistics), "count"]
        self._make_statistics = functools.partial(FrameStatistics, self._names,
                                                  threshold=threshold, **options)
        self._statistics = self._make_statistics()  # A wrong option shows now.
        self._first_cell: Reals | None = None

    def _single_frame(self) -> None:
        if self._frame_index == 0:
            self._statistics = self._make_statistics()
            self._first_cell = self._cell()
        self._statistics.add(self._atoms.positions, self._atoms.charges, self._cell())

    def _conclude(self) -> None:
        if self.n_frames == 0:
            raise InputError("no frame was chosen")
        for name in self._names:
            self.results[name] = self._statistics.result(name)

    def profile(self, axis: Literal["x", "y", "z"] = "z") -> tuple[Reals, Reals]:
        """The coordinates of the lattice's planes along an axis, and the mean potential in each.

        Excluded points are left out, so a plane that has no others is NaN. With `periodic`, a plane
        counts the points within the first frame's cell, which leaves out those of the padding.
        """
        if axis not in ("x", "y", "z") or "mean" not in self.results:
            raise InputError('a profile needs the axis "x", "y" or "z", and a run with "mean"')
        along = "xyz".index(axis)
        across = tuple(other for other in range(3) if other != along)
        mean = self.results["mean"]
        weights = self.results["count"].values.astype(np.float64)
        if self._first_cell is not None:
            x, y, z = np.ix_(*(mean.coordinates(each) for each in range(3)))
            for a, b, c in np.linalg.inv(self._first_cell).T[list(across)]:
                fraction = a * x + b * y + c * z + 1e-6  # A point on a face counts once.
                weights *= (fraction >= 0) & (fraction < 1)
        with np.errstate(invalid="ignore"):
            values = (weights * mean.values).sum(across) / weights.sum(across)
        return mean.coordinates(along), values


class PotentialAtPoints(_Analysis):
    """The atoms' potential and field in each frame, at fixed points (m, 3) or at other atoms.

    After run(), `results` has `potential` (frames, m), and `field` and `points` (frames, m, 3). A
    point that follows an atom leaves out that "atom" or its "residue". The options are those of
    cutcp.potential_at.
    """

    def __init__(self, atoms: AtomGroup, points: AtomGroup | ArrayLike, *,
                 leave_out: Literal["atom", "residue"] = "atom", periodic: bool = False,
                 verbose: bool = False, **options: Unpack[PointAndDeviceOptions]) -> None:
        super().__init__(atoms, periodic, verbose)
        follows = isinstance(points, AtomGroup)
        if leave_out not in ("atom", "residue") or (leave_out == "residue" and not follows):
            raise InputError('`leave_out` must be "atom", or "residue" if the points are atoms')
        # `atoms` of an updating group is a fixed one.
        self._points: Any = (points.atoms if isinstance(points, AtomGroup)
                             else _options.reals("points", points, None, 3).copy())
        if isinstance(points, AtomGroup) and points.universe is not atoms.universe:
            raise InputError("the atoms to follow must be of the same universe")
        self._group = {"atom": "ix", "residue": "resindices"}[leave_out] if follows else None
        device, self._options = _options.split(options, PointAndDeviceOptions)
        self._solver = Solver(**device)

    def _prepare(self) -> None:
        shape = (self.n_frames, len(self._points))
        self.results.potential = np.zeros(shape)
        self.results.field = np.zeros((*shape, 3))
        self.results.points = np.zeros((*shape, 3))

    def _single_frame(self) -> None:
        options = dict(self._options)
        if self._periodic:
            options["cell"] = self._cell()
        points = self._points
        if self._group:
            options["atom_groups"] = getattr(self._atoms, self._group)
            options["point_groups"] = getattr(points, self._group)
            points = points.positions
        row = self._frame_index
        self.results.points[row] = points
        self.results.potential[row], self.results.field[row] = self._solver.potential_at(
            points, self._atoms.positions, self._atoms.charges, **options)
