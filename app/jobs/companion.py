"""Plays a model through the games that a person has played, to show its last beside theirs."""

from collections.abc import Callable, Iterator, Sequence

from app.jobs.task import Task
from app.replay.workings import play_in_view
from app.store import companions, games, jobs, showings
from app.store.database import Database
from app.store.tables import Game
from simulation.games.record import Record
from simulation.players.roster import Model, model_for


def play_companion(task: Task, game_id: str, model_name: str) -> jobs.Commit:
    game = task.database.read(showings.finished, game_id)
    model = model_for(game.game, model_name)
    played = play_beside(task.database, game, model, task.report)
    return lambda session: {
        "games": {game.id: companions.add(session, model.label, model.traits, [played])[0]},
        "link": f"/console/replay/{game.id}?with=model:{model.name}",
    }


def play_beside(
    database: Database, game: Game, model: Model, report: Callable[[float], None]
) -> companions.Played:
    finished = database.read(companions.finished_by, game.player_id)
    earlier = [other for other in finished if other.game_number < game.game_number]

    def practice() -> Iterator[Record]:
        for done, other in enumerate(earlier, 1):
            yield database.read(games.record, other.id)
            report(done / (len(earlier) + 1))

    learner = model.start(seed_for(finished), practice())
    return companions.Played(game, *play_in_view(learner, game.setup))


def seed_for(finished: Sequence[Game]) -> int:
    """One seed for each person, so that all their replays show one model growing up."""
    return finished[0].seed
