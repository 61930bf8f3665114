"""A study's conditions, listed or crossed, and the `when` that ties a step or a rate to some."""

import math
from itertools import product
from typing import Annotated, Self

from pydantic import AfterValidator, BeforeValidator, Field, ValidationInfo, model_validator

from app.study.sections import Count, Name, Section, distinct

MAX_CONDITIONS = 500

Names = Annotated[list[Name], Field(min_length=1, max_length=100), AfterValidator(distinct)]


class Conditions(Section):
    names: Names | None = None
    factors: dict[Name, Names] = {}
    # Finishers wanted in each condition, and the exceptions. With none, the study never fills.
    target: Count | None = None
    targets: dict[str, Count] = {}

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.names and self.factors:
            raise ValueError("expected names or factors, not both")
        if "condition" in self.factors:
            raise ValueError("expected factors with other names than 'condition'")
        count = math.prod(map(len, self.factors.values()))
        if count > MAX_CONDITIONS:
            raise ValueError(f"expected at most {MAX_CONDITIONS} conditions, not {count}")
        cells = self.cells()
        if len(cells) < count:
            raise ValueError("expected levels that join into distinct names; leave out hyphens")
        if self.targets.keys() - cells.keys():
            raise ValueError(f"expected the keys of targets to be among {', '.join(cells)}")
        if self.target is None and self.targets and self.targets.keys() != cells.keys():
            raise ValueError("expected a target for the conditions that targets leaves out")
        return self

    def cells(self) -> dict[str, dict[str, str]]:
        """Each condition's levels, by its name. A study without conditions has one, named ""."""
        if self.names:
            return {name: {"condition": name} for name in self.names}
        return {
            "-".join(levels): {
                "condition": "-".join(levels),
                **dict(zip(self.factors, levels, strict=True)),
            }
            for levels in product(*self.factors.values())
        }

    def wanted(self) -> dict[str, int | None]:
        return {name: self.targets.get(name, self.target) for name in self.cells()}


def _known_levels(when: dict[str, list[str]], info: ValidationInfo) -> dict[str, list[str]]:
    conditions: Conditions | None = (info.context or {}).get("conditions")
    if conditions is None:
        return when
    cells = conditions.cells()
    if when and "" in cells:
        raise ValueError("expected no `when`, since the study has no conditions")
    for factor, levels in when.items():
        known = list(dict.fromkeys(cell[factor] for cell in cells.values() if factor in cell))
        if not known:
            factors = ", ".join(["condition", *conditions.factors])
            raise ValueError(f"expected one of {factors}, not {factor!r}")
        for level in levels:
            if level not in known:
                raise ValueError(f"expected {factor} to be among {', '.join(known)}, not {level!r}")
    return when


Levels = Annotated[
    list[str],
    BeforeValidator(lambda value: [value] if isinstance(value, str) else value),
    Field(min_length=1),
]


class Conditional(Section):
    when: Annotated[dict[str, Levels], AfterValidator(_known_levels)] = {}

    def applies_to(self, cell: dict[str, str]) -> bool:
        return all(cell[factor] in levels for factor, levels in self.when.items())
