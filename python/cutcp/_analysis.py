"""What the analyses for MDAnalysis share: reading a frame, and running in parts."""
import copy
import functools
from collections.abc import Callable
from types import SimpleNamespace
from typing import Any

import numpy as np
from MDAnalysis import AtomGroup
from MDAnalysis.analysis.base import AnalysisBase, Results
from MDAnalysis.core.groups import UpdatingAtomGroup

from . import _arguments, _charmm, _core, _warnings
from ._core import InputError
from ._process import claim_drivers
from ._run import NO_POSITIONS, RunFrame


def require_group(name: str, group: Any, atoms: AtomGroup) -> AtomGroup:
    if not isinstance(group, AtomGroup):
        raise _arguments.wrong_type(name, "an atom group", group)
    if group.universe is not atoms.universe:
        raise InputError(f"`{name}` must be of the same universe as the atoms")
    return group


def elements_of(atoms: AtomGroup) -> list[int]:
    """Atomic numbers, by the rule for a topology that states none."""
    if not (hasattr(atoms, "names") and hasattr(atoms, "masses")):
        return []
    residues = getattr(atoms, "resnames", [""] * len(atoms))
    return list(map(functools.cache(_core.element_by_mass), atoms.names, residues,
                    atoms.masses.tolist()))


def radii_of(atoms: AtomGroup) -> list[float]:
    """Their own, or else Bondi's by element."""
    if isinstance(atoms, UpdatingAtomGroup):
        raise InputError("the potential 'pb' needs the same atoms in each frame")
    frame = _core.Frame()
    frame.load(atoms.positions, np.zeros(len(atoms)), None)
    frame.elements = elements_of(atoms)
    frame.radii = atoms.radii.tolist() if hasattr(atoms, "radii") else []
    return frame.radii_for_pb()


def joined_lists(lists: list[list[Any]]) -> list[Any]:
    return [item for items in lists for item in items]


class Analysis(AnalysisBase):  # type: ignore[misc]
    """MDAnalysis may split a run into parts, and give them to other processes.

    Each part starts from the whole run's first frame, which sets the lattice and the centring, so
    its results are those of a serial run. `_engine` holds the library's objects, which cannot be
    pickled, from a part's first frame to its last.
    """

    _analysis_algorithm_is_parallelizable = True

    @classmethod
    def get_supported_backends(cls) -> tuple[str, ...]:
        return "serial", "multiprocessing", "dask"

    def __init__(self, atoms: AtomGroup, periodic: bool | None, center: AtomGroup | None,
                 fit: AtomGroup | bool | None, verbose: bool) -> None:
        if not hasattr(type(atoms), "positions"):
            raise _arguments.wrong_type("atoms", "an atom group, such as universe.atoms", atoms)
        if not hasattr(atoms, "charges"):
            raise InputError("the atoms have no charges; load a topology that has them, such as "
                             "PSF, prmtop, TPR or PQR")
        super().__init__(atoms.universe.trajectory, verbose=verbose)
        self._atoms = atoms
        self._periodic = None if periodic is None else _arguments.flag("periodic", periodic)
        self._center = None if center is None else require_group("center", center, atoms)
        group = atoms if fit is True else fit
        self._fit = None if group is None or group is False else require_group("fit", group, atoms)
        self._turned_files: list[bool] = []
        self._has_workers = self._is_part = False
        self._first: RunFrame | None = None
        self._engine: Any = None

    def _start_engine(self, first: RunFrame) -> Any:
        raise NotImplementedError

    def _take(self, frame: RunFrame) -> None:
        raise NotImplementedError

    def _end_part(self) -> None:
        """Called after the last frame, while there still is an engine."""

    def _ways_to_merge(self) -> dict[str, Callable[[list[Any]], Any]]:
        """For each of a part's results."""
        raise NotImplementedError

    def _read(self, step: Any) -> RunFrame:
        cell = None if step.dimensions is None else step.triclinic_dimensions.astype(np.float64)
        if cell is not None and not (np.isfinite(cell).all() and np.linalg.det(cell) > 1e-6):
            if self._periodic is None and cell.any():
                raise InputError(f"frame {step.frame}: the cell is damaged; mend it, or use "
                                 "`periodic=False` for open boundaries")
            cell = None
        if cell is not None and np.allclose(cell, np.eye(3)):  # a placeholder
            cell = None
        if cell is not None and _charmm.has_turned_cell(self._trajectory, self._turned_files):
            cell = _charmm.own_edges(cell)
        center, fit = (NO_POSITIONS if group is None else group.positions
                       for group in (self._center, self._fit))
        if self._center is not None and len(center) == 0 or self._fit is not None and len(fit) == 0:
            raise InputError(f"`center` or `fit` has no atoms in frame {step.frame}")
        return RunFrame(int(step.frame),
                        *_arguments.atoms(self._atoms.positions, self._atoms.charges), cell,
                        center, fit)

    def _single_frame(self) -> None:
        claim_drivers()
        frame = self._read(self._ts)
        if self._frame_index == 0:
            self._first = self._first if self._is_part else frame
            assert self._first
            self._engine = self._start_engine(self._first)
        self._take(frame)
        if self._frame_index == self.n_frames - 1:
            self._end_part()
            self._engine = None

    # ---- The steps of AnalysisBase.run, in their order ----

    def _configure_backend(self, *arguments: Any, **keywords: Any) -> Any:
        from . import _backend  # MDAnalysis has backends from release 2.8 on.
        backend = super()._configure_backend(*arguments, **keywords)
        self._has_workers = _backend.has_workers(backend)
        return _backend.without_fork(backend)

    def _setup_frames(self, *arguments: Any, **keywords: Any) -> None:
        super()._setup_frames(*arguments, **keywords)
        self._first = self._engine = None
        self._turned_files = _charmm.turned_files(self._trajectory)

    def _setup_computation_groups(self, *arguments: Any, **keywords: Any) -> Any:
        groups = super()._setup_computation_groups(*arguments, **keywords)
        if self.n_frames > 0 and (len(groups) > 1 or self._has_workers):
            self._first = self._read(self._trajectory[int(groups[0][0, 1])])
        return groups

    def _compute(self, *arguments: Any, **keywords: Any) -> Any:
        if self._first is None:
            return super()._compute(*arguments, **keywords)
        # The serial backend would run every part on this one object, and keep only the last.
        part = copy.copy(self)
        part._is_part, part.results = True, Results()
        with _warnings.held_back() as part.results.warnings:
            AnalysisBase._compute(part, *arguments, **keywords)
        return SimpleNamespace(frames=part.frames, times=part.times, results=part.results)

    def _get_aggregator(self) -> Any:
        from MDAnalysis.analysis.results import ResultsGroup
        return ResultsGroup({**self._ways_to_merge(), "warnings": joined_lists})

    def _conclude(self) -> None:
        _warnings.warn_once_each(self.results.pop("warnings", []))
