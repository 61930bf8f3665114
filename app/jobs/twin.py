"""Finds the model of the paper's population whose learning curve is nearest to a person's."""

import heapq
import math
import statistics
from collections.abc import Callable, Sequence
from dataclasses import asdict

from sqlalchemy.orm import Session

from app.jobs.companion import seed_for
from app.jobs.task import Task
from app.replay.showing import KIND_WORDS
from app.replay.workings import play_in_view
from app.store import companions, jobs
from simulation.errors import InputError
from simulation.games.record import Setup
from simulation.players.instructions import instructions
from simulation.players.pilot import PLAYABLE, Pilot
from simulation.players.population import ALPHAS, STRATEGIES, TEMPERATURES, TYPICAL, Traits

TITLE = "Best-fitting twin"


def find_twin(task: Task, player_id: str, last_game_number: int) -> jobs.Commit:
    finished = task.database.read(companions.finished_by, player_id)
    fitted = [g for g in finished if g.game in PLAYABLE and g.game_number <= last_game_number]
    if not fitted:
        raise InputError("this player has finished no game that the ACT-R model can play")
    setups = [game.setup for game in fitted]
    points = [(game.measures or {})["points"] for game in fitted]
    searched = candidates(setups)
    traits = nearest(searched, seed_for(finished), setups, points, task.report)

    twin = Pilot(traits, seed_for(finished))
    played = [companions.Played(game, *play_in_view(twin, game.setup)) for game in fitted]
    twin_points = [run.game.points for _, run, _ in played]
    typical = Pilot(TYPICAL, seed_for(finished))
    typical_points = [typical.play(setup).game.points for setup in setups]
    fit = {
        "who": KIND_WORDS[fitted[0].player.kind],
        "traits": asdict(traits),
        "models_searched": len(searched),
        "games_fitted": [[g.id, g.game_number, g.setup.rules.title] for g in fitted],
        "points": points,
        "twin": _agreement(points, twin_points),
        "typical": _agreement(points, typical_points),
        "link": f"/console/twins/{task.job_id}",
    }

    def store(session: Session) -> jobs.Result:
        game_ids = companions.add(session, TITLE, asdict(traits), played)
        return {**fit, "games": {g.id: its for g, its in zip(fitted, game_ids, strict=True)}}

    return store


def candidates(setups: Sequence[Setup]) -> list[Traits]:
    """The full crossing, without strategies that these games cannot tell from an earlier one."""
    names = sorted({setup.game for setup in setups})
    told = [[instructions(strategy)[name] for name in names] for strategy in STRATEGIES]
    distinct = [strategy for n, strategy in enumerate(STRATEGIES) if told[n] not in told[:n]]
    return [Traits(s, alpha, t) for s in distinct for alpha in ALPHAS for t in TEMPERATURES]


def nearest(
    searched: Sequence[Traits],
    seed: int,
    setups: Sequence[Setup],
    points: Sequence[float],
    report: Callable[[float], None],
) -> Traits:
    """The least squared error in points, just as if every model had played every game.

    The model with the least error so far plays next. Error only grows, so the first to be in front
    with every game played has won, and the others need not finish.
    """
    pilots = [Pilot(traits, seed) for traits in searched]
    queue = [(0.0, number) for number in range(len(pilots))]
    turns = 0
    while (pilot := pilots[queue[0][1]]).games_played < len(setups):
        error, number = queue[0]
        index = pilot.games_played
        error += (pilot.play(setups[index]).game.points - points[index]) ** 2
        heapq.heapreplace(queue, (error, number))
        turns += 1
        report(turns / (len(pilots) * len(setups)))
    return pilot.traits


def _agreement(points: Sequence[float], model_points: Sequence[float]) -> dict[str, object]:
    varies = len(points) > 2 and len(set(points)) > 1 and len(set(model_points)) > 1
    return {
        "points": model_points,
        "rmse": math.dist(points, model_points) / math.sqrt(len(points)),
        "r": statistics.correlation(points, model_points) if varies else None,
    }
