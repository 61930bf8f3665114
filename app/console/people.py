"""The list of a study's people, each one's page, and excluding and erasing them."""

from collections.abc import Iterator, Sequence
from statistics import fmean

import gevent
from flask import Blueprint, abort, redirect, request, url_for
from flask.typing import ResponseReturnValue
from sqlalchemy.orm import Session

from app.analysis import band, sample
from app.analysis.curves import curves_of, games_of, main_column
from app.analysis.sample import Person
from app.console.chart import Chart, Line
from app.console.pages import paged, participant, render_for, study_named
from app.current import database
from app.export.columns import TICK
from app.export.journey import journey_rows
from app.export.quality import pauses_of, quality_of
from app.replay.views import watchable
from app.store import census, erasure, games, ledger, players
from app.store.tables import Game, Player, Study, StudyState
from simulation.errors import InputError
from simulation.games.contract import Column, Rules
from simulation.games.record import trace_of

blueprint = Blueprint("people", __name__)

MAX_REASON_LENGTH = 500


@blueprint.get("/studies/<name>/people")
def listing(name: str) -> ResponseReturnValue:
    study = study_named(name)
    usual = "tests" if study.state == StudyState.PREVIEW else "participants"
    group, search = request.args.get("group", usual), request.args.get("search", "").strip()
    if group not in census.GROUPS:
        abort(400, f"The group must be one of {', '.join(census.GROUPS)}.")
    page = paged(database().read(census.ids_in, name, group, search))
    played = dict(sample.finished_games(database(), page.rows))
    rows = [
        (player, recruiter_id, played[player.id], sample.verdict_on(played[player.id]))
        for player, recruiter_id in database().read(census.listed, page.rows)
    ]
    shown = {"groups": list(census.GROUPS), "group": group, "search": search}
    return render_for(study, "people", paged=page._replace(rows=rows), **shown)


@blueprint.get("/people/<player_id>")
def page(player_id: str) -> ResponseReturnValue:
    player, study = participant(player_id)
    [(_, finished)] = sample.finished_games(database(), [player_id])
    begun = paged(database().read(games.begun_by, player_id, with_events=False))
    return render_for(
        study_named(study.name),
        "person",
        player=player,
        recruiter_id=database().read(players.recruiter_id, player_id),
        finished=finished,
        verdict=sample.verdict_on(finished),
        charts=list(_charts(Person(player.condition or "", finished), study)),
        paged=begun._replace(rows=database().read(_with_quality, player, begun.rows)),
        journey=database().read(journey_rows, player),
        entries=database().read(ledger.entries_of, player_id),
        most_reason_length=MAX_REASON_LENGTH,
    )


@blueprint.get("/games/<game_id>/cycles")
def cycles(game_id: str) -> ResponseReturnValue:
    game = watchable(game_id)
    player, study = participant(game.player_id)
    trace = game.setup.rules.trace or abort(404, "This game has no decision cycles.")
    record = database().read(games.record, game_id)
    # In a thread, so that a long episode does not hold up the games in play.
    rows = gevent.get_hub().threadpool.apply(trace_of, (record,))
    shown = {"player": player, "game": game, "columns": (TICK, *trace.columns), "rows": rows}
    return render_for(study_named(study.name), "cycles", **shown)


@blueprint.post("/people/<player_id>/exclude")
def exclude(player_id: str) -> ResponseReturnValue:
    reason = " ".join(request.form.get("reason", "").replace("\0", "").split())
    if not 0 < len(reason) <= MAX_REASON_LENGTH:
        abort(400, f"An exclusion needs a reason, of at most {MAX_REASON_LENGTH} characters.")
    database().write(players.exclude, participant(player_id)[0].id, reason)
    return _back_to(player_id)


@blueprint.post("/people/<player_id>/include")
def include(player_id: str) -> ResponseReturnValue:
    database().write(players.exclude, participant(player_id)[0].id, None)
    return _back_to(player_id)


@blueprint.post("/people/<player_id>/erase")
def erase(player_id: str) -> ResponseReturnValue:
    if request.form.get("confirm", "").strip() != participant(player_id)[0].id:
        abort(400, "Nothing was erased: what you typed is not this participant's ID.")
    try:
        database().write(erasure.erase, player_id)
    except InputError as error:
        abort(409, f"Nothing was erased. {error}")
    return _back_to(player_id)


@blueprint.app_template_filter()
def mean_points(played: Sequence[sample.Played]) -> float | None:
    return fmean([one.measures["points"] or 0 for one in played]) if played else None


def _back_to(player_id: str) -> ResponseReturnValue:
    return redirect(url_for(".page", player_id=player_id), 303)


def _with_quality(
    session: Session, player: Player, shown: Sequence[Game]
) -> list[tuple[Game, dict[str, float]]]:
    stretches = games.stretches_by(session, player.id)
    return [
        (game, quality_of(games.evidence(session, game.id), pauses_of(game, stretches[game.id])))
        for game in shown
    ]


def _charts(person: Person, study: Study) -> Iterator[tuple[Rules, Column, str | None, Chart]]:
    """For each of their games, its main measure against the band for their condition."""
    found = band.largest(database().read(band.ordered, study))
    for game, rules in games_of([person]).items():
        own = curves_of([person], rules)
        column = main_column(rules, own)
        models = found.curves(game).get(column.name, {}).get(person.condition) if found else None
        lines = [Line(own[column.name].get(person.condition, []), 0), Line(models or [], 7, True)]
        label = found.labels[game] if found and models else None
        yield rules, column, label, Chart(lines, 560, 220)
