"""Whether a game may go on: its session must be under way, and within the limits on pauses."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import select
from sqlalchemy.orm import Session

from app.participant.journey import Journey
from app.play_log import Cause, Edge
from app.store import progress
from app.store.progress import Position
from app.store.study_tables import Visit
from app.store.tables import Game, Stretch
from app.study.endings import Ending
from simulation.games.contract import TICKS_PER_S

# The server's own faults are held against nobody.
_NETWORK_CAUSES = (Cause.NETWORK, Cause.FROZEN)


class Verdict(NamedTuple):
    may_play: bool
    # Voluntary pauses left, where there is a limit.
    pauses_left: int | None = None
    # Set where the limits call for an ending that has not been made yet.
    ending: Ending | None = None


def judge(session: Session, game_id: str) -> Verdict:
    game = session.get_one(Game, game_id)
    visit = session.get_one(Visit, (game.player_id, game.session))
    if visit.ending or visit.step != game.step or game.player.study is None:
        return Verdict(may_play=False)
    limits = game.player.study.definition.pauses
    in_session = (Game.player_id == game.player_id) & (Game.session == game.session)
    causes = Counter(session.scalars(select(Stretch.cause).join(Game).where(in_session)))
    if limits.network is not None and sum(causes[c] for c in _NETWORK_CAUSES) > limits.network:
        return Verdict(may_play=False, ending=Ending.CONNECTION)
    if limits.voluntary is None:
        return Verdict(may_play=True)
    left = limits.voluntary - sum(n for cause, n in causes.items() if cause and cause.voluntary)
    return Verdict(True, left) if left >= 0 else Verdict(may_play=False, ending=Ending.PAUSES)


def enforce(session: Session, game_id: str) -> Journey | None:
    """The journey if play may go on. Otherwise its session has ended, now or earlier."""
    journey = Journey.of(session, session.get_one(Game, game_id).player)
    verdict = judge(session, game_id)
    if journey and verdict.ending:
        journey.end(verdict.ending)
    return journey if verdict.may_play else None


def begin_stretch(
    session: Session, after: Position, releases: Sequence[Edge], countdown_s: float
) -> Position | None:
    journey = enforce(session, after.game_id)
    if journey is None:
        return None
    setup = session.get_one(Game, after.game_id).setup
    journey.hold_place(busy_s=setup.rules.stage(setup.parameters).last_tick / TICKS_PER_S)
    return progress.begin_stretch(session, after, releases, countdown_s)
