"""Values on a lattice, and their units."""
import os
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from . import _arguments, _core
from ._arguments import Floats, Reals, number
from ._core import InputError

_PURE_NUMBERS = ("count", "fraction_above")


def _units(name: str | None, temperature: float) -> _core.Units:
    unit = None if name is None else _arguments.choice("units", "e/A" if name == "e/Å" else name,
                                                       _core.Unit)
    units = _core.Units(unit, number("temperature", temperature))
    units.validate()
    return units


def factor(units: str, *, temperature: float = _core.default_temperature,
           field: bool = False) -> float:
    """What one e/Å is in "kT/e", "V", "mV", "kcal/mol/e", "kJ/mol/e" or "au".

    With `field`, what a field of one e/Å² is in that unit per Å, or for "au" in atomic units of
    field. "MV/cm" is always a field.
    """
    if units == "MV/cm":
        return _units("V", temperature).megavolts_per_centimeter()
    potential = _units(units, temperature).factor()
    if field and units == "au":
        return potential * factor("au")  # In atomic units, e/Å² is the square of e/Å.
    return potential


@dataclass(frozen=True, eq=False)
class Map:
    """values[ix, iy, iz] lies at origin + spacing * (ix, iy, iz). Potentials are in e/Å."""

    values: Floats = field(repr=False)
    origin: Reals
    spacing: float
    quantity: str = "potential"  #: or the name of a statistic
    description: str = ""  #: of the potential, for a file's header
    temperature: float = _core.default_temperature  #: in K, for kT/e
    exclusion: float = 0  #: the points nearer than this to an atom hold 0
    has_cutoff: bool = False  #: whether the points far from all atoms hold 0 too

    def __sub__(self, other: "Map") -> "Map":
        """The difference of two maps on one lattice. It excludes the points that either does."""
        if not isinstance(other, Map):
            return NotImplemented
        apart = np.subtract([*self.origin, self.spacing], [*other.origin, other.spacing])
        if self.values.shape != other.values.shape or not np.abs(apart).max() < 1e-6:
            raise InputError("maps subtract only on one lattice; make the second with `like=first`")
        same = self.quantity == other.quantity
        if not same and (self.quantity in _PURE_NUMBERS or other.quantity in _PURE_NUMBERS):
            raise InputError(f"the maps of {self.quantity} and {other.quantity} do not subtract")
        values = self.values - other.values
        for one, another in ((self, other), (other, self)):
            if one.exclusion == 0 or one.quantity in _PURE_NUMBERS:
                continue
            is_zero = one.values == 0
            if one.has_cutoff and another.values[is_zero].any():
                raise InputError("in a short-range map, a 0 is either an excluded point or one "
                                 "beyond the cutoff; to subtract, make both with `exclusion=0`")
            values[is_zero] = 0
        return Map(values, np.array(self.origin), self.spacing,
                   self.quantity if same else "potential", "difference of two maps",
                   self.temperature, max(self.exclusion, other.exclusion),
                   self.has_cutoff and other.has_cutoff)

    def write(self, path: str | os.PathLike[str], *, units: str | None = None,
              temperature: float | None = None) -> None:
        """The extension picks the format, and the unit unless `units` does: kT/e in .dx, .mrc and
        .png, atomic units in .cube, and e/Å in .npy and .dat."""
        _core.write_map(_arguments.path("path", path), self._library_values(), self._lattice(),
                        self._units(units, temperature), self.quantity, self.description)

    def to_grid(self, *, units: str = "e/A", temperature: float | None = None) -> Any:
        """A copy as a gridData.Grid, which takes the package GridDataFormats."""
        import gridData
        scale = self._units(units, temperature)
        return gridData.Grid(self.values * (scale.factor() if scale else 1), origin=self.origin,
                             delta=self.spacing)

    def coordinates(self, axis: int) -> Reals:
        """Those of the points along an axis: 0, 1 or 2."""
        steps = np.arange(self.values.shape[axis], dtype=np.float64)
        return np.asarray(self.origin[axis] + self.spacing * steps)

    def _lattice(self) -> _core.Lattice:
        return _arguments.lattice(self.origin, np.shape(self.values), self.spacing)

    def _library_values(self) -> Floats:
        return np.require(self.values, requirements=["F", "A", "W"])

    def _units(self, name: str | None, temperature: float | None) -> _core.Units | None:
        units = _units(name, self.temperature if temperature is None else temperature)
        return None if self.quantity in _PURE_NUMBERS else units
