"""Gordon and Subramanian's six figures, from our runs and from a study's players."""

from collections.abc import Iterator, Sequence
from typing import Final

import numpy as np

from simulation.analysis.statistics import mean, standard_deviation
from simulation.players.navigation import family
from simulation.players.navigation.categories import Summary
from simulation.replication.figures import Figure, Panel, Series
from simulation.replication.navigation_people import WINDOW, Person
from simulation.replication.navigation_protocol import Results

SUCCESS: Final = "Success (%)"
COMPARISONS: Final = (
    ("Action models with and without focus", (family.M_FOCUS, family.M_NOFOCUS)),
    ("Q-learning with and without focus", (family.Q_FOCUS, family.Q_NOFOCUS)),
    ("Magnitudes or derivatives, with focus", (family.M_FOCUS, family.M_FOCUS_DERIV)),
    ("Magnitudes or derivatives, without focus", (family.M_NOFOCUS, family.M_NOFOCUS_DERIV)),
    (
        "Derivatives, or just fewer categories",
        (family.M_FOCUS, family.M_FOCUS_DERIV, family.M_FOCUS_FEWCAT),
    ),
)


def figures(results: Results, people: Sequence[Person] = ()) -> Iterator[Figure]:
    people = [person for person in people if len(person.success) >= WINDOW]
    lengths = np.array(results.design.lengths, dtype=float)
    caption = "Means over the repetitions, with one standard deviation on each side."
    beside = []
    if people:
        yield _extremes(people)
        beside = [_mean_curve(people, results.design.lengths[-1])]
        caption += f" The players' line is their mean success in the last {WINDOW} episodes."
    for number, (title, members) in enumerate(COMPARISONS, 2):
        panels = []
        for summary in Summary:
            curves = {member.label: results.curves(member, summary) for member in members}
            lines = [Series(k, lengths, mean(v), standard_deviation(v)) for k, v in curves.items()]
            axes = "Training episodes", SUCCESS
            panels.append(Panel(f"Sonar: {summary}", *axes, lines + beside, from_zero=True))
        yield Figure(f"Figure {number}", title, caption, panels, same_scale=True)


def _extremes(people: Sequence[Person]) -> Figure:
    ranked = sorted(people, key=lambda person: -person.success.mean())
    ends = {person.player_id: person for person in (ranked[0], ranked[-1])}
    lines = [Series(f"{p.player_id} ({p.kind})", *p.curve()) for p in ends.values()]
    return Figure(
        "Figure 1",
        "The best and the worst player",
        f"Success in the last {WINDOW} episodes. Players are ranked on all their episodes.",
        [Panel("", "Episode", SUCCESS, lines, from_zero=True)],
    )


def _mean_curve(people: Sequence[Person], last_episode: int) -> Series:
    episodes = np.arange(float(WINDOW), last_episode + 1)
    curves = [np.interp(episodes, *person.curve(), right=np.nan) for person in people]
    label = (
        "People" if all(person.kind == "human" for person in people) else "Players in the export"
    )
    return Series(label, episodes, mean(np.array(curves)))
