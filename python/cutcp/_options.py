"""The keywords that the package's calls share, and their way into the library."""
import enum
import operator
from collections.abc import Mapping, Sequence
from typing import Any, Literal, TypedDict, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._core import InputError

Reals = NDArray[np.float64]
Choice = TypeVar("Choice", bound=enum.Enum)


class DeviceOptions(TypedDict, total=False):
    device: str | int
    kernel: str
    precision: Literal["single", "double"]
    portable: bool
    device_memory: int


class PotentialOptions(TypedDict, total=False):
    potential: Literal["short", "coulomb", "screened"]
    cutoff: float
    tolerance: float
    ionic_strength: float
    temperature: float
    cell: ArrayLike | None


class MapOptions(PotentialOptions, total=False):
    exclusion: float
    spacing: float
    padding: float
    origin: ArrayLike
    counts: Sequence[int]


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


def choice(name: str, word: str, choices: type[Choice]) -> Choice:
    if word not in choices.__members__:
        raise InputError(f"`{name}` must be one of {', '.join(choices.__members__)}, not {word!r}")
    return choices[word]


def reals(name: str, values: ArrayLike, *shape: int | None) -> Reals:
    """A size of None stands for any."""
    array = np.asarray(values)
    if array.dtype.kind not in "fiu":
        raise InputError(f"`{name}` must hold real numbers, not {array.dtype}")
    if array.ndim != len(shape) or any(s not in (None, a) for s, a in zip(shape, array.shape)):
        wanted = str(shape).replace("None", "n")
        raise InputError(f"`{name}` must have the shape {wanted}, not {array.shape}")
    if np.ma.is_masked(values):  # type: ignore[no-untyped-call,unused-ignore]
        raise InputError(f"`{name}` has masked values")
    return np.require(array, np.float64, ["C", "A"])


def atoms(positions: ArrayLike, charges: ArrayLike) -> tuple[Reals, Reals]:
    places = reals("positions", positions, None, 3)
    return places, reals("charges", charges, len(places))


def groups(name: str, values: ArrayLike | None) -> NDArray[np.int32]:
    numbers = reals(name, [] if values is None else values, None)
    if not np.all((np.abs(numbers) < 2**31) & (numbers == np.round(numbers))):
        raise InputError(f"`{name}` must hold whole numbers of 32 bits")
    return numbers.astype(np.int32)


def cell_from(cell: ArrayLike | None) -> _core.Cell | None:
    if cell is None:
        return None
    shape = np.shape(cell)
    if shape not in ((3,), (6,), (3, 3)):
        raise InputError("`cell` must be three lengths, those and three angles, or three edges as "
                         f"rows, not an array of the shape {shape}")
    numbers: Any = reals("cell", cell, *shape).tolist()
    if not np.isfinite(numbers).all():
        raise InputError(f"`cell` must be finite, not {numbers}")
    if shape == (3, 3):
        return _core.Cell(numbers)
    return _core.Cell.from_parameters(numbers[:3], numbers[3:] or [90, 90, 90])


def settings_from(options: Mapping[str, Any], usual: str) -> _core.Settings:
    settings = _core.Settings()
    potential = options.get("potential", usual)
    settings.potential = choice("potential", potential, _core.Potential)
    for name, applies in (("cutoff", potential == "short"), ("tolerance", potential != "short"),
                          ("ionic_strength", potential == "screened"),
                          ("temperature", potential == "screened")):
        if name in options and not applies:
            raise InputError(f"`{name}` does not apply to the potential '{potential}'")
    for name in ("cutoff", "tolerance", "exclusion"):
        if name in options:
            setattr(settings, name, float(options[name]))
    if potential == "screened":
        settings.debye_length = _core.debye_length_of(
            float(options.get("ionic_strength", _core.default_ionic_strength)),
            float(options.get("temperature", _core.default_temperature)))
    settings.cell = cell_from(options.get("cell"))
    settings.validate()
    return settings


def lattice_from(options: Mapping[str, Any], positions: Reals, charges: Reals,
                 cell: _core.Cell | None) -> _core.Lattice:
    spacing = float(options.get("spacing", _core.default_spacing))
    if "origin" in options or "counts" in options:
        if "origin" not in options or "counts" not in options or "padding" in options:
            raise InputError("`origin` and `counts` go together, and without `padding`")
        return lattice_at(options["origin"], options["counts"], spacing)
    padding = float(options.get("padding", _core.default_padding))
    if cell is not None:
        return _core.Lattice.around_cell(cell, spacing, padding)
    return _core.Lattice.around(positions, charges, spacing, padding)


def lattice_at(origin: ArrayLike, counts: Sequence[int], spacing: float) -> _core.Lattice:
    sizes = [operator.index(count) for count in counts]
    if len(sizes) != 3 or not all(0 < size < 2**31 for size in sizes):
        raise InputError(f"a lattice needs three counts from 1 up, not {tuple(sizes)}")
    return _core.Lattice(list(reals("origin", origin, 3)), sizes, float(spacing))


def devices_from(options: Mapping[str, Any]) -> _core.DeviceOptions:
    check_names(options, DeviceOptions)
    memory = operator.index(options.get("device_memory", 0))
    if not 0 <= memory < 2**63:
        raise InputError(f"`device_memory` must be a number of bytes, not {memory}")
    return _core.DeviceOptions(
        str(options.get("device", "")),
        choice("kernel", options.get("kernel", "auto"), _core.Kernel),
        choice("precision", options.get("precision", "single"), _core.Precision),
        bool(options.get("portable")), memory)
