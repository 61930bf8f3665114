import tempfile
from dataclasses import replace
from pathlib import Path

import click

from app.cli import options
from simulation.errors import InputError

SECONDS = options.Amount(min=0)


@click.command()
@click.argument("game_ids", metavar="GAME_ID...", nargs=-1)
@click.option(
    "--out", required=True, type=click.Path(dir_okay=False, path_type=Path), help="The MP4 file."
)
@click.option(
    "--model",
    "model_names",
    metavar="[NAME]",
    multiple=True,
    is_flag=False,
    flag_value="",
    help="Add a model that has had the first player's practice. Without NAME, the game's default.",
)
@click.option("--from", "from_s", type=SECONDS, default=0, help="Start, in seconds.")
@click.option("--to", "to_s", type=SECONDS, help="End, in seconds.  [default: the end of play]")
@click.option("--scale", type=float, default=1, help="From 0.5 to 2 times the game's own size.")
@click.option("--label", "labels", multiple=True, help="A name to show for each game, in order.")
@options.as_json
def video(
    game_ids: tuple[str, ...],
    out: Path,
    model_names: tuple[str, ...],
    from_s: float,
    to_s: float | None,
    scale: float,
    labels: tuple[str, ...],
    as_json: bool,
) -> None:
    """Write one to four stored games, side by side, as an H.264 video."""
    from rich.console import Console
    from rich.progress import Progress

    from app.jobs.companion import play_beside
    from app.replay.showing import Showing, check_count, describe
    from app.store import showings
    from app.store.schema import open_database
    from app.video.cut import Cut
    from app.video.film import write_video
    from simulation.players.roster import model_for

    if not game_ids:
        raise InputError("name at least one game, by its ID; --model goes after the IDs")
    cut = Cut(from_s, to_s, scale)
    check_count(len(game_ids) + len(model_names))
    if out.suffix.lower() != ".mp4":
        raise InputError(f"the video is an MP4, so {out} should end in .mp4")
    if len(labels) > len(game_ids) + len(model_names):
        raise InputError("there are more labels than games")
    database = open_database()
    shown = [database.read(showings.load, game_id) for game_id in game_ids]
    first = database.read(showings.finished, game_ids[0])
    for model in [model_for(first.game, name or None) for name in model_names]:
        run = play_beside(database, first, model, lambda share: None).run
        detail = describe(first.game_number, model.traits)
        shown.append(Showing("model", model.label, detail, run.record(), run.outcome()))
    for place, label in enumerate(labels):
        shown[place] = replace(shown[place], name=label)

    out.parent.mkdir(parents=True, exist_ok=True)
    console = Console(stderr=True)
    # A video that is cut short must not take the place of a whole one.
    with (
        tempfile.TemporaryDirectory(dir=out.parent, prefix=".video-") as folder,
        Progress(console=console, disable=not console.is_terminal) as bars,
    ):
        bar, draft = bars.add_task("Video", total=1), Path(folder, "draft.mp4")
        made = write_video(shown, cut, draft, lambda share: bars.update(bar, completed=share))
        draft.replace(out)
    options.show({"file": str(out), **made}, as_json)
