"""Plays a model through the games that a person has played, to show its last beside theirs."""

from dataclasses import asdict

from app.jobs.task import Task
from app.store import games, jobs
from simulation.players.pilot import Pilot
from simulation.players.population import TYPICAL


def play_companion(task: Task, game_id: str) -> jobs.Commit:
    history = task.database.read(games.history, game_id)
    # Seeded by the person's first game, so that all their replays show one model growing up.
    pilot = Pilot(TYPICAL, seed=history[0].seed)
    for played, setup in enumerate(history, 1):
        run = pilot.play(setup)
        task.report(played / len(history))
    made = (asdict(TYPICAL), len(history), run.record(), run.outcome())
    return lambda session: {"game_id": games.add_model_game(session, *made)}
