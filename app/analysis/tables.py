"""The paper's tables and tests, on a lab's own people. Each person gives a test one number."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import combinations, groupby

import numpy as np

from app.analysis.inference import against_zero, between, between_shares, mean_and_error
from app.analysis.sample import Person
from app.analysis.stages import Cell, Stage, cells_of, stages_of
from app.report.page import Listing
from simulation.analysis.statistics import Array, mean
from simulation.games.contract import Rules

# Experiment 2 compares the ends of two sessions.
LAST_GAMES = 5
# Appendix B.
MASTERY_GAMES, MASTERY_POINTS = 2, 100
# With more conditions than this, each is compared only with the first.
MOST_FOR_ALL_PAIRS = 12

Row = dict[str, str]
Summary = Callable[[Array], float]


def _average(values: Array) -> float:
    return float(mean(values))


def _slope(values: Array) -> float:
    numbers = np.flatnonzero(~np.isnan(values))
    centred = numbers - numbers.mean() if len(numbers) > 1 else None
    return np.nan if centred is None else float(values[numbers] @ centred / (centred @ centred))


def _late(values: Array) -> float:
    return _average(values[-LAST_GAMES:])


# An odd game in the middle goes to the first half.
HALVES: dict[str, Summary] = {
    "first half": lambda values: _average(np.array_split(values, 2)[0]),
    "second half": lambda values: _average(np.array_split(values, 2)[1]),
}


def listings(studies: Mapping[str, Sequence[Person]]) -> list[Listing]:
    """Those that the design gives rows to. No two studies may share the name of a condition."""
    cells = list(cells_of(person for people in studies.values() for person in people))
    mastering = [cell for cell in cells if not cell.rules.episodic]
    every = [
        Listing(
            "Slopes",
            "Each person's least-squares gain from one game to the next, tested against zero.",
            [row for cell in cells for row in _slope_rows(cell)],
            word_columns=2,
        ),
        Listing(
            "Between conditions",
            "Each person's mean points. Points in different games need not be on the same scale.",
            [row for pair in _pairs(cells) for row in _between_rows(*pair)],
            word_columns=3,
        ),
        Listing(
            "Further practice",
            f"People whose first two stages were of the same game: their last {LAST_GAMES} games of"
            " the second, paired with those of the first.",
            _within_each(studies, _practice_rows),
            word_columns=3,
        ),
        Listing(
            "Transfer",
            "People who came to a game after one stage of another, against everyone who began with"
            " it, in any condition. With no transfer, the two are alike.",
            _within_each(studies, _transfer_rows),
            word_columns=3,
        ),
        Listing(
            "Mastery",
            f"Appendix B's test: over {MASTERY_POINTS} points on average in the last"
            f" {MASTERY_GAMES} games.",
            [{"Who": cell.label, "Mastered": _share(cell)} for cell in mastering],
        ),
        Listing(
            "Mastery between conditions",
            "In the same game. Where few people fall on one side, trust Fisher's exact test.",
            [
                {"A": a.label, "B": b.label, "Mastered in A": _share(a), "In B": _share(b)}
                | between_shares(_mastery(a), _mastery(b))
                for a, b in _pairs(mastering)
                if a.rules.name == b.rules.name
            ],
            word_columns=2,
        ),
        *map(_by_half, _by_game(cells)),
    ]
    return [listing for listing in every if listing.rows]


def _by_game(cells: Iterable[Cell]) -> Iterable[list[Cell]]:
    found = defaultdict(list)
    for cell in cells:
        found[cell.rules.name].append(cell)
    return found.values()


def _tested(rules: Rules) -> list[str]:
    return ["points", *rules.highlights]


def _each(stages: Iterable[Stage], measure: str, summary: Summary = _average) -> Array:
    return np.array([summary(stage.values(measure)) for stage in stages], dtype=np.float64)


def _pairs(cells: Sequence[Cell]) -> Iterator[tuple[Cell, Cell]]:
    for _, group in groupby(cells, lambda cell: cell.place):
        first, *others = alike = list(group)
        few = len(alike) <= MOST_FOR_ALL_PAIRS
        yield from combinations(alike, 2) if few else ((first, other) for other in others)


def _slope_rows(cell: Cell) -> Iterator[Row]:
    for measure in _tested(cell.rules):
        slopes = _each(cell.stages, measure, _slope)
        if count := np.count_nonzero(~np.isnan(slopes)):
            row = {"Who": cell.label, "Measure": measure, "People": str(count)}
            yield row | {"Slope": mean_and_error(slopes)} | against_zero(slopes)


def _between_rows(a: Cell, b: Cell) -> Iterator[Row]:
    for games, summary in {"all": _average, **HALVES}.items():
        first, second = (_each(cell.stages, "points", summary) for cell in (a, b))
        means = {"Mean of A": mean_and_error(first), "Mean of B": mean_and_error(second)}
        yield {"A": a.label, "B": b.label, "Games": games} | means | between(first, second)


def _within_each(
    studies: Mapping[str, Sequence[Person]], rows_of: Callable[[list[list[Stage]]], Iterator[Row]]
) -> list[Row]:
    """These tests pool a study's conditions, but never two studies."""
    return [
        {"Study": name} | row
        for name, people in studies.items()
        for row in rows_of([stages[:2] for stages in map(stages_of, people) if stages])
    ]


def _practice_rows(people: Sequence[Sequence[Stage]]) -> Iterator[Row]:
    for rules, pairs in _by_second_game(people, same=True):
        for measure in _tested(rules):
            first, second = (_each(side, measure, _late) for side in zip(*pairs, strict=True))
            row = {"Game": rules.title, "Measure": measure, "People": str(len(pairs))}
            means = {"Second stage": mean_and_error(second), "First stage": mean_and_error(first)}
            yield row | means | against_zero(second - first)


def _transfer_rows(people: Sequence[Sequence[Stage]]) -> Iterator[Row]:
    for rules, pairs in _by_second_game(people, same=False):
        beginners = [stages[0] for stages in people if stages[0].rules.name == rules.name]
        for measure in _tested(rules) if beginners else ():
            after, fresh = _each((pair[1] for pair in pairs), measure), _each(beginners, measure)
            row = {"Game": rules.title, "Measure": measure}
            row["People"] = f"{len(pairs)} and {len(beginners)}"
            means = {"After another game": mean_and_error(after), "First": mean_and_error(fresh)}
            yield row | means | between(after, fresh)


def _by_second_game(
    people: Sequence[Sequence[Stage]], same: bool
) -> list[tuple[Rules, list[Sequence[Stage]]]]:
    found = defaultdict(list)
    for stages in people:
        if len(stages) == 2 and (stages[0].rules.name == stages[1].rules.name) == same:
            found[stages[1].rules.name].append(stages)
    return [(pairs[0][1].rules, pairs) for _, pairs in sorted(found.items())]


def _mastery(cell: Cell) -> tuple[int, int]:
    last = _each(cell.stages, "points", lambda values: _average(values[-MASTERY_GAMES:]))
    return int(np.sum(last > MASTERY_POINTS)), len(last)


def _share(cell: Cell) -> str:
    return "{} of {}".format(*_mastery(cell))


def _by_half(cells: Sequence[Cell]) -> Listing:
    rules = cells[0].rules
    rows = [
        {"Measure": column.name}
        | {
            f"{cell.who}, {half}": mean_and_error(_each(cell.stages, column.name, summary))
            for cell in cells
            for half, summary in HALVES.items()
        }
        for column in rules.measures
    ]
    note = "As the paper's Table B1: the mean and standard error of each person's own mean."
    return Listing(f"Every measure of {rules.title}", note, rows)
