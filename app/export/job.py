"""Exports as jobs. Each ends in one zip file."""

import shutil
from zipfile import ZIP_DEFLATED, ZipFile

from app.export.study import export_linking, export_study
from app.jobs.task import Task

# The rest of the time goes to zipping.
WRITING_SHARE = 0.8


def export(task: Task, study: str, include_tests: bool, file_format: str, states: bool) -> None:
    def report(share_done: float) -> None:
        task.report(share_done * WRITING_SHARE)

    folder = task.folder / study
    task.database.read(export_study, study, folder, include_tests, file_format, states, report)
    _zip(task, study)


def linking(task: Task, study: str, include_tests: bool) -> None:
    name = f"{study}-linking"
    task.database.read(export_linking, study, task.folder / name, include_tests)
    _zip(task, name)


def _zip(task: Task, name: str) -> None:
    paths = sorted((task.folder / name).iterdir())
    # The fastest level: the usual one would take longer than the export itself.
    with ZipFile(task.result_file(f"{name}.zip"), "w", ZIP_DEFLATED, compresslevel=1) as archive:
        for done, path in enumerate(paths):
            task.report(WRITING_SHARE + (1 - WRITING_SHARE) * done / len(paths))
            archive.write(path, f"{name}/{path.name}")
    shutil.rmtree(task.folder / name)
