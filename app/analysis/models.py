"""Has models sit a study, to make its band."""

from collections.abc import Callable

from sqlalchemy.orm import Session

from app.analysis.band import Band
from app.analysis.curves import curves_of, games_of
from app.analysis.sample import Person, Played, with_sliding_means
from app.jobs import cohort
from app.jobs.forecast import Forecast
from app.jobs.sweep import Workers, sweep
from app.jobs.task import Task
from app.store import jobs
from app.store.tables import Study
from app.study.definition import StudyDefinition
from simulation.errors import InputError
from simulation.games.contract import Measures
from simulation.players import roster

SEED = 0
# A job leaves the other cores to the people who are playing.
ONE_CORE = Workers(1)


def band_job(task: Task, study_id: int, runs: int, model: str) -> jobs.Result:
    study = task.database.read(Session.get_one, Study, study_id)
    if not playable_conditions(study.definition):
        raise InputError("every condition has a game that no model can play")
    return simulate(study.definition, runs, ONE_CORE, task.report)._asdict()


def playable_conditions(study: StudyDefinition) -> list[Forecast]:
    every = (Forecast(study, condition) for condition in study.conditions.cells())
    return [one for one in every if all(roster.models_for(b.game) for _, b in one.blocks())]


def simulate(
    study: StudyDefinition, runs: int, workers: Workers, report: Callable[[float], None]
) -> Band:
    """These are the models of `hexlab simulate --study`, with its default seed."""
    models = [model for one in playable_conditions(study) for model in one.models(runs, SEED)]
    people = []
    for model, results in zip(models, sweep(_play, models, workers), strict=True):
        stints = model.career.stints
        games = (Played(n, stints[at].session, stints[at].setup.rules, m) for n, at, m in results)
        people.append(Person(model.condition or "", with_sliding_means(games)))
        report(len(people) / len(models))
    played = games_of(people)
    labels = {game: roster.model_for(game).label for game in played}
    return Band(runs, labels, {game: curves_of(people, rules) for game, rules in played.items()})


def _play(model: cohort.Model) -> list[tuple[int, int, Measures]]:
    games = model.career.played_by(model.career.pilot())
    return [(number, place, run.outcome().measures) for number, place, run in games]
