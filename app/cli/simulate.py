import json
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
from click.core import ParameterSource

from app.cli import options, sweeping
from simulation.errors import InputError

if TYPE_CHECKING:
    from app.jobs.forecast import Forecast
    from app.study.steps import Block
    from simulation.players.variants import Variant

SAVED_MODELS = click.Path(exists=True, file_okay=False, path_type=Path)
POSITIVE = options.Amount(0.01, 1e6)
TRAITS = ("strategy", "alpha", "temperature")
# The rates in the paper's Figure 24d.
DECAY_RATES = {"none": 0.5, "exponential": 0.999, "power": 0.5}


@click.command(params=[options.seed("The same seed gives the same files.")])
@click.option(
    "--play",
    "plays",
    multiple=True,
    metavar="GAME:COUNT[:NAME=NUMBER...]",
    help="A block of games, such as youturn:20:thrust=0.2. Repeat for more blocks.",
)
@click.option(
    "--study",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="Play each condition of this study file, and report its curves, time and bill.",
)
@click.option(
    "--runs",
    required=True,
    type=click.IntRange(1, 100_000),
    help="How many models, in each condition.",
)
@click.option("--model", metavar="NAME", help="For a game that has several.  [default: its first]")
@sweeping.jobs
@sweeping.scheduler
@click.option("--strategy", metavar="NAME", help="Give every model this one, such as time-uniform.")
@click.option("--alpha", type=options.Amount(0, 1), help="Give every model this learning rate.")
@click.option("--temperature", type=POSITIVE, help="Give every model this initial temperature.")
@click.option("--compilation/--no-compilation", default=True, help="Production compilation.")
@click.option("--rules-from", type=SAVED_MODELS, help="Start with the rules of these saved models.")
@click.option(
    "--tuning",
    type=click.Choice(["on", "off", "done"]),
    default="on",
    help="Control values are learned, stay random, or are held at good ones.",
)
@click.option("--fix", multiple=True, metavar="NAME=NUMBER", help="Hold a control, as in aim=9.")
@click.option(
    "--feedback",
    type=click.Choice(["features", "points", "clipped"]),
    default="features",
    help="What control values are judged by.",
)
@click.option("--instant", is_flag=True, help="Thought and preparing a movement take no time.")
@click.option("--halving-s", type=POSITIVE, help="When the temperature is halved.  [default: 180]")
@click.option(
    "--interval-s",
    type=POSITIVE,
    help="How long a setting is tried, on average.  [default: 10, kept from 1 to 60]",
)
@click.option(
    "--decay",
    type=click.Choice(list(DECAY_RATES)),
    default="none",
    help="Weight old trials alike, by 0.999^t or by t^-0.5.",
)
@click.option("--insight", is_flag=True, help="Add tables of firings, control values and rules.")
@click.option(
    "--trace",
    "traced",
    multiple=True,
    type=click.IntRange(1),
    metavar="GAME_NUMBER",
    help="Add every event in the models during this game. Repeat for more games.",
)
@click.option(
    "--save",
    type=click.Path(file_okay=False, path_type=Path),
    help="A folder to save the models in, after their last game.",
)
@click.option("--continue", "resume", type=SAVED_MODELS, help="Have these saved models play on.")
@options.out_folder
@options.as_json
def simulate(
    plays: tuple[str, ...],
    study: Path | None,
    runs: int,
    model: str | None,
    seed: int,
    jobs: int | None,
    scheduler: str | None,
    insight: bool,
    traced: tuple[int, ...],
    save: Path | None,
    resume: Path | None,
    out: Path,
    as_json: bool,
    **making: Any,
) -> None:
    """Have models play blocks of games or a whole study, and write an export."""
    source_of = click.get_current_context().get_parameter_source
    given = {k: making[k] for k in sorted(making) if source_of(k) is not ParameterSource.DEFAULT}
    named = [f"--{k}".replace("_", "-") if making[k] is not False else f"--no-{k}" for k in given]
    if bool(plays) == bool(study):
        raise InputError("give either --play GAME:COUNT or --study FILE")
    if study and (resume or making["rules_from"]):
        raise InputError("a study's models are new to it; leave out --continue and --rules-from")
    if resume and given:
        raise InputError(f"saved models play on as they are, so --continue takes no {named[0]}")
    if resume and (out / "games.csv").exists():
        raise InputError(f"{out} may hold these models' earlier games; choose another folder")

    from app.jobs import cohort, simulated_export
    from app.jobs.sweep import Workers
    from app.study.studyfile import read_study_file

    definition = read_study_file(study, may_run_code=True).definition if study else None
    blocks = definition.all_blocks() if definition else [parse_block(text) for text in plays]
    made: dict[str, Any] = {
        "model": model,
        "compiling": making["compilation"],
        "variant": _variant(making),
        "shared_traits": {name: given[name] for name in TRAITS if name in given},
    }
    cohort.check_applies(blocks, **made)
    players = {cohort.stint_of(block, model=model).player().name for block in blocks}
    source: dict[str, object] = {"models": sorted(players)}
    source |= {"continued": resume} if resume else {"compilation": making["compilation"], **given}
    source = {name: str(v) if isinstance(v, Path) else v for name, v in source.items()}
    workers = Workers(jobs, scheduler)
    total = runs * (len(definition.conditions.cells()) if definition else 1)
    writing: dict[str, Any] = {"insight": insight, "traced": traced, "save": save}
    writing["watch"] = lambda played: sweeping.progress(played, "Models", 0, total)
    if definition:
        from app.jobs import simulated_study

        found = simulated_study.write(
            definition, out, runs, seed, workers, making=made, source=source, **writing
        )
        _show_forecast(out, *found, as_json)
        return
    models = cohort.cohort(blocks, runs, seed, **made)
    models = simulated_export.from_saved(models, resume, making["rules_from"])
    source = {"simulated": plays, "runs": runs, "seed": seed, **source}
    row_counts = simulated_export.write(out, models, source, workers, **writing)
    options.show_export(out, row_counts, as_json)


def _show_forecast(
    out: Path, forecasts: list["Forecast"], row_counts: dict[str, int], as_json: bool
) -> None:
    from app.report import forecast
    from app.report.page import REPORT

    if as_json:
        conditions = [*map(forecast.as_data, forecasts)]
        found = {"report": str(out / REPORT), "conditions": conditions, "rows": row_counts}
        click.echo(json.dumps(found))
        return
    for listing in forecast.listings(forecasts):
        options.show_table(listing.rows)
        click.echo()
    click.echo(click.wrap_text(forecast.caution(forecasts)))
    click.echo(f"\nThe curves are in {out / REPORT}")


def _variant(making: dict[str, Any]) -> "Variant":
    from dataclasses import replace

    from simulation.actr.settings import Schedule
    from simulation.players.variants import Variant

    schedule = Schedule(decay=making["decay"], decay_rate=DECAY_RATES[making["decay"]])
    if making["halving_s"]:
        schedule = replace(schedule, halving_s=making["halving_s"])
    if making["interval_s"]:
        schedule = replace(schedule, mean_interval_s=making["interval_s"], clip_intervals=False)
    fixed = options.parse_parameters(making["fix"])
    return Variant(making["tuning"], making["feedback"], making["instant"], schedule, fixed)


def parse_block(text: str) -> "Block":
    from app.study.sections import MAX_COUNT
    from app.study.steps import Block
    from simulation.games.record import new_setup

    game, count, *settings = text.split(":") if ":" in text else (text, "")
    game, count = game.strip().lower(), count.strip()
    try:
        parameters = options.parse_parameters(settings)
        new_setup(game, parameters)
        if not (count.isdecimal() and len(count) < 9 and 1 <= int(count) <= MAX_COUNT):
            raise InputError(f"expected a count from 1 to {MAX_COUNT}, as in {game}:20")
    except InputError as error:
        raise InputError(f"--play {text}: {error}") from None
    return Block(game=game, count=int(count), parameters=parameters)
