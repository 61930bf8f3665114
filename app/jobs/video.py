"""Makes a video that was ordered in the console."""

from app.jobs.task import Task
from app.store import jobs, showings
from app.video.cut import Cut
from app.video.film import write_video


def make_video(
    task: Task, game_ids: list[str], from_s: float, to_s: float | None, scale: float
) -> jobs.Result:
    shown = [task.database.read(showings.load, game_id) for game_id in game_ids]
    path = task.result_file(f"hexlab-{game_ids[0]}.mp4")
    made = write_video(shown, Cut(from_s, to_s, scale), path, task.report)
    return {**made, "link": f"/console/videos/{task.job_id}"}
