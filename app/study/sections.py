"""What every part of a study file is made of."""

import re
from typing import Annotated

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, Strict, StringConstraints


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


def plain_name(name: str) -> str:
    if not re.fullmatch(r"[a-z0-9][a-z0-9_-]{0,59}", name):
        raise ValueError("expected up to 60 lower-case letters, digits, - and _")
    return name


def distinct(values: list[str]) -> list[str]:
    for index, value in enumerate(values):
        if value in values[:index]:
            raise ValueError(f"expected each once, but {value!r} comes twice")
    return values


# Safe in a link, a file name and a column header.
Name = Annotated[str, AfterValidator(plain_name)]
Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=2000)]
MAX_COUNT = 10_000
Count = Annotated[int, Strict(), Field(ge=1, le=MAX_COUNT)]
