"""The keywords that the package's calls share, and their way into the library."""
from collections.abc import Mapping, Sequence
from typing import Any, Literal, TypedDict

import numpy as np
from numpy.typing import ArrayLike

from . import _arguments, _core
from ._arguments import choice, number
from ._core import InputError
from ._map import Map

_LATTICE_OPTIONS = ("spacing", "padding", "origin", "counts", "like")
_SOLVATION_NUMBERS = ("solute_dielectric", "probe_radius", "ion_radius")


class DeviceOptions(TypedDict, total=False):
    device: str | int
    kernel: str
    precision: Literal["single", "double"]
    portable: bool
    device_memory: int


class PotentialOptions(TypedDict, total=False):
    potential: Literal["short", "coulomb", "screened", "pb"]
    cutoff: float
    tolerance: float
    ionic_strength: float
    temperature: float
    dielectric: float
    smear: float | None
    cell: ArrayLike | None


class MapOptions(PotentialOptions, total=False):
    exclusion: float
    spacing: float
    padding: float
    origin: ArrayLike
    counts: Sequence[int]
    like: Map | None
    radii: ArrayLike | None
    linear: bool
    solute_dielectric: float
    probe_radius: float
    ion_radius: float
    sharp_boundary: bool


class MapAndDeviceOptions(MapOptions, DeviceOptions, total=False):
    pass


class PointAndDeviceOptions(PotentialOptions, DeviceOptions, total=False):
    pass


def check_names(options: Mapping[str, Any], known: type) -> None:
    for name in options:
        if name not in known.__annotations__:
            raise TypeError(f"there is no option `{name}`; "
                            f"the options are {', '.join(known.__annotations__)}")


def split(options: Mapping[str, Any], known: type) -> tuple[dict[str, Any], dict[str, Any]]:
    """Returns the options for the device, and the others."""
    check_names(options, known)
    others = dict(options)
    return {name: others.pop(name) for name in options if name in DeviceOptions.__annotations__}, \
        others


def settings_from(options: Mapping[str, Any]) -> _core.Settings:
    settings = _core.Settings()
    if options.get("smear") is not None:
        settings.smear = number("smear", options["smear"])
        if settings.smear == 0:  # To the library, that is no smearing.
            raise InputError(f"`smear` must be from {_core.least_smear:g} to "
                             f"{_core.most_smear:g}, or None, not 0")
    potential = options.get("potential", "short" if "cutoff" in options else "coulomb")
    settings.potential = choice("potential", potential, _core.Potential)
    has_salt = potential in ("screened", "pb")
    for name, applies in (("cutoff", potential == "short"), ("tolerance", potential != "short"),
                          ("ionic_strength", has_salt), ("temperature", has_salt),
                          *((name, potential == "pb") for name in
                            ("radii", "linear", "sharp_boundary", *_SOLVATION_NUMBERS))):
        if name in options and not applies:
            raise InputError(f"`{name}` does not apply to the potential '{potential}'")
    for name in ("cutoff", "tolerance", "exclusion", "dielectric"):
        if name in options:
            setattr(settings, name, number(name, options[name]))
    temperature = number("temperature", options.get("temperature", _core.default_temperature))
    if has_salt:
        settings.debye_length = _core.debye_length_of(
            number("ionic_strength", options.get("ionic_strength", _core.default_ionic_strength)),
            temperature)
    if potential == "pb":
        solvation = settings.solvation
        for name in set(_SOLVATION_NUMBERS) & set(options):
            setattr(solvation, name, number(name, options[name]))
        solvation.linear = _arguments.flag("linear", options.get("linear"))
        solvation.smooth = not _arguments.flag("sharp_boundary", options.get("sharp_boundary"))
        solvation.temperature = temperature
    settings.cell = _arguments.cell(options.get("cell"))
    settings.validate()
    return settings


def radii_from(options: Mapping[str, Any], settings: _core.Settings) -> list[float]:
    """Empty unless the potential needs them."""
    if settings.potential != _core.Potential.pb:
        return []
    if options.get("radii") is None:
        raise InputError("the potential 'pb' needs `radii`, such as those of cutcp.read_radii")
    radii: list[float] = _arguments.floats("radii", options["radii"], None).tolist()
    return radii


def lattice_from(options: Mapping[str, Any], out: Map | None = None) -> _core.LatticeOptions:
    """A lattice that the options fix, or else the way to lay one around the atoms or the cell."""
    given = [name for name in _LATTICE_OPTIONS if options.get(name) is not None]
    spacing = _arguments.one_spacing(options.get("spacing", _core.default_spacing))
    padding = number("padding", options["padding"]) if "padding" in options else None
    fixed = None
    if out is not None or "like" in given:
        name, model = ("like", options["like"]) if out is None else ("out", out)
        if not isinstance(model, Map):
            raise _arguments.wrong_type(name, "a cutcp.Map", model)
        if others := [other for other in given if other != name]:
            raise InputError(f"`{name}` has its own lattice, so `{others[0]}` does not apply")
        fixed = model._lattice()
    elif "origin" in given or "counts" in given:
        if "origin" not in given or "counts" not in given or "padding" in given:
            raise InputError("`origin` and `counts` go together, and without `padding`")
        fixed = _arguments.lattice(options["origin"], options["counts"], spacing)
    return _core.LatticeOptions(spacing, padding, fixed)


def map_from(values: _arguments.Floats, lattice: _core.Lattice, options: Mapping[str, Any],
             settings: _core.Settings, quantity: str = "potential") -> Map:
    """The settings are those of the options."""
    return Map(values, np.array(lattice.origin), lattice.spacing, quantity, settings.description(),
               float(options.get("temperature", _core.default_temperature)),
               settings.exclusion_radius() if options.get("exclusion") != 0 else 0,
               settings.potential == _core.Potential.short)


def devices_from(options: Mapping[str, Any]) -> _core.DeviceOptions:
    check_names(options, DeviceOptions)
    memory = _arguments.whole_number("device_memory", options.get("device_memory", 0))
    if not 0 <= memory < 2**63:
        raise InputError(f"`device_memory` must be a number of bytes, not {memory}")
    device = options.get("device", "")
    if not isinstance(device, str) and not hasattr(device, "__index__"):
        raise _arguments.wrong_type("device", 'a number, or a text such as "gpu" or "0,1"', device)
    return _core.DeviceOptions(
        str(device), choice("kernel", options.get("kernel", "auto"), _core.Kernel),
        choice("precision", options.get("precision", "single"), _core.Precision),
        _arguments.flag("portable", options.get("portable")), memory)
