"""The sides of a replay, as its link names them.

`player` is the game itself, `model` its default model, `model:NAME` another from the roster, and
`twin:JOB` the twin that a job found. Anything else is the ID of a game.
"""

from collections.abc import Iterable

from sqlalchemy.orm import Session

from app.replay.showing import check_count
from app.store import jobs, showings
from app.store.job_tables import Job
from app.store.tables import Game
from simulation.errors import InputError
from simulation.players.roster import Model, model_for, models_for


def others_among(game: Game, named: Iterable[str]) -> list[str]:
    """The sides to put beside a game, each once."""
    default = {f"model:{model.name}": "model" for model in models_for(game.game)[:1]}
    sides = dict.fromkeys(default.get(side, side) for side in map(str.strip, named))
    others = [side for side in sides if side not in ("", "player", game.id)]
    check_count(len(others) + 1)
    return others


def model_choices(game: Game) -> dict[str, Model]:
    """The models that can play this game, by side."""
    return {f"model:{m.name}" if n else "model": m for n, m in enumerate(models_for(game.game))}


def request_all(session: Session, game: Game, sides: Iterable[str]) -> None:
    """Set the models playing. If any side names nothing, none is."""
    for side in sides:
        if model := _model_of(game, side):
            title = f"{model.label} beside game {game.game_number} of {game.player_id}"
            arguments = _arguments(game, model)
            jobs.submit(
                session, "companion", title, arguments, player_ids=[game.player_id], once=True
            )
        else:
            resolve(session, game, side)


def resolve(session: Session, game: Game, side: str) -> Game | Job:
    """The game on this side, or the job that has not made it yet."""
    if model := _model_of(game, side):
        job = jobs.find_once(session, "companion", _arguments(game, model))
    elif side.startswith("twin:"):
        job = jobs.find(session, side.removeprefix("twin:"))
        if job and job.kind != "twin":
            raise InputError("this link names a job that is not a twin")
    else:
        return showings.finished(session, game.id if side == "player" else side)
    if job is None:
        raise InputError("this model has not been asked for, or its job was deleted")
    if job.result is None:
        return job
    made = job.result["games"]
    if game.id not in made:
        raise InputError("this twin was not fitted to this game")
    return showings.finished(session, made[game.id])


def _model_of(game: Game, side: str) -> Model | None:
    kind, _, name = side.partition(":")
    return model_for(game.game, name or None) if kind == "model" else None


def _arguments(game: Game, model: Model) -> dict[str, str]:
    return {"game_id": game.id, "model_name": model.name}
