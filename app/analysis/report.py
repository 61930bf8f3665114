"""The paper's analyses of one study, or of several side by side, as one HTML file."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from datetime import UTC, datetime
from importlib.metadata import version

import numpy as np

from app.analysis import band, sample, tables
from app.analysis.band import Band
from app.analysis.curves import Curves, Point, columns_of, curves_of, games_of, main_column
from app.analysis.sample import Choice, Person
from app.figure import figure
from app.jobs.task import Task
from app.report.page import Listing, Report, report_page
from app.store import studies
from app.store.database import Database
from app.store.tables import Study
from simulation.analysis.statistics import correlation, rmse
from simulation.errors import InputError
from simulation.games.contract import Rules
from simulation.replication.figures import Figure, Mark, Series, by_game
from simulation.replication.findings import Findings

LEAST_GAMES_FOR_R = 3
PANELS_PER_FIGURE = 12
METHOD = (
    "A stage is one person's games in a row, of one kind and in one session. Tests and tables count"
    " a stage only if its session was completed; curves and fits count every finished game."
    " ± gives one standard error. The t-tests are Student's, all p values are two-tailed, and none"
    " is corrected for the number of tests."
)


def report_job(task: Task, studies: list[str], **chosen: str | bool) -> None:
    choice = Choice(**chosen)  # type: ignore[arg-type]
    page = analyse(task.database, studies, choice, lambda study: stored_band(task.database, study))
    task.result_file(f"{studies[0]}-report.html").write_text(page, "utf-8")


def stored_band(database: Database, study: Study) -> Band | None:
    return band.largest(database.read(band.ordered, study))


def analyse(
    database: Database,
    names: Sequence[str],
    choice: Choice,
    band_for: Callable[[Study], Band | None],
) -> str:
    found = [database.read(studies.require, name) for name in names]
    samples = {name: sample.draw(database, name, choice) for name in names}
    left_out = sum((drawn.left_out for drawn in samples.values()), Counter[str]())

    def label(name: str, condition: str) -> str:
        return " ".join(filter(None, (name, condition))) if len(names) > 1 else condition

    by_study = {
        name: [one._replace(condition=label(name, one.condition)) for one in drawn.people]
        for name, drawn in samples.items()
    }
    people = [person for its in by_study.values() for person in its]
    if not people:
        hint = "" if choice.include_tests else "; bots and previews count only if you include them"
        raise InputError(f"there is nobody with a finished game to analyse{hint}")
    bands = {study.name: its for study in found if (its := band_for(study))}
    listings = [_who(people, left_out, choice), *tables.listings(by_study)]
    figures: list[Figure] = []
    for rules in games_of(people).values():
        ours = curves_of(people, rules)
        models: Curves = {measure: {} for measure in ours}
        for name, its in bands.items():
            for measure, lines in its.curves(rules.name).items():
                models.setdefault(measure, {}).update({label(name, c): lines[c] for c in lines})
        if fits := list(_fit_rows(ours, models)):
            listings.append(Listing(f"Fit of the model in {rules.title}", _fit_note(bands), fits))
        figures += _figures(rules, ours, models)
    now = datetime.now(UTC).strftime("%Y-%m-%d %H:%M UTC")
    report = Report(
        f"Analysis of {' and '.join(names)}",
        Findings([], [one._replace(name=f"Figure {n}") for n, one in enumerate(figures, 1)]),
        METHOD,
        f"Players: {len(people)}",
        "This includes bots and previews, which are not participants." * choice.include_tests,
        "Solid lines are the players' means. Dashed lines are simulated." if bands else "",
        credit=f"Hexlab {version('hexlab')}, from the data as it stood at {now}.",
        listings=listings,
        capitalise_headings=False,
    )
    return report_page(report)


def _who(people: Sequence[Person], left_out: Counter[str], choice: Choice) -> Listing:
    counts = Counter(person.condition or "Everyone" for person in people)
    rows = [*sorted(counts.items()), *((f"Left out: {why}", n) for why, n in left_out.items())]
    note = (
        f"Everyone who was given a place. Exclusion by rule: {sample.RULES[choice.rule].lower()}."
    )
    return Listing("The sample", note, [{"Who": who, "People": str(n)} for who, n in rows])


def _fit_note(bands: Mapping[str, Band]) -> str:
    made = "; ".join(
        f"{its.runs} in each condition of {name} ({', '.join(sorted(set(its.labels.values())))})"
        for name, its in bands.items()
    )
    return (
        "The players' mean curve against the models', over the games that both have. Nothing is"
        f" fitted to these players. Models: {made}."
    )


def _fit_rows(people: Curves, models: Curves) -> Iterator[dict[str, str]]:
    conditions = [condition for condition in people["points"] if condition in models["points"]]
    for measure in people if conditions else ():
        row = {"Measure": measure}
        for condition in conditions:
            theirs = {p.game_number: p.mean for p in models[measure].get(condition, ())}
            both = [p for p in people[measure].get(condition, ()) if p.game_number in theirs]
            a, b = np.array([p.mean for p in both]), np.array([theirs[p.game_number] for p in both])
            r = correlation(a, b) if len(both) >= LEAST_GAMES_FOR_R else np.nan
            row[f"{condition} r".strip()] = "-" if np.isnan(r) else f"{r:z.3f}"
            row[f"{condition} RMSE".strip()] = figure(rmse(a, b) if both else None)
        yield row


def _figures(rules: Rules, people: Curves, models: Curves) -> Iterator[Figure]:
    def lines(measure: str, condition: str, name: str, spread: bool) -> list[Series]:
        sides = ((name, people, Mark.LINE), ("Model" * spread, models, Mark.DASHES))
        return [
            _series(label, curves[measure].get(condition, []), mark, spread)
            for label, curves, mark in sides
            if curves["points"].get(condition) or not spread
        ]

    conditions, columns = list(people["points"]), columns_of(rules)
    main = main_column(rules, people).name
    each = [by_game(c, main, *lines(main, c, "Players", True)) for c in conditions]
    every = [
        by_game(name, column.unit, *(one for c in conditions for one in lines(name, c, c, False)))
        for name, column in columns.items()
        if name != main and people[name]
    ]
    for title, caption, panels in (
        (main, "Bands are one standard deviation between players, as in the paper.", each),
        ("other measures", "Means. The export's codebook defines each measure.", every),
    ):
        for start in range(0, len(panels), PANELS_PER_FIGURE):
            some = panels[start : start + PANELS_PER_FIGURE]
            yield Figure("", f"{rules.title}: {title}", caption, some, same_scale=panels is each)


def _series(label: str, points: Sequence[Point], mark: Mark, spread: bool) -> Series:
    """With a gap at each game that has no mean."""
    numbers = np.array([point.game_number for point in points], dtype=np.int64)
    x = np.arange(numbers.min(), numbers.max() + 1.0) if points else np.array([])
    values = np.full((len(x), 2), np.nan)
    for point in points:
        values[point.game_number - numbers[0]] = point.mean, point.deviation or 0
    return Series(label, x, values[:, 0], values[:, 1] if spread else None, mark)
