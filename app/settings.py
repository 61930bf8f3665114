"""Where Hexlab keeps its data. Only the owner may read it."""

import contextlib
import os
import secrets
import tempfile
from pathlib import Path


def home() -> Path:
    folder = Path(os.environ.get("HEXLAB_HOME") or "hexlab-data").expanduser().resolve()
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


def database_url() -> str:
    if url := os.environ.get("HEXLAB_DATABASE_URL"):
        return url
    path = home() / "hexlab.sqlite"
    if not path.exists():
        # SQLite gives its journal files the mode of the database.
        path.touch(mode=0o600)
    return f"sqlite:///{path}"


def secret_key() -> str:
    """The key that signs cookies, made on first use."""
    path = home() / "secret-key"
    if not path.exists():
        # Linked into place whole, so that workers that start together agree on one key.
        with tempfile.NamedTemporaryFile("w", dir=path.parent) as draft:
            draft.write(secrets.token_hex(32))
            draft.flush()
            with contextlib.suppress(FileExistsError):
                path.hardlink_to(draft.name)
    return path.read_text()
