"""Finds the folders that sit at the top of a checkout, but inside `app` in a wheel."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
_ROOT = _PACKAGE if (_PACKAGE / "templates").is_dir() else _PACKAGE.parent

STATIC = _ROOT / "static"
TEMPLATES = _ROOT / "templates"
MIGRATIONS = _ROOT / "migrations"
BUNDLED_STUDIES = _PACKAGE / "study" / "bundled"
