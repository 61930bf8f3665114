"""What the environment sets: where the data is, which only its owner may read, and the proxy."""

import os
from ipaddress import IPv4Network, IPv6Network, ip_network
from pathlib import Path

from sqlalchemy import URL

from simulation.errors import InputError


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
    return sqlite_url(path)


def sqlite_url(path: Path) -> str:
    return URL.create("sqlite", database=str(path)).render_as_string()


def proxies() -> list[IPv4Network | IPv6Network]:
    """Whose X-Forwarded headers are believed: this computer's, and those in HEXLAB_PROXIES."""
    named = os.environ.get("HEXLAB_PROXIES", "").replace(",", " ").split()
    try:
        return [ip_network(name, strict=False) for name in ("127.0.0.1", "::1", *named)]
    except ValueError as error:
        raise InputError(f"HEXLAB_PROXIES should be like 10.0.0.5,10.1.0.0/16: {error}") from None
