"""What `hexlab simulate` and `hexlab reproduce` do, as functions that return their results."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Annotated, Any

import numpy as np
from pydantic import Field, NonNegativeInt, validate_call

from app.jobs import cohort, reproduction, simulated_export, simulated_study
from app.jobs.sweep import Workers
from app.people_means import read_people_means
from app.report.forecast import as_data
from app.study.steps import Block
from app.study.studyfile import read_study_file
from simulation.analysis.statistics import Array
from simulation.errors import InputError
from simulation.players.variants import STANDARD, Variant
from simulation.replication.catalogue import REPRODUCTIONS
from simulation.replication.design import PAPER_RUNS
from simulation.replication.findings import Findings
from simulation.replication.navigation_protocol import Design
from simulation.replication.track_schedules import track_schedules

# More processes would each run the caller's script again, unless it guards against that.
THIS_PROCESS = Workers(1)


@dataclass(frozen=True, repr=False)
class Simulation:
    # A row for each game, ready for `pandas.DataFrame`.
    games: list[dict[str, Any]]

    def __getitem__(self, measure: str) -> Array:
        """A row for each model and a column for each game, with NaN where there is no value."""
        by_model: dict[str, list[Any]] = {}
        for game in self.games:
            by_model.setdefault(game["player_id"], []).append(game.get(measure))
        if not any(measure in game for game in self.games):
            raise KeyError(f"no measure {measure!r}; the first game has {', '.join(self.games[0])}")
        most = max(map(len, by_model.values()))
        return np.array([row + [None] * (most - len(row)) for row in by_model.values()], np.float64)

    def __repr__(self) -> str:
        return f"<Simulation of {len(self.games):,} games>"


@validate_call
def simulate(
    blocks: Sequence[Block],
    runs: int,
    seed: NonNegativeInt = 0,
    *,
    out: Path | str | None = None,
    workers: Workers = THIS_PROCESS,
    model: str | None = None,
    compiling: bool = True,
    variant: Variant = STANDARD,
    traits: Mapping[str, Any] | None = None,
    insight: bool = False,
) -> Simulation:
    """Have `runs` models play the blocks. With `out`, write an export too.

    `traits` are given to every model in place of the population's, as in `{"alpha": 0.2}`.
    `insight` adds each game's rule firings.
    """
    cohort.check_applies(blocks, model, compiling, variant, traits)
    models = cohort.cohort(
        blocks, runs, seed, model=model, compiling=compiling, variant=variant, shared_traits=traits
    )
    games: list[dict[str, Any]] = []

    def collect(results: Iterable[cohort.Played]) -> Iterator[cohort.Played]:
        for played in results:
            who = {"player_id": played.player_id, **played.about}
            for game in played.history.games:
                games.append({**who, "game": blocks[int(game["block"] or 0) - 1].game, **game})
            yield played

    if out is None:
        unlogged = (replace(each, logged=False, inspected=insight) for each in models)
        for _ in collect(cohort.play_all(unlogged, workers)):
            pass
    else:
        source = {
            "simulated": [block.model_dump(exclude_defaults=True) for block in blocks],
            **{"runs": runs, "seed": seed, "model": model, "compilation": compiling},
            **{"variant": asdict(variant), **(traits or {})},
        }
        simulated_export.write(Path(out), models, source, workers, insight=insight, watch=collect)
    return Simulation(games)


@validate_call
def reproduce(
    name: str,
    out: Path | str,
    runs: int | None = None,
    seed: NonNegativeInt = 0,
    *,
    workers: Workers = THIS_PROCESS,
    people: Path | str | None = None,
    logged_runs: NonNegativeInt | None = None,
    seconds: Annotated[int, Field(ge=1, lt=180)] | None = None,
) -> Findings:
    """Write a reproduction's data and report, continuing from any runs that `out` holds.

    `runs` is by default the paper's: 100 models in each condition, or 10 repetitions of navigation.
    """
    if name == "navigation":
        # SciPy takes half a second to import, which nothing else here should pay.
        from app.jobs import navigation

        if logged_runs is not None or seconds:
            raise InputError("navigation takes neither `logged_runs` nor `seconds`")
        design = Design(seed=seed) if runs is None else Design(runs, seed=seed)
        return navigation.reproduce(design, Path(out), Path(people) if people else None, workers)
    if name == "track-schedules" and people is not None:
        chosen = track_schedules(read_people_means(Path(people)))
    elif name in REPRODUCTIONS and people is None:
        chosen = REPRODUCTIONS[name]
    else:
        names = ", ".join([*REPRODUCTIONS, "navigation"])
        raise InputError(f"choose track-schedules with `people`, or without it one of {names}")
    sample = reproduction.Sample(PAPER_RUNS if runs is None else runs, seed, logged_runs, seconds)
    return reproduction.reproduce(chosen, Path(out), sample, workers)


@validate_call
def forecast(
    study: Path | str,
    out: Path | str,
    runs: int,
    seed: NonNegativeInt = 0,
    *,
    workers: Workers = THIS_PROCESS,
    model: str | None = None,
) -> list[dict[str, Any]]:
    """Run models through a study file. Returns each condition's curves, time and bill."""
    definition = read_study_file(Path(study), may_run_code=True).definition
    cohort.check_applies(definition.all_blocks(), model)
    making = {"model": model}
    forecasts, _ = simulated_study.write(definition, Path(out), runs, seed, workers, making=making)
    return list(map(as_data, forecasts))
