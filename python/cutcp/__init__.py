"""The Coulomb potential of point charges, on a lattice or at points, on any OpenCL device.

Lengths are in Å, charges in e, potentials in e/Å and fields in e/Å². `factor` converts them.
"""
import json
import os
from pathlib import Path
from typing import Any, NamedTuple, Unpack

from . import _arguments, _core, _options
from ._core import DeviceError, InputError
from ._files import Frame, Topology, read, read_frames, read_pqr, read_radii
from ._map import Map, factor
from ._process import claim_drivers
from ._solvers import PointValues, Solver, contributions_at, potential_at, potential_map
from ._statistics import FrameStatistics

__all__ = ["Device", "DeviceError", "Frame", "FrameStatistics", "InputError", "Map", "PointValues",
           "Solver", "Topology", "bench", "contributions_at", "devices", "factor", "potential_at",
           "potential_map", "read", "read_frames", "read_pqr", "read_radii"]
__version__ = _core.version

_program = Path(_core.__file__).with_name("cutcp.exe" if os.name == "nt" else "cutcp")


class Device(NamedTuple):
    number: int  #: what the option `device` takes
    name: str
    type: str
    platform: str
    driver: str
    compute_units: int
    memory_bytes: int
    has_float64: bool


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
