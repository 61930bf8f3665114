"""Runs many bots at once."""

import asyncio
import random
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from app.bots import visitor
from app.bots.bot import GIVE_UP_AFTER_S, RETRY_S, Bot
from app.bots.link import Network
from app.bots.tally import Tally
from simulation.games.contract import Input

# Bots arrive a little apart, as people do.
ARRIVAL_GAP_S = 0.025


@dataclass(frozen=True)
class Plan:
    url: str
    study: str
    players: int
    # Shared out in turn. With none, each bot taps keys at random.
    scripts: Sequence[Sequence[Input]] = ()
    network: Network = Network()  # noqa: RUF009 (it is frozen)
    seconds: float | None = None
    games: int = 1
    # Needed for a study that is recruiting.
    preview_key: str = ""


class Swarm:
    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.tally = Tally()
        # Each player's games, in order.
        self.bots: list[list[Bot]] = [[] for _ in range(plan.players)]

    async def run(self) -> dict[str, float | None]:
        await asyncio.gather(*(self._take_part(index) for index in range(self.plan.players)))
        bots = [bot for games in self.bots for bot in games]
        return {
            "players": self.plan.players,
            "games_finished": sum(bot.measures is not None for bot in bots),
            **self.tally.figures(),
            "edges_sent": sum(len(bot.sent) for bot in bots),
            "edges_acknowledged": sum(e[0] <= bot.saved_tick for bot in bots for e in bot.sent),
        }

    async def _take_part(self, index: int) -> None:
        plan = self.plan
        await asyncio.sleep(index * ARRIVAL_GAP_S)
        link = await asyncio.to_thread(visitor.enrol, plan.url, plan.study, plan.preview_key)
        for _ in range(plan.games):
            page = await _next_game(link)
            if page is None:
                return
            if plan.scripts:
                script = plan.scripts[index % len(plan.scripts)]
            else:
                script = random_taps(list(page["controls"].values()), page["stage"]["last_tick"])
            bot = Bot(page, script, self.tally, plan.seconds)
            self.bots[index].append(bot)
            await bot.play(plan.url, plan.network)
            if bot.measures is None:
                return
        # If that was the last game, this takes the bot through to the end of the study.
        await _next_game(link)


async def _next_game(link: str) -> dict[str, Any] | None:
    """Waits for a server that is restarting."""
    for _ in range(int(GIVE_UP_AFTER_S / RETRY_S)):
        with suppress(ConnectionError):
            return await asyncio.to_thread(visitor.next_game, link)
        await asyncio.sleep(RETRY_S)
    return await asyncio.to_thread(visitor.next_game, link)


def random_taps(controls: Sequence[str], last_tick: int) -> list[Input]:
    """About five edges a second, which is near what people send."""
    script = []
    tick = random.randint(1, 15)
    while tick <= last_tick:
        control, release_tick = random.choice(controls), tick + random.randint(0, 5)
        script += [Input(tick, control, 1), Input(release_tick, control, 0)]
        tick = release_tick + random.randint(3, 15)
    return script
