"""Studies for tests, and someone who goes through their pages without a browser."""

import html
import re
from dataclasses import replace

import requests
from sqlalchemy import update

from app.bots.visitor import DEVICE
from app.store import games, players
from app.store.tables import Player
from simulation.games.record import Record, replay

GAME = {"type": "games", "game": "autoturn", "count": 1, "parameters": {"ticks": 3}}
PAY = {"base": "12.00", "per_point": "0.0002", "bonus_cap": "20.00"}


def sessions(*steps, count=1, **settings):
    return [
        {"steps": list(steps or [GAME]), "codes": {"completed": f"DONE{n}", "other": "EARLY"}}
        | (settings if n > 1 else {})
        for n in range(1, count + 1)
    ]


def finish_game(session, player_id, points):
    """Stands in for play, with a chosen score."""
    game = games.latest_of(session, player_id)
    outcome = replay(Record(game.setup, []))
    game.resume_number = 1
    games.finish(game, replace(outcome, measures={**outcome.measures, "points": points}))


class Visitor:
    def __init__(self, server):
        self.server = server
        self.cookies = requests.cookies.RequestsCookieJar()

    def get(self, url):
        return self._show(requests.get(url, cookies=self.cookies))

    def land(self, study, query=""):
        """Opens the public link and, if it offers a way in, takes it."""
        url = f"{self.server.url}/s/{study}?{query}"
        self.get(url)
        if found := re.search(r'href="(/p/[\w-]+)"', self.text):
            self.get(self.server.url + found[1])
        elif self.status == 200:
            self._show(requests.post(url))
        return self

    def reload(self):
        return self.get(self.link)

    def send(self, action="", **fields):
        return self._show(requests.post(self.link, {"at": self.at, "action": action, **fields}))

    def get_ready(self):
        if self.stage == "consent":
            self.send("agree")
        requests.post(f"{self.link}/device", json=DEVICE)
        return self.reload()

    def play(self, points=0):
        self.server.database.write(finish_game, self.player.id, points)
        return self.send()

    def go_idle(self):
        long_ago = update(Player).filter_by(id=self.player.id)
        long_ago = long_ago.values(seen_at=1, seat_until=1, place_until=1)
        self.server.database.write(lambda session: session.execute(long_ago))

    @property
    def player(self):
        return self.server.database.read(players.with_token, self.link.rsplit("/")[-1])

    def _show(self, response):
        for part in (*response.history, response):
            self.cookies.update(part.cookies)
        self.status, self.html = response.status_code, response.text
        self.text = html.unescape(response.text)
        if "/p/" in response.url:
            self.link = response.url.removesuffix("/withdraw")
            found = re.search(r'name="at" value="(\d+-(\w+)[^"]*)"', self.html)
            self.at, self.stage = found.groups() if found else ("", "ended")
        return self
