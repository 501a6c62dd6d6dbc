"""Values on a lattice, and their units."""
import os
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core, _options
from ._options import Reals


def _units(name: str, temperature: float, dielectric: float) -> _core.Units:
    unit = _options.choice("units", name.replace("Å", "A"), _core.Unit)
    units = _core.Units(unit, float(temperature), float(dielectric))
    units.validate()
    return units


def factor(units: str, *, temperature: float = _core.default_temperature,
           dielectric: float = 1, field: bool = False) -> float:
    """What one e/Å is in "kT/e", "V", "mV", "kcal/mol/e", "kJ/mol/e" or "au".

    With `field`, what a field of one e/Å² is in that unit per Å, or for "au" in atomic units of
    field. "MV/cm" is always a field.
    """
    if units == "MV/cm":
        return _units("V", temperature, dielectric).megavolts_per_centimeter()
    potential = _units(units, temperature, dielectric).factor()
    if field and units == "au":
        return potential * factor("au")  # In atomic units, e/Å² is the square of e/Å.
    return potential


@dataclass(frozen=True, eq=False)
class Map:
    """values[ix, iy, iz] lies at origin + spacing * (ix, iy, iz). Potentials are in e/Å."""

    values: NDArray[np.floating[Any]] = field(repr=False)
    origin: Reals
    spacing: float
    quantity: str = "potential"  #: or the name of a statistic
    description: str = ""  #: of the potential, for a file's header

    def write(self, path: str | os.PathLike[str], *, units: str = "e/A",
              temperature: float = _core.default_temperature, dielectric: float = 1) -> None:
        """The extension picks the format: .dx, .cube, .mrc, .npy, .dat or .png."""
        _core.write_map(path, np.require(self.values, requirements=["F", "A", "W"]),
                        self._lattice(), self._units(units, temperature, dielectric),
                        self.quantity, self.description)

    def to_grid(self, *, units: str = "e/A", temperature: float = _core.default_temperature,
                dielectric: float = 1) -> Any:
        """A copy as a gridData.Grid, which takes the package GridDataFormats."""
        import gridData
        scale = self._units(units, temperature, dielectric)
        return gridData.Grid(self.values * (scale.factor() if scale else 1), origin=self.origin,
                             delta=self.spacing)

    def coordinates(self, axis: int) -> Reals:
        """Those of the points along an axis: 0, 1 or 2."""
        steps = np.arange(self.values.shape[axis], dtype=np.float64)
        return np.asarray(self.origin[axis] + self.spacing * steps)

    def _lattice(self) -> _core.Lattice:
        return _options.lattice_at(self.origin, self.values.shape, self.spacing)

    def _units(self, name: str, temperature: float, dielectric: float) -> _core.Units | None:
        units = _units(name, temperature, dielectric)
        return None if self.quantity in ("count", "fraction_above") else units
