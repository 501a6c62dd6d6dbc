"""The profiles of a run's frames. The axis is asked for only at the end, so all three are kept."""
from typing import Literal

from . import _arguments, _core
from ._arguments import Reals
from ._core import InputError

Axis = Literal["x", "y", "z"]
Profiles = list[_core.Profile | str]  #: along each axis, the profile or why there is none


class ProfileBuilders:
    def __init__(self, lattice: _core.Lattice, settings: _core.Settings) -> None:
        self._builders: list[_core.ProfileBuilder | str]
        try:
            self._builders = [_core.ProfileBuilder(lattice, settings, axis) for axis in range(3)]
        except InputError as error:
            self._builders = [str(error)] * 3

    def add(self, frame: _core.Frame, cell: _core.Cell | None) -> None:
        for axis, builder in enumerate(self._builders):
            try:
                if cell is None:
                    raise InputError("a profile is the mean over periodic planes, so it needs a "
                                     "periodic sum")
                if not isinstance(builder, str):
                    builder.add(frame, cell)
            except InputError as error:
                self._builders[axis] = str(error)

    def results(self) -> Profiles:
        return [each if isinstance(each, str) else each.result() for each in self._builders]


def merged(parts: list[Profiles]) -> Profiles:
    whole = parts[0]
    for part in parts[1:]:
        for axis, (mine, theirs) in enumerate(zip(whole, part)):
            if isinstance(theirs, str):
                whole[axis] = theirs
            elif not isinstance(mine, str):
                mine.merge(theirs)
    return whole


def along(profiles: Profiles, axis: Axis, applied_field: float) -> tuple[Reals, Reals]:
    profile = profiles["xyz".index(_arguments.word("axis", axis, *"xyz"))]
    if isinstance(profile, str):
        raise InputError(profile)
    return profile.arrays(_arguments.number("applied_field", applied_field))
