"""Reads a study file with its pages, and names everything that is wrong with it at once."""

import difflib
import re
import tomllib
from contextlib import suppress
from decimal import Decimal
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from app.resources import BUNDLED_STUDIES
from app.study.conditions import Conditions
from app.study.definition import StudyDefinition
from app.study.pages import Folder
from simulation.errors import InputError

_STEP_TYPES = "page, quiz, games, break, survey"
_EXPECTED = {
    "missing": "expected this key, which is required",
    "union_tag_not_found": f"expected a type: one of {_STEP_TYPES}",
    "union_tag_invalid": f"expected type to be one of {_STEP_TYPES}",
    "model_type": "expected a table",
    "model_attributes_type": "expected a table",
    "dict_type": "expected a table",
    "list_type": "expected a list; a list of tables has [[double brackets]]",
    "int_type": "expected a whole number, without quotes",
    "string_type": "expected text in quotes",
    "decimal_parsing": "expected a plain number, such as 7.50",
}


class StudyFile(NamedTuple):
    definition: StudyDefinition
    folder: Folder


def bundled_paths() -> dict[str, Path]:
    """By name, with the demos first."""
    paths = sorted(BUNDLED_STUDIES.glob("*.toml"), key=lambda p: ("demo" not in p.stem, p.stem))
    return {path.stem: path for path in paths}


def read_study_file(path: Path, may_run_code: bool = False) -> StudyFile:
    """A study may name a game's Python file. Only the command line may let it be run."""
    path = path.resolve()
    folder = Folder(path.parent, may_run_code)
    document = _parse(path, folder)
    context: dict[str, object] = {"folder": folder}
    # Known first, so that a step's `when` is checked even if other things are wrong.
    with suppress(ValidationError):
        context["conditions"] = Conditions.model_validate(document.get("conditions", {}))
    try:
        return StudyFile(StudyDefinition.model_validate(document, context=context), folder)
    except ValidationError as error:
        faults = [f"  {_key(document, fault)}: {_expected(fault)}" for fault in error.errors()]
        count = f"{len(faults)} faults" if len(faults) > 1 else "a fault"
        raise InputError("\n".join([f"{path} has {count}:", *faults])) from None


def _parse(path: Path, folder: Folder) -> dict[str, Any]:
    try:
        text = folder.text(path.name)
        # Decimal keeps a rate such as 0.0002 exact.
        return tomllib.loads(text, parse_float=Decimal)
    except RecursionError:
        raise InputError(f"{path}: its brackets are nested too deeply") from None
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{path} is not valid TOML: {error}{_line_at(text, error)}") from None
    except ValueError as error:
        raise InputError(f"{path}: {error}") from None


def _line_at(text: str, error: tomllib.TOMLDecodeError) -> str:
    place = re.search(r"line (\d+)", str(error))
    line = text.split("\n")[int(place[1]) - 1][:200] if place else ""
    if re.search("[\u2018\u2019\u201c\u201d]", line):
        return f'\n  {line}\nUse straight quotes ("), not curly ones.'
    if "\\" in line:
        return f"\n  {line}\nWrite / in a path, not \\."
    return f"\n  {line}"


def _key(document: Any, fault: ErrorDetails) -> str:
    """As in sessions[1].steps[3].count, counting from 1."""
    key = ""
    for part in fault["loc"]:
        if isinstance(part, int):
            key += f"[{part + 1}]"
            document = document[part] if isinstance(document, list) else None
        elif isinstance(document, dict):
            if key.endswith("]") and "steps" in key.rpartition(".")[2] and "type" in document:
                # Pydantic puts a step's type before its keys.
                document = {name: value for name, value in document.items() if name != "type"}
                continue
            key += f".{part}"
            document = document.get(part)
    return key.lstrip(".")


def _expected(fault: ErrorDetails) -> str:
    if fault["type"] == "extra_forbidden":
        near = difflib.get_close_matches(str(fault["loc"][-1]).lower(), _all_keys(), n=1)
        if near == [fault["loc"][-1]]:
            return "this key does not belong here; check the [heading] above it"
        return "unknown key" + (f"; did you mean {near[0]}?" if near else "")
    if fault["type"] == "value_error":
        return fault["msg"].removeprefix("Value error, ")
    message = re.sub(r"^\w+( input)? should (be )?", "", fault["msg"])
    message = _EXPECTED.get(fault["type"]) or f"expected {message.replace('have ', '', 1)}"
    found = fault["input"]
    return message if isinstance(found, dict | list) else f"{message}, not {str(found)[:60]!r}"


@cache
def _all_keys() -> list[str]:
    schema = StudyDefinition.model_json_schema()
    return [key for part in (schema, *schema["$defs"].values()) for key in part["properties"]]
