"""The kinds of job, by name alone, so that the web process need not load what runs them.

A runner is called as `runner(task, **arguments)`; see task.py. It raises `InputError` for a fault
that the experimenter can mend, and returns None, a JSON object, or a query that returns one.
"""

from typing import NamedTuple


class Kind(NamedTuple):
    runner: str
    # Someone is waiting at a page for a quick job, so it never queues behind a slow one.
    quick: bool = False


KINDS = {
    "export": Kind("app.export.job:export"),
    "band": Kind("app.analysis.models:band_job"),
    "report": Kind("app.analysis.report:report_job"),
    "linking": Kind("app.export.job:linking"),
    "companion": Kind("app.jobs.companion:play_companion", quick=True),
    "video": Kind("app.jobs.video:make_video"),
    "twin": Kind("app.jobs.twin:find_twin"),
}
