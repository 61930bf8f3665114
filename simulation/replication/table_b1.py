"""The paper's Table B1: all instructed people, whether they learned or not."""

from typing import Final

from simulation.analysis.statistics import estimate, mean
from simulation.replication.design import Groups
from simulation.replication.figures import TITLES
from simulation.replication.findings import Comparison, ComparisonTable

# The game, and the first and last game number.
COLUMNS: Final = (
    ("autoturn", 1, 10),
    ("autoturn", 11, 20),
    ("youturn", 1, 10),
    ("youturn", 11, 20),
)

# By our measure: a label, our decimals, and the mean and standard error for each column.
PEOPLE: Final = {
    "points": ("Points", 0, "1,867 ± 87; 2,127 ± 91; 365 ± 56; 678 ± 77"),
    "kills": ("Kills", 1, "27.5 ± 1.1; 30 ± 1.2; 9.6 ± 0.9; 13.8 ± 1.1"),
    "deaths": ("Deaths", 1, "2.4 ± 0.6; 2.2 ± 0.6; 9.3 ± 0.8; 6.9 ± 0.8"),
    "shots": ("Shots", 0, "383.5 ± 11.6; 402.6 ± 13.8; 201.3 ± 13.9; 252.9 ± 17.2"),
    "resets": ("Resets", 1, "5.9 ± 1.9; 4.1 ± 0.5; 10.6 ± 3.9; 12.6 ± 7"),
    "misses": ("Misses", 2, "0.06 ± 0.03; 0.02 ± 0.01; 38 ± 3.1; 36 ± 3.1"),
    "aim_deg": ("Aim, degrees", 2, "0.37 ± 0.02; 0.4 ± 0.02; 8.6 ± 0.5; 8.2 ± 0.7"),
    "distance_px": ("Distance, px", 0, "104.4 ± 2.5; 97 ± 2.7; 127.7 ± 1.5; 120.8 ± 2.1"),
    "thrust_angle_deg": (
        "Thrust angle, degrees",
        1,
        "100.5 ± 0.9; 101 ± 1; 95.3 ± 1.3; 98.2 ± 1.3",
    ),
    "speed_px_per_tick": (
        "Speed, px a tick",
        2,
        "1.11 ± 0.02; 1.12 ± 0.02; 1.41 ± 0.03; 1.31 ± 0.03",
    ),
}


def beside(groups: Groups) -> ComparisonTable:
    rows = []
    for measure, (label, decimals, people) in PEOPLE.items():
        ours = [
            estimate(mean(groups[game][measure][:, first - 1 : last], axis=1))
            for game, first, last in COLUMNS
        ]
        rows.append(Comparison(label, list(zip(people.split("; "), ours, strict=True)), decimals))
    return ComparisonTable(
        "Table B1: all instructed people, beside our models",
        "People's means and standard errors are from the paper, and include those who did not"
        " learn. The paper does not define its measures exactly, so ours may differ in detail.",
        [f"{TITLES[game]}\ngames {first} to {last}" for game, first, last in COLUMNS],
        rows,
    )
