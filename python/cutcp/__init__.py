"""The Coulomb potential of point charges, on a lattice or at points, on any OpenCL device.

Lengths are in Å, charges in e, potentials in e/Å and fields in e/Å². `factor` converts them.
"""
import json
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple, Unpack

import numpy as np

from . import _arguments, _core, _options
from ._arguments import Reals
from ._core import DeviceError, InputError
from ._map import Map, factor
from ._process import claim_drivers
from ._solvers import PointValues, Solver, contributions_at, potential_at, potential_map
from ._statistics import FrameStatistics

__all__ = ["Device", "DeviceError", "Frame", "FrameStatistics", "InputError", "Map", "PointValues",
           "Solver", "bench", "contributions_at", "devices", "factor", "potential_at",
           "potential_map", "read_pqr"]
__version__ = _core.version

_program = Path(_core.__file__).with_name("cutcp.exe" if os.name == "nt" else "cutcp")


class Frame(NamedTuple):
    positions: Reals
    charges: Reals
    cell: Reals | None  #: its three edges, as rows; None also if the space group is not P 1


class Device(NamedTuple):
    number: int  #: what the option `device` takes
    name: str
    type: str
    platform: str
    driver: str
    compute_units: int
    memory_bytes: int
    has_float64: bool


def read_pqr(path: str | os.PathLike[str], *, model: int | None = None,
             skip_residues: str | Sequence[str] = ()) -> Frame:
    """Reads one model of a PQR file, or makes a workload such as "water:40"."""
    names = skip_residues.split(",") if isinstance(skip_residues, str) else list(skip_residues)
    number = None if model is None else _arguments.whole_number("model", model)
    positions, charges, cell = _core.read_pqr(_arguments.path("path", path), number, names)
    return Frame(positions, charges, None if cell is None else np.array(cell.edges))


def devices() -> list[Device]:
    """The OpenCL devices of this machine."""
    claim_drivers()
    return [Device(*facts) for facts in _core.devices()]


def bench(workload: str | os.PathLike[str] = "water:100", *, repeats: int | None = None,
          sustain: float | None = None, spacing: float = _core.default_spacing,
          periodic: bool = False,
          **options: Unpack[_options.PointAndDeviceOptions]) -> dict[str, Any]:
    """Runs `cutcp bench`, and returns what its result file would hold.

    The driver runs in a second process. A result that failed or is wrong says so, and has no score.
    """
    device, others = _options.split(options, _options.PointAndDeviceOptions)
    if others.get("cell") is not None:
        raise InputError("a benchmark takes the workload's own cell; use `periodic`")
    for name in ("smear", "dielectric"):
        if others.get(name) is not None:
            raise InputError(f"a benchmark takes no `{name}`")
    report: dict[str, Any] = json.loads(_core.bench(
        _arguments.path("workload", workload), _options.devices_from(device),
        _options.settings_from({"potential": "short", **others}), _arguments.one_spacing(spacing),
        _arguments.flag("periodic", periodic), repeats, sustain, str(_program)))
    return report
