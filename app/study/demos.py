"""The studies that `hexlab demo` opens."""

from app.resources import BUNDLED_STUDIES
from app.study.definition import StudyDefinition


def demo_studies() -> dict[str, StudyDefinition]:
    paths = sorted(BUNDLED_STUDIES.glob("*.toml"), key=lambda path: path.stem)
    return {path.stem: StudyDefinition.from_toml(path.read_text("utf-8")) for path in paths}
