"""The experimenter's view of jobs. The widget in templates/jobs/widget.html uses these routes."""

import io

from flask import Blueprint, abort, render_template, request, send_file
from flask.typing import ResponseReturnValue
from flask_login import login_required

from app.current import database
from app.store import job_files, jobs
from app.store.job_tables import Job

blueprint = Blueprint("jobs", __name__, url_prefix="/console/jobs")
blueprint.before_request(login_required(lambda: None))

RECENT_JOBS = 200
ACTIONS = {"cancel": jobs.cancel, "retry": jobs.retry, "remove": jobs.remove}


@blueprint.get("/")
def page() -> ResponseReturnValue:
    return render_template("jobs/page.html", jobs=database().read(jobs.recent, RECENT_JOBS))


@blueprint.get("/<job_id>")
def widget(job_id: str) -> ResponseReturnValue:
    return render_template("jobs/one.html", job=database().read(jobs.find, job_id))


@blueprint.post("/<job_id>/<any(cancel, retry, remove):action>")
def act(job_id: str, action: str) -> ResponseReturnValue:
    database().write(ACTIONS[action], job_id)
    return widget(job_id)


@blueprint.get("/<job_id>/file")
def download(job_id: str) -> ResponseReturnValue:
    job: Job | None = database().read(jobs.find, job_id)
    path = jobs.file_of(job) if job else None
    if path and path.is_file():
        return send_file(path, as_attachment=True)
    size = database().read(job_files.shared_size, job_id)
    if path is None or size is None:
        abort(404, "This job has no file. It may have been deleted, or erased with a participant.")
    # Flask works out the headers from the name.
    response = send_file(
        io.BytesIO(), as_attachment=True, download_name=path.name, conditional=False
    )
    response.response, response.content_length = job_files.parts(database(), job_id), size
    return response.make_conditional(request, accept_ranges=True, complete_length=size)
