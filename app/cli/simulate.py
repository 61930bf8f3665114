from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
from click.core import ParameterSource

from app.cli import options, sweeping
from simulation.errors import InputError

if TYPE_CHECKING:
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
    required=True,
    multiple=True,
    metavar="GAME:COUNT[:NAME=NUMBER...]",
    help="A block of games, such as youturn:20:thrust=0.2. Repeat for more blocks.",
)
@click.option("--runs", required=True, type=click.IntRange(1, 100_000), help="How many models.")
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
    runs: int,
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
    """Have ACT-R models play blocks of games, and write an export."""
    from app.jobs import cohort, simulated_export
    from app.jobs.sweep import Workers

    source_of = click.get_current_context().get_parameter_source
    given = {k: making[k] for k in sorted(making) if source_of(k) is not ParameterSource.DEFAULT}
    if resume and given:
        option = "no-compilation" if not making["compilation"] else next(iter(given))
        option = option.replace("_", "-")
        raise InputError(f"saved models play on as they are, so --continue takes no --{option}")
    if resume and (out / "games.csv").exists():
        raise InputError(f"{out} may hold these models' earlier games; choose another folder")
    blocks = [parse_block(text) for text in plays]
    models = cohort.cohort(
        blocks,
        runs,
        seed,
        compiling=making["compilation"],
        variant=_variant(making, blocks),
        shared_traits={name: given[name] for name in TRAITS if name in given},
    )
    source = {"simulated": plays, "runs": runs, "seed": seed}
    source |= {"continued": resume} if resume else {"compilation": making["compilation"], **given}
    row_counts = simulated_export.write(
        out,
        simulated_export.from_saved(models, resume, making["rules_from"]),
        {name: str(value) if isinstance(value, Path) else value for name, value in source.items()},
        Workers(jobs, scheduler),
        insight=insight,
        traced=traced,
        save=save,
        watch=lambda played: sweeping.progress(played, "Models", 0, runs),
    )
    options.show_export(out, row_counts, as_json)


def _variant(making: dict[str, Any], blocks: list["Block"]) -> "Variant":
    from dataclasses import replace

    from simulation.actr.settings import Schedule
    from simulation.players.variants import TUNED_VALUES, Variant

    schedule = Schedule(decay=making["decay"], decay_rate=DECAY_RATES[making["decay"]])
    if making["halving_s"]:
        schedule = replace(schedule, halving_s=making["halving_s"])
    if making["interval_s"]:
        schedule = replace(schedule, mean_interval_s=making["interval_s"], clip_intervals=False)
    fixed = options.parse_parameters(making["fix"])
    variant = Variant(making["tuning"], making["feedback"], making["instant"], schedule, fixed)
    for name in fixed:
        if not any(name in TUNED_VALUES.get(block.game, ()) for block in blocks):
            raise InputError(f"--fix {name}: none of these games has that control value")
    return variant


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
