"""Starts a lab's study from a bundled one."""

import re
import shutil
from pathlib import Path

from app.study.sections import plain_name
from app.study.studyfile import bundled_paths, read_study_file
from simulation.errors import InputError


def copy_bundled(template: str, folder: Path) -> Path:
    """The study takes the folder's name. Returns the path of its file."""
    bundled = bundled_paths()
    if template not in bundled:
        raise InputError(
            f"no bundled study is named {template!r}; choose from {', '.join(bundled)}"
        )
    try:
        name = plain_name(folder.name)
    except ValueError as error:
        raise InputError(f"{folder.name!r} cannot name a study: {error}") from None
    if folder.exists():
        raise InputError(f"{folder} exists already; choose another name")
    source = read_study_file(bundled[template]).folder
    folder.mkdir(parents=True)
    for path in source.paths_read - {bundled[template].resolve()}:
        copy = folder / path.relative_to(source.root)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, copy)
    text = source.text(bundled[template].name)
    study_file = folder / f"{name}.toml"
    study_file.write_text(re.sub("(?m)^name = .*", f'name = "{name}"', text, count=1), "utf-8")
    return study_file
