"""Where a participant stands. Each function that takes a session is one transaction.

The server alone holds the position, so Back, a reload or a second tab shows the same page.
"""

import random
import secrets
import time
from dataclasses import dataclass
from enum import StrEnum
from fractions import Fraction

from sqlalchemy.orm import Session

from app.store import games, places, players, studies
from app.store.study_tables import LedgerEntry, PaymentState, Visit
from app.store.tables import Game, Player, Study, StudyState
from app.study import assignment
from app.study.endings import Codes, Ending
from app.study.pay import Reason
from app.study.steps import Block, Played, Step


class NotOpenError(Exception):
    """A personal link that is tried too early, or too late. It stays unused."""


class Stage(StrEnum):
    CONSENT = "consent"
    DEVICE = "device"
    WAITING = "waiting"
    STEP = "step"
    DEBRIEF = "debrief"
    ENDED = "ended"


@dataclass(frozen=True)
class Standing:
    """Progress and pay so far."""

    share_played: Fraction
    points: int
    # For the whole study. None if it has no bonus.
    bonus_cents: int | None


class Journey:
    def __init__(self, session: Session, player: Player, study: Study) -> None:
        self.session = session
        self.player = player
        self.study = study
        self.definition = study.definition
        self.visits = players.visits(session, player.id)

    @classmethod
    def of(cls, session: Session, player: Player | None) -> "Journey | None":
        """Locks the study, so that what is read stays true until the commit."""
        if player is None or player.study is None:
            return None
        studies.lock(session, player.study.name)
        session.refresh(player)
        return cls(session, player, player.study)

    @property
    def visit(self) -> Visit:
        return self.visits[-1]

    @property
    def steps(self) -> list[Step]:
        condition = self.player.condition
        return [] if condition is None else self.definition.steps(condition, self.visit.session)

    @property
    def step(self) -> Step:
        return self.steps[self.visit.step]

    def settle(self) -> Stage:
        """Make every move that needs no answer from the participant."""
        if not self.visits:
            self._begin()
        stage = self._stage()
        self.player.seen_at = time.time()
        if stage != Stage.WAITING:
            self.player.waiting_since = None
            self.visit.shown_at = self.visit.shown_at or time.time()
        return stage

    def game(self) -> Game | None:
        """The game on the screen, which may be finished."""
        latest = games.latest_of(self.session, self.player.id)
        here = latest and (latest.session, latest.step) == (self.visit.session, self.visit.step)
        return latest if here else None

    def make_game(self, block: Block) -> Game:
        latest = games.latest_of(self.session, self.player.id)
        # 31 bits survive every spreadsheet and R's integers.
        setup = block.setup(secrets.randbits(31))
        number = latest.game_number + 1 if latest else 1
        game = games.ensure(self.session, self.player.id, number, setup)
        game.session, game.step = self.visit.session, self.visit.step
        game.practice = block.practice
        return game

    def has_more_games(self, block: Block) -> bool:
        last = self.visit.step == len(self.steps) - 1
        played = games.played_by(self.session, self.player.id).get(self.visit.session, {})
        endless = last and self.definition.play_again
        return endless or not block.is_done(played.get(self.visit.step, Played()))

    def advance(self, at: float | None = None) -> None:
        visit = self.visit
        visit.step, visit.tries, visit.shown_at = visit.step + 1, 0, None
        if visit.step == len(self.steps):
            self.end(Ending.COMPLETED, at)

    def hold_place(self, busy_s: float = 0) -> None:
        until = time.time() + busy_s + self.definition.abandon_after_minutes * 60
        self.player.place_until = self.player.seat_until = max(until, self.player.seat_until)

    def standing(self) -> Standing:
        condition, number = self.player.condition, self.visit.session
        if condition is None:
            return Standing(Fraction(0), 0, None)
        played = games.played_by(self.session, self.player.id)
        points = sum(block.points for blocks in played.values() for block in blocks.values())
        terms = self.definition.terms(condition, number)
        return Standing(
            self.definition.share_played(condition, number, played.get(number, {})),
            points,
            terms.bonus_cents(points) if terms and terms.per_point else None,
        )

    def earnings(self, ending: Ending) -> dict[Reason, int]:
        """What this session would earn if it ended now."""
        terms = self.definition.terms(self.player.condition, self.visit.session)
        if terms is None or (self.definition.consent and not self.player.consented_at):
            return {}
        earlier = sum((visit.earnings or {}).get(Reason.BONUS, 0) for visit in self.visits[:-1])
        standing = self.standing()
        return terms.earnings(ending, standing.share_played, standing.points, earlier)

    def end(self, ending: Ending, at: float | None = None) -> None:
        """End this session, and the study too unless there is a session to come back for."""
        player, visit, pay = self.player, self.visit, self.definition.pay
        if visit.ending is None:
            earnings = self.earnings(ending)
            visit.ending, visit.ended_at = ending, at or time.time()
            visit.earnings = {str(reason): cents for reason, cents in earnings.items()}
            if pay and not player.is_test:
                owner = {"player_id": player.id, "session": visit.session, "currency": pay.currency}
                state = PaymentState.UNKNOWN if player.pay_in_doubt else PaymentState.OWED
                self.session.add_all(
                    LedgerEntry(**owner, state=state, reason=reason, cents=cents)
                    for reason, cents in earnings.items()
                )
        player.seat_until, player.waiting_since = 0, None
        if ending == Ending.COMPLETED and (window := self.window()):
            player.place_until = window[1]
        else:
            player.ending = ending

    def window(self) -> tuple[float, float] | None:
        """When the next session may begin, for someone who is between two."""
        visit = self.visit
        more = visit.session < len(self.definition.sessions)
        if not more or self.player.ending or visit.ending != Ending.COMPLETED or not visit.ended_at:
            return None
        return self.definition.window(visit.session + 1, visit.ended_at)

    def may_return(self) -> bool:
        window = self.window()
        if window is None or not (self.player.is_test or window[0] <= time.time() < window[1]):
            return False
        if self.definition.recruiter.kind != "prolific" or self.player.is_test:
            return True
        # Prolific pays only for a submission, and we asked for an early one to be returned.
        return self.has_come_for_next_session(since=window[0])

    def has_come_for_next_session(self, since: float = 0) -> bool:
        arrivals = players.arrivals(self.session, self.player.id)
        return any(a.session == self.visit.session + 1 and a.created_at >= since for a in arrivals)

    def has_missed_window(self) -> bool:
        window = self.window()
        return window is not None and not self.player.is_test and window[1] <= time.time()

    def ending_if_left(self) -> Ending:
        """The last game may have been saved, and the page never heard from again."""
        finished = self.visit.ending is None and self._is_played_out()
        return Ending.COMPLETED if finished else Ending.ABANDONED

    def end_as_left(self) -> None:
        if self.ending_if_left() == Ending.COMPLETED:
            self._end_with_last_game()
        else:
            self.end(Ending.ABANDONED)

    def codes(self) -> Codes:
        """As they stood when this session began: a later session is often set up afterwards."""
        number = self.visit.session
        then = studies.newest(self.session, self.study.name, as_of=self.visit.started_at)
        sessions = then.definition.sessions if then else []
        return (sessions if number <= len(sessions) else self.definition.sessions)[number - 1].codes

    def open_visit(self) -> None:
        self.visits.append(Visit(player_id=self.player.id, session=len(self.visits) + 1))
        self.session.add(self.visit)
        self.session.flush()
        # It may be another computer.
        self.player.device_accepted = False

    def _begin(self) -> None:
        # A personal link may have been made long before it is used.
        self.study = self.player.study = studies.require(self.session, self.study.name)
        self.definition = self.study.definition
        if self._has_no_room() and self.definition.recruiter.kind == "personal":
            raise NotOpenError
        self.open_visit()
        if self._has_no_room():
            self.end(Ending.NO_PLACE)

    def _stage(self) -> Stage:
        player, definition = self.player, self.definition
        if self.has_missed_window():
            self.end(Ending.ABANDONED)
        if self.visit.ending:
            due = definition.debrief and player.ending and player.condition is not None
            return Stage.DEBRIEF if due and not self.visit.debriefed else Stage.ENDED
        if definition.consent and not player.consented_at:
            return Stage.CONSENT
        if not player.device_accepted:
            return Stage.DEVICE
        if player.seat_until < time.time() and not self._take_seat():
            if player.condition is None and self._has_no_room():
                self.end(Ending.NO_PLACE)
                return Stage.ENDED
            player.waiting_since = player.waiting_since or time.time()
            return Stage.WAITING
        self.hold_place()
        if self._is_played_out():
            self._end_with_last_game()
            return self._stage()
        if isinstance(self.step, Block) and self.game() is None:
            self.make_game(self.step)
        return Stage.STEP

    def _end_with_last_game(self) -> None:
        """The session ended when that game did, and the next window counts from then."""
        game = self.game()
        self.advance(game.finished_at if game else None)

    def _is_played_out(self) -> bool:
        """Whether the session's last step is a block, and its last game is finished."""
        if self.visit.step != len(self.steps) - 1 or not isinstance(self.step, Block):
            return False
        return not self.has_more_games(self.step)

    def _take_seat(self) -> bool:
        player = self.player
        if not places.seat_is_free(self.session, self.study, player):
            return False
        if player.condition is None:
            cells = places.cells(self.session, self.study, player.is_test)
            player.condition = assignment.choose(cells, random.SystemRandom())
        return player.condition is not None

    def _has_no_room(self) -> bool:
        closed = self.study.state != StudyState.OPEN
        return not self.player.is_test and (closed or places.is_full(self.session, self.study))
