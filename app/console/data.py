"""Ordering a study's exports and its report. The job worker makes them."""

from dataclasses import asdict

from flask import Blueprint, abort, redirect, request, url_for
from flask.typing import ResponseReturnValue

from app.analysis import band
from app.console.pages import choice_in, render_for, study_named
from app.current import database
from app.store import jobs, studies

blueprint = Blueprint("data", __name__)

RECENT_JOBS = 20
FORMATS = {"csv": "CSV", "parquet": "Parquet"}


@blueprint.get("/studies/<name>/export")
def exports(name: str) -> ResponseReturnValue:
    made = database().read(jobs.recent, RECENT_JOBS, ("export", "linking"), name)
    return render_for(study_named(name), "export", jobs=made, formats=FORMATS)


@blueprint.post("/studies/<name>/export")
def order_export(name: str) -> ResponseReturnValue:
    file_format = request.form.get("format", "csv")
    if file_format not in FORMATS:
        abort(400, f"The format must be {' or '.join(FORMATS)}.")
    tests = choice_in(study_named(name), request.form).include_tests
    states = "states" in request.form
    title = f"{name} as {FORMATS[file_format]}" + ", with states" * states + ", with tests" * tests
    chosen = {"study": name, "include_tests": tests, "file_format": file_format, "states": states}
    database().write(jobs.submit, "export", title, chosen, study_names=[name])
    return redirect(url_for(".exports", name=name), 303)


@blueprint.post("/studies/<name>/linking")
def order_linking(name: str) -> ResponseReturnValue:
    study_named(name)
    if "understood" not in request.form:
        abort(400, "The linking file identifies people. Tick the box to say that you want it.")
    title = f"Linking file for {name}, which identifies people"
    chosen = {"study": name, "include_tests": False}
    database().write(jobs.submit, "linking", title, chosen, study_names=[name])
    return redirect(url_for(".exports", name=name), 303)


@blueprint.get("/studies/<name>/report")
def reports(name: str) -> ResponseReturnValue:
    study = study_named(name)
    return render_for(
        study,
        "report",
        jobs=database().read(jobs.recent, RECENT_JOBS, ("report",), name),
        choice=choice_in(study, {}),
        others=[other for other in database().read(studies.names) if other != name],
        band=band.largest(database().read(band.ordered, study)),
    )


@blueprint.post("/studies/<name>/report")
def order_report(name: str) -> ResponseReturnValue:
    choice = choice_in(study_named(name), request.form)
    known = database().read(studies.names)
    other = request.form.get("other") or name
    if other not in known:
        abort(404, "There is no study of that name to compare with.")
    names = list(dict.fromkeys([name, other]))
    chosen = {"studies": names, **asdict(choice)}
    title = f"Report on {' and '.join(names)}" + ", with tests" * choice.include_tests
    database().write(jobs.submit, "report", title, chosen, study_names=names)
    return redirect(url_for(".reports", name=name), 303)
