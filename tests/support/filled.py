"""A study full of generated participants. A few games are really played, and copied many times."""

import random
import time
from collections import defaultdict
from dataclasses import asdict
from itertools import cycle

from sqlalchemy import delete, insert, select
from sqlalchemy.orm import aliased

from app.bots.visitor import DEVICE
from app.participant.journey import Journey
from app.play_log import Cause, Edge, Evidence
from app.store import games, players, studies
from app.store.study_tables import Arrival, Response
from app.store.tables import Batch, Game, GameStatus, Player, PlayerKind, Stretch, StudyState
from app.study.definition import StudyDefinition
from app.study.endings import Ending
from app.study.steps import Survey
from simulation.games.contract import TICK_MS, Input
from simulation.games.record import Record, replay
from tests.support.journey import PAY, sessions

# As the live server saves.
BATCH_TICKS = 21
TAPS = [[Input(tick, key, tick % 2) for tick in range(1, 20)] for key in ("thrust", "fire", "left")]
SURVEY = {
    "type": "survey",
    "questions": [
        {"name": "age", "ask": "Age?", "type": "number"},
        {"name": "devices", "ask": "Which?", "type": "choices", "options": ["pc", "console"]},
        {"name": "comments", "ask": "Comments?", "type": "text", "optional": True},
    ],
}


def crossed(name, count=4, ticks=30, **settings):
    """Experiment 2 in small: one of two games in each of two sessions."""
    names = ["youturn", "track"]
    block = {"type": "games", "count": count, "parameters": {"ticks": ticks}}
    first, second = (
        [{**block, "game": game, "when": {factor: game}} for game in names]
        for factor in ("first", "second")
    )
    plain = {
        "title": "Two games",
        "welcome": "Play.",
        "consent": "Agree?",
        "conditions": {"factors": {"first": names, "second": names}, "target": 30},
        "recruiter": {"kind": "mturk"},
        "pay": PAY,
        "sessions": [*sessions(*first), *sessions(*second, SURVEY)],
    }
    return StudyDefinition(name=name, **plain | settings)


def recruiter_id(number):
    return f"WORKER{number:08d}"


def submission_id(number, session):
    return f"ASSIGNMENT{number:08d}X{session}"


def fill(session, definition, people, key_logs=TAPS, points=None, comments="Fun."):
    """Returns the players, who have all finished. `points(person, game_number)` sets scores."""
    study = studies.publish(session, definition, {}, StudyState.OPEN)
    copier = Copier(session, key_logs)
    conditions, made = cycle(definition.conditions.cells()), []
    for person in range(people):
        player = players.enrol(session, study, recruiter_id=recruiter_id(person))
        player.condition, player.consented_at, player.device = next(conditions), time.time(), DEVICE
        journey, played = Journey(session, player, study), 0
        for number in range(1, len(definition.sessions) + 1):
            journey.open_visit()
            player.device_accepted = True
            owner = {"player_id": player.id, "session": number}
            session.add(Arrival(**owner, submission_id=submission_id(person, number)))
            rows = []
            for step, block in definition.blocks(player.condition, number).items():
                for _ in range(block.count):
                    played += 1
                    row = copier.game_row(block) | owner | {"step": step, "game_number": played}
                    if points:
                        row["points"] = points(person, played)
                        row["measures"] = row["measures"] | {"points": row["points"]}
                    rows.append(row)
            session.execute(insert(Game), rows)
            page = {**owner, "try_number": 1, "shown_at": time.time() - 5}
            if number == 1:
                session.add(Response(**page, kind="consent", answers={"consent": "agree"}))
            if isinstance(journey.steps[-1], Survey):
                answers = {"age": 30, "devices": ["pc", "console"], "comments": comments}
                last = len(journey.steps) - 1
                session.add(Response(**page, kind="survey", step=last, answers=answers))
            journey.end(Ending.COMPLETED)
        made.append(player)
    copier.copy_logs(study)
    return made


class Copier:
    """An original's seed is its number, by which its copies find it."""

    def __init__(self, session, key_logs):
        self._session, self._key_logs = session, key_logs
        self._random = random.Random(0)
        self._owner = Player(kind=PlayerKind.BOT)
        self._originals = {}
        session.add(self._owner)
        session.flush()

    def game_row(self, block):
        key = (block.model_dump_json(exclude={"when"}), self._random.randrange(len(self._key_logs)))
        if key not in self._originals:
            self._originals[key] = self._play(block, self._key_logs[key[1]])
        return dict(self._originals[key])

    def copy_logs(self, study):
        session, original = self._session, aliased(Game)
        copies = select(Game.id).join(Player).where(Player.study_id == study.id)
        stretch = {"resume_number": 1, "after_tick": 0, "started_at": time.time() - 200}
        stretch |= {"cause": Cause.FINISHED, "handed_in": True}
        session.execute(
            insert(Stretch), [stretch | {"game_id": g} for g in session.scalars(copies)]
        )
        batches = (
            copies.add_columns(Batch.edges, Batch.evidence)
            .join(original, (original.seed == Game.seed) & (original.player_id == self._owner.id))
            .join(Batch, Batch.game_id == original.id)
        )
        for number in session.scalars(select(Game.game_number).distinct()).all():
            # Everyone's first game comes first, as when people play at once.
            at_once = batches.where(Game.game_number == number).order_by(Batch.id)
            session.execute(insert(Batch).from_select(["game_id", "edges", "evidence"], at_once))
        originals = select(Game.id).filter_by(player_id=self._owner.id)
        session.execute(delete(Batch).where(Batch.game_id.in_(originals)))
        session.execute(delete(Game).filter_by(player_id=self._owner.id))
        session.delete(self._owner)

    def _play(self, block, key_log):
        setup = block.setup(seed=len(self._originals) + 1)
        inputs = [entry for entry in key_log if entry.control in setup.rules.allowed_values()]
        outcome = replay(Record(setup, inputs))
        game = games.ensure(self._session, self._owner.id, setup.seed, setup)
        edges = defaultdict(list)
        for entry in inputs:
            ms = (entry.tick - self._random.random()) * TICK_MS
            if entry.tick <= outcome.ticks:
                edges[entry.tick // BATCH_TICKS].append(
                    Edge(*entry, round(ms, 1), round(ms + 31, 1))
                )
        for number in range(outcome.ticks // BATCH_TICKS + 1):
            round_trips_ms = [round(self._random.uniform(50, 80), 1) for _ in range(4)]
            evidence = Evidence(round_trips_ms, 1, 42, 700.0, 17.3)
            self._session.add(Batch(game_id=game.id, edges=edges[number], evidence=evidence))
        games.merge_batches(self._session, game.id)
        return {
            **asdict(setup),
            "status": GameStatus.FINISHED,
            "resume_number": 1,
            "saved_tick": outcome.ticks,
            "finished_at": time.time(),
            "points": outcome.measures["points"],
            "measures": outcome.measures,
            "digest": outcome.digest,
            "events": outcome.events,
        }
