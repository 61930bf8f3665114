"""Fits a twin to a person's games, and stores the twin's games to be shown beside theirs."""

from sqlalchemy.orm import Session

from app.jobs.companion import seed_for
from app.jobs.task import Task
from app.replay import fitting
from app.replay.showing import KIND_WORDS
from app.replay.workings import play_in_view
from app.store import companions, jobs, showings
from simulation.players.roster import model_for


def find_twin(task: Task, last_game_id: str) -> jobs.Commit:
    last = task.database.read(showings.finished, last_game_id)
    alike = task.database.read(companions.finished_like, last)
    fitted = [game for game in alike if game.game_number <= last.game_number]
    seed = seed_for(task.database.read(companions.finished_by, last.player_id))
    setups = [game.setup for game in fitted]
    target = list(fitting.curve((game.points or 0 for game in fitted), setups))

    searched = fitting.candidates(setups)
    curves = [fitting.curve_of(candidate.start(seed), setups) for candidate in searched]
    best = searched[fitting.nearest(curves, target, task.report)]

    twin = best.start(seed)
    played = [companions.Played(game, *play_in_view(twin, game.setup)) for game in fitted]
    twin_curve = fitting.curve((one.run.game.points for one in played), setups)
    default_curve = fitting.curve_of(model_for(last.game).start(seed), setups)
    fit = {
        "who": KIND_WORDS[last.player.kind],
        "label": best.label,
        "traits": dict(best.traits),
        "models_searched": len(searched),
        "games_fitted": [[g.id, g.game_number, g.setup.rules.title] for g in fitted],
        "window_games": fitting.window_games(setups),
        "curve": target,
        "twin": fitting.agreement(target, list(twin_curve)),
        "default": fitting.agreement(target, list(default_curve)),
        "link": f"/console/twins/{task.job_id}",
    }

    def store(session: Session) -> jobs.Result:
        game_ids = companions.add(session, f"Twin, {best.label}", best.traits, played)
        return {**fit, "games": {g.id: its for g, its in zip(fitted, game_ids, strict=True)}}

    return store
