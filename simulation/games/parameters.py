"""The numbers that a study may set in a game, and their checks."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from simulation.errors import InputError


class Parameter(NamedTuple):
    name: str
    default: float
    least: float
    most: float
    meaning: str
    whole: bool = False


def complete(declared: Sequence[Parameter], chosen: Mapping[str, float]) -> dict[str, float]:
    """Check the chosen values and fill in the rest, so that a record never leans on a default."""
    names = [parameter.name for parameter in declared]
    for name in chosen:
        if name not in names:
            raise InputError(f"unknown parameter {name!r}; choose from {', '.join(names)}")
    return {p.name: _checked(p, chosen.get(p.name, p.default)) for p in declared}


def _checked(parameter: Parameter, value: float) -> float:
    in_range = parameter.least <= value <= parameter.most
    if not in_range or (parameter.whole and value != int(value)):
        kind = "a whole number" if parameter.whole else "a number"
        raise InputError(
            f"{parameter.name} must be {kind} from {parameter.least:g} to {parameter.most:g},"
            f" not {value:g}"
        )
    return float(value)
