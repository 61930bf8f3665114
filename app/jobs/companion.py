"""Plays a model through the games that a person has played, to show its last beside theirs."""

from collections.abc import Callable
from dataclasses import asdict

from app.store import games
from app.store.database import Database
from simulation.players.pilot import Pilot
from simulation.players.population import TYPICAL


def play_companion(database: Database, game_id: str, report: Callable[[float], None]) -> str:
    """Returns the ID of the model's game."""
    history = database.read(games.history, game_id)
    # Seeded by the person's first game, so that all their replays show one model growing up.
    pilot = Pilot(TYPICAL, seed=history[0].seed)
    for played, setup in enumerate(history, 1):
        run = pilot.play(setup)
        report(played / len(history))
    return database.write(
        games.add_model_game, asdict(TYPICAL), len(history), run.record(), run.outcome()
    )
