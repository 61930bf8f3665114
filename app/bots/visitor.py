"""Takes a bot through a study's pages."""

import http.client
import json
import re
import urllib.error
import urllib.request
from typing import Any
from urllib.parse import quote, urlencode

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

_ACTIONS = {"consent": "agree", "ended": "return"}
_opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def enrol(url: str, study: str, preview_key: str = "") -> str:
    """Returns the bot's own link."""
    query = urlencode({"preview": preview_key})
    return _fetch(f"{url}/s/{quote(study, safe='')}?{query}", b"bot=1")[0]


def next_game(link: str) -> dict[str, Any] | None:
    """What the next game's page tells its script, or None at the end of the study.

    A bot skips pages, quizzes, breaks and surveys, as only tests may.
    """
    _, page = _fetch(link)
    while True:
        script = re.search(r'<script id="page-data"[^>]*>(.*?)</script>', page, re.DOTALL)
        data: dict[str, Any] = json.loads(script[1]) if script else {}
        at = re.search(r'name="at" value="(\d+-(\w+)[^"]*)"', page)
        if "game_id" in data and not data.get("finished"):
            return data
        if at is None:
            return None
        if at[2] == "device":
            if json.loads(_fetch(f"{link}/device", json.dumps(DEVICE).encode())[1])["obstacles"]:
                raise InputError("the study's device limits turn even a bot away")
            _, page = _fetch(link)
        else:
            action = "" if "game_id" in data else _ACTIONS.get(at[2], "skip")
            _, page = _fetch(link, urlencode({"at": at[1], "action": action}).encode())


def _fetch(url: str, body: bytes | None = None) -> tuple[str, str]:
    try:
        with _opener.open(url, body, timeout=60) as response:
            return response.url, response.read().decode()
    except urllib.error.HTTPError as error:
        error.close()
        hint = "; it needs the right --preview-key" * (error.code == 403 and "?preview=" in url)
        raise InputError(f"{url} answered {error.code} {error.reason}{hint}") from None
    except urllib.error.URLError as error:
        raise ConnectionError(f"cannot reach {url}: {error.reason}") from None
    except http.client.HTTPException as error:
        raise ConnectionError(f"{url} gave a broken answer: {error!r}") from None
