import re
from pathlib import Path

import hexlab
import numpy as np
import pytest
from click.testing import CliRunner

from app.cli.main import main
from app.study.studyfile import bundled_paths
from tests.support.server import read_csv

PAGE = Path(__file__).parents[2] / "docs" / "python-api.md"
BLOCKS = [hexlab.Block(game="autoturn", count=2, parameters={"ticks": 300})]


def test_the_manuals_examples_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    examples = re.findall(r"```python\n(.*?)```", PAGE.read_text("utf-8"), re.DOTALL)
    assert len(examples) >= 5
    exec("\n".join(examples), {"__name__": "__main__"})


def test_simulate_plays_the_same_games_as_the_command(tmp_path):
    command = f"simulate --play autoturn:2:ticks=300 --runs 2 --seed 3 --jobs 1 --out {tmp_path}/a"
    assert CliRunner().invoke(main, command).exit_code == 0
    found = hexlab.simulate(BLOCKS, 2, 3)
    assert hexlab.simulate(BLOCKS, 2, 3, out=tmp_path / "b") == found
    games = read_csv(tmp_path / "a" / "games.csv")
    assert read_csv(tmp_path / "b" / "games.csv") == games
    assert found["shots"].ravel().tolist() == [int(game["shots"]) for game in games]
    with pytest.raises(KeyError, match="has player_id"):
        found["pints"]


def test_models_that_play_fewer_games_are_padded():
    found = hexlab.simulate([hexlab.Block(game="navigation", minutes=1)], 4, model="tabula-rasa")
    assert np.isnan(found["points"]).any()
    assert np.isfinite(found["points"]).sum() == len(found.games)


def test_a_study_that_does_not_pay_has_a_curve_and_no_bill(tmp_path):
    (only,) = hexlab.forecast(bundled_paths()["demo"], tmp_path, runs=1)
    (game,) = read_csv(tmp_path / "games.csv")
    assert only["blocks"][0]["points"] == [int(game["points"])] and only["bill_cents"] is None


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"runs": 0}, "at least one run"),
        ({"workers": 2}, "instance of Workers"),
        ({"seed": -1}, "seed"),
        ({"blocks": []}, "one block"),
        ({"traits": {"alfa": 1}}, "strategy, alpha, temperature"),
        ({"traits": {"alpha": 2}}, "alpha must be"),
        ({"variant": hexlab.Variant(fixed={"speed": 2})}, "none of these games"),
        ({"blocks": [hexlab.Block(game="navigation", count=1)], "compiling": False}, "for ACT-R"),
    ],
)
def test_a_bad_argument_is_named(arguments, cause):
    with pytest.raises(ValueError, match=cause):
        hexlab.simulate(**{"blocks": BLOCKS, "runs": 1} | arguments)
