"""The engine against games that were run through the authors' own."""

import json

import pytest

from tests.support.server import hexlab, read_csv

NAMES = [f"{game}-{number}" for game in ("autoturn", "youturn") for number in range(1, 5)]


@pytest.mark.parametrize("name", NAMES)
def test_every_tick_and_total_matches(shared_data, tmp_path, name):
    traces = shared_data / "fortress-traces"
    [totals] = [row for row in read_csv(traces / "totals.csv") if row.pop("name") == name]
    keys, states = traces / f"{name}.keys.csv", tmp_path / "states.csv"
    printed = hexlab("play", totals.pop("game"), "--keys", keys, "--states", states, "--json")

    measures = json.loads(printed.stdout)
    assert {column: str(measures[column]) for column in totals} == totals
    for ours, theirs in zip(read_csv(states), read_csv(traces / f"{name}.states.csv"), strict=True):
        assert list(ours) == list(theirs)
        assert all(abs(float(ours[c]) - float(theirs[c])) <= 0.001 for c in theirs), (ours, theirs)
