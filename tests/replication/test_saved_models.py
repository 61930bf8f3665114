import pytest
from click.testing import CliRunner

from app.cli.main import main
from tests.support.server import read_csv


@pytest.fixture
def simulate(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def simulate(games, out, options=""):
        command = f"simulate --play youturn:{games}:ticks=600 --runs 2 --jobs 1 --out {out}"
        done = CliRunner().invoke(main, f"{command} {options}", catch_exceptions=False)
        assert done.exit_code == 0, done.output
        return {path.stem: read_csv(path) for path in (tmp_path / out).glob("*.csv")}

    return simulate


def test_saved_models_play_on_as_if_they_had_never_stopped(simulate):
    whole = simulate(3, "whole")["games"]
    simulate(2, "start", "--save models")
    rest = simulate(1, "rest", "--continue models")["games"]
    assert len(rest) == 2 and rest == [game for game in whole if game["game_number"] == "3"]


def test_a_model_given_saved_rules_knows_them_in_its_first_game(simulate):
    donors = simulate(3, "donors", "--insight --save models")
    heirs = simulate(1, "heirs", "--insight --rules-from models --no-compilation")
    assert {rule["text"] for rule in heirs["rules"]} == {rule["text"] for rule in donors["rules"]}
    assert any(rule["learned_in"] == "youturn" for rule in heirs["rules"])
    assert [game["game_number"] for game in heirs["games"]] == ["1", "1"]


def test_looking_inside_changes_no_game_and_the_tables_agree(simulate):
    seen = simulate(2, "seen", "--insight --trace 2")
    assert seen["games"] == simulate(2, "unseen")["games"]
    assert {line["game_id"] for line in seen["trace"]} == {f"model-00{n}-game-002" for n in (1, 2)}
    last_games = [game for game in seen["firings"] if game["game_id"].endswith("002")]
    fired = sum(int(rule["firings"]) for rule in seen["rules"])
    assert fired == sum(int(game["firings"]) for game in last_games) > 0
