"""Takes a bot through a study's pages."""

import http.client
import json
import re
import urllib.error
import urllib.parse
import urllib.request
from typing import Any

from simulation.errors import InputError

# A bot has no screen, so it claims a good one. Its data is marked as a bot's.
DEVICE = {
    "keyboard": True,
    "window_width_px": 3840,
    "window_height_px": 2160,
    "frame_rate_hz": 240,
    "clock_step_ms": 0,
    "round_trip_ms": 0,
}

_opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def enrol(url: str, study: str) -> str:
    """Returns the bot's own link."""
    link, _ = _fetch(f"{url}/s/{urllib.parse.quote(study, safe='')}", b"bot=1")
    _fetch(f"{link}/device", json.dumps(DEVICE).encode())
    return link


def next_game(link: str) -> dict[str, Any]:
    """What the game page tells its script, for the first game that is not finished."""
    _, page = _fetch(f"{link}/next", b"")
    data = re.search(r'<script id="page-data"[^>]*>(.*?)</script>', page, re.DOTALL)
    if data is None:
        raise InputError(f"{urllib.parse.urljoin(link, '/')} does not serve a Hexlab game")
    found: dict[str, Any] = json.loads(data[1])
    return found


def _fetch(url: str, body: bytes) -> tuple[str, str]:
    try:
        with _opener.open(url, body, timeout=60) as response:
            return response.url, response.read().decode()
    except urllib.error.HTTPError as error:
        error.close()
        raise InputError(f"{url} answered {error.code} {error.reason}") from None
    except urllib.error.URLError as error:
        raise ConnectionError(f"cannot reach {url}: {error.reason}") from None
    except http.client.HTTPException as error:
        raise ConnectionError(f"{url} gave a broken answer: {error!r}") from None
