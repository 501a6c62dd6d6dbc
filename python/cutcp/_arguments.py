"""Checks of single arguments, with errors that name them."""
import enum
import operator
import os
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._core import InputError

Reals = NDArray[np.float64]
Floats = NDArray[np.floating[Any]]  #: float32 or float64, with any strides
Integers = NDArray[np.signedinteger[Any]]  #: int32 or int64, likewise
Choice = TypeVar("Choice", bound=enum.Enum)


class WrongType(InputError, TypeError):
    """An argument of the wrong type."""


def wrong_type(name: str, wanted: str, value: object) -> WrongType:
    return WrongType(f"`{name}` must be {wanted}, not {type(value).__name__}")


def number(name: str, value: Any, wanted: str = "one number") -> float:
    try:
        return float(value)
    except (TypeError, ValueError):
        raise wrong_type(name, wanted, value) from None


def whole_number(name: str, value: Any) -> int:
    try:
        return operator.index(value)
    except TypeError:
        raise wrong_type(name, "a whole number", value) from None


def flag(name: str, value: Any) -> bool:
    if value is not None and not isinstance(value, int | np.bool_ | np.integer):
        raise wrong_type(name, "True or False", value)
    return bool(value)


def path(name: str, value: Any) -> str:
    if not isinstance(value, str | bytes | os.PathLike):
        raise wrong_type(name, "a path", value)
    return os.fsdecode(value)


def word(name: str, value: Any, *choices: str) -> str:
    wanted = f"one of {', '.join(choices)}"
    if not isinstance(value, str):
        raise wrong_type(name, wanted, value)
    if value not in choices:
        raise InputError(f"`{name}` must be {wanted}, not {value!r}")
    return value


def choice(name: str, value: Any, choices: type[Choice]) -> Choice:
    return choices[word(name, value, *choices.__members__)]


def real_array(name: str, values: ArrayLike) -> NDArray[Any]:
    try:
        array = np.asarray(values)
    except ValueError:
        raise InputError(f"`{name}` must have rows of one length") from None
    if array.dtype.kind not in "fiu":
        found = type(values).__name__ if array.dtype == object else array.dtype
        raise WrongType(f"`{name}` must hold real numbers, not {found}")
    if np.ma.is_masked(values):  # type: ignore[no-untyped-call,unused-ignore]
        raise InputError(f"`{name}` has masked values")
    return array


def floats(name: str, values: ArrayLike, *shape: int | None) -> Floats:
    """A size of None stands for any. The usual arrays are neither copied nor read."""
    array = real_array(name, values)
    if array.ndim != len(shape) or any(s not in (None, a) for s, a in zip(shape, array.shape)):
        wanted = str(shape).replace("None", "n")
        raise InputError(f"`{name}` must have the shape {wanted}, not {array.shape}")
    usable = array.dtype in (np.float32, np.float64) and array.flags.aligned
    return array if usable else array.astype(np.float64)


def integers(name: str, values: ArrayLike | None) -> Integers:
    """A flat array. The library checks the range of the usual arrays as it copies them."""
    array = real_array(name, np.empty(0, np.int32) if values is None else values).reshape(-1)
    if array.dtype in (np.int32, np.int64) and array.flags.aligned:
        return array
    numbers = array.astype(np.float64)
    if not np.all((np.abs(numbers) < 2**31) & (numbers == np.round(numbers))):
        raise InputError(f"`{name}` must hold whole numbers of 32 bits")
    return numbers.astype(np.int32)


def indices(name: str, values: ArrayLike, count: int) -> Integers:
    """From a mask of that many atoms, or from their indices."""
    array = np.asarray(values)
    if array.dtype != bool:
        return integers(name, array)
    if array.shape != (count,):
        raise InputError(f"as a mask, `{name}` must have the shape ({count},), not {array.shape}")
    return np.flatnonzero(array)


def atoms(positions: ArrayLike, charges: ArrayLike) -> tuple[Floats, Floats]:
    places = floats("positions", positions, None, 3)
    return places, floats("charges", charges, len(places))


def points(values: ArrayLike) -> Floats:
    array = real_array("points", values)
    if array.shape[-1:] != (3,):
        raise InputError(f"`points` must have the shape (3,) or (..., 3), not {array.shape}")
    return floats("points", array, *array.shape)


def cell(values: ArrayLike | None) -> _core.Cell | None:
    if values is None:
        return None
    array = real_array("cell", values)
    if array.shape not in ((3,), (6,), (3, 3)):
        raise InputError("`cell` must be three lengths, those and three angles, or three edges as "
                         f"rows, not an array of the shape {array.shape}")
    numbers: Any = array.astype(np.float64).tolist()
    if not np.isfinite(array).all():
        raise InputError(f"`cell` must be finite, not {numbers}")
    if array.shape == (3, 3):
        return _core.Cell(numbers)
    return _core.Cell.from_parameters(numbers[:3], numbers[3:] or [90, 90, 90])


def lattice(origin: ArrayLike, counts: Any, spacing: Any) -> _core.Lattice:
    if np.ndim(counts) != 1:
        raise wrong_type("counts", "three whole numbers", counts)
    sizes = [whole_number("counts", count) for count in counts]
    if len(sizes) != 3 or not all(0 < size < 2**31 for size in sizes):
        raise InputError(f"a lattice needs three counts from 1 up, not {tuple(sizes)}")
    return _core.Lattice(floats("origin", origin, 3).tolist(), sizes, one_spacing(spacing))


def one_spacing(spacing: Any) -> float:
    return number("spacing", spacing, "one number for all three axes (for a grid with three "
                  "spacings, pass its points to potential_at)")
