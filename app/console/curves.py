"""A study's learning curves, with the model's band laid over them."""

from flask import Blueprint, abort, redirect, request, url_for
from flask.typing import ResponseReturnValue

from app.analysis import band, sample
from app.analysis.curves import Curves, columns_of, curves_of, games_of, main_column
from app.console.chart import COLOURS, Chart, Line
from app.console.pages import choice_in, render_for, study_named
from app.cooperation import politely
from app.current import database
from app.study.definition import StudyDefinition
from app.study.steps import Block
from simulation.games.contract import Rules
from simulation.players.roster import models_for

blueprint = Blueprint("curves", __name__)


@blueprint.get("/studies/<name>/curves")
def page(name: str) -> ResponseReturnValue:
    study = study_named(name)
    choice = choice_in(study, request.args)
    drawn = sample.draw(database(), name, choice)
    played = _games_in(study.definition) | games_of(politely(drawn.people))
    rules = played.get(request.args.get("game", "")) or next(iter(played.values()))
    columns = columns_of(rules)

    ordered = database().read(band.ordered, study)
    found = band.largest(ordered)
    people = curves_of(drawn.people, rules, politely)
    models = found.curves(rules.name) if found else {}
    column = columns.get(request.args.get("measure", "")) or main_column(rules, people)
    # Earlier versions may have had other conditions.
    conditions = list(dict.fromkeys([*study.definition.conditions.cells(), *people["points"]]))
    present = [c for c in conditions if c in people["points"] or c in models.get("points", ())]
    alone = request.args.get("condition") or None
    # Where there are colours enough, a condition keeps its own from game to game.
    palette = conditions if len(conditions) <= COLOURS else present
    colours = {
        c: palette.index(c) % COLOURS for c in ([alone] if alone in present else present[:COLOURS])
    }
    return render_for(
        study,
        "curves",
        choice=choice,
        sample=drawn,
        games={name: each.title for name, each in played.items()},
        rules=rules,
        column=column,
        conditions=present,
        colours=colours,
        most_conditions=COLOURS,
        people=people[column.name],
        chart=Chart(_lines(people, models, column.name, colours), 1100, 380),
        multiples=(
            (each, Chart(_lines(people, models, each.name, colours), 270, 140))
            for each in politely(columns.values(), rest_every=1)
        ),
        band=found if models else None,
        band_jobs=[job for job in ordered if not job.result],
        band_sizes=[n for n in band.SIZES if n > (found.runs if found else 0)],
        has_model=bool(models_for(rules.name)),
    )


@blueprint.post("/studies/<name>/band")
def order_band(name: str) -> ResponseReturnValue:
    runs = request.form.get("runs", 0, type=int)
    if runs not in band.SIZES:
        abort(400, f"A band has {' or '.join(map(str, band.SIZES))} models in each condition.")
    database().write(band.order, study_named(name), runs)
    return redirect(url_for(".page", name=name), 303)


def _games_in(study: StudyDefinition) -> dict[str, Rules]:
    steps = (step for session in study.sessions for step in session.steps)
    return {step.game: step.setup(0).rules for step in steps if isinstance(step, Block)}


def _lines(people: Curves, models: Curves, measure: str, colours: dict[str, int]) -> list[Line]:
    return [
        Line(curves.get(measure, {}).get(condition, []), colour, is_model=curves is models)
        for curves in (people, models)
        for condition, colour in colours.items()
    ]
