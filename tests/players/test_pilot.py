import os
import subprocess
import sys
from dataclasses import replace
from statistics import fmean

import pytest

from simulation.errors import InputError
from simulation.games.record import new_setup, replay
from simulation.players.pilot import PLAYABLE, Pilot
from simulation.players.population import TYPICAL, Strategy

GAMES = sorted(PLAYABLE)
QUICK = replace(TYPICAL, alpha=0.3)
SHORT = {"ticks": 900}


def raw_points(pilot, game, count):
    runs = [pilot.play(new_setup(game, seed=seed)) for seed in range(count)]
    return [run.outcome().measures["raw_points"] for run in runs]


@pytest.mark.parametrize("game", GAMES)
def test_a_models_record_replays_to_the_same_outcome(game):
    run = Pilot(TYPICAL, 1).play(new_setup(game, SHORT, seed=3))
    assert run.game.finished
    assert len(run.inputs) > 20
    assert replay(run.record()) == run.outcome()


@pytest.mark.parametrize("game", GAMES)
def test_the_seed_alone_decides_the_games(game):
    def keys(seed):
        pilot = Pilot(QUICK, seed)
        return [pilot.play(new_setup(game, SHORT)).inputs for _ in range(3)]

    assert keys(1) == keys(1) != keys(2)


def test_the_order_of_hashes_makes_no_difference():
    script = (
        "from simulation.games.record import new_setup;"
        "from simulation.players.pilot import Pilot, TYPICAL;"
        "pilot = Pilot(TYPICAL, 1);"
        "print([pilot.play(new_setup('youturn')).outcome().digest for _ in range(2)])"
    )
    outputs = {
        subprocess.check_output(
            [sys.executable, "-c", script], env={**os.environ, "PYTHONHASHSEED": hash_seed}
        )
        for hash_seed in ("1", "2")
    }
    assert len(outputs) == 1


@pytest.mark.parametrize("strategy", Strategy)
def test_each_key_goes_down_and_up_in_turn_in_every_game(strategy):
    pilot = Pilot(replace(QUICK, strategy=strategy), 1)
    for game in GAMES:
        inputs = pilot.play(new_setup(game, {"ticks": 2000})).inputs
        for key in ("left", "thrust", "right", "fire"):
            values = [edge.value for edge in inputs if edge.control == key]
            assert values == [1 - place % 2 for place in range(len(values))]


@pytest.mark.parametrize("game", GAMES)
def test_models_score_more_with_practice(game):
    curves = [raw_points(Pilot(QUICK, seed), game, 8) for seed in range(3)]
    assert fmean(fmean(curve[-3:]) - curve[0] for curve in curves) > 300


def test_without_compiling_youturn_is_not_mastered_and_no_rule_is_learned():
    pilot = Pilot(QUICK, 0, compiling=False)
    assert fmean(raw_points(pilot, "youturn", 8)[-3:]) < 150
    assert not any(rule.learned_in for rule in pilot.mind.procedural.rules)


def test_control_values_restart_with_a_new_game_but_not_with_a_new_parameter():
    pilot = Pilot(TYPICAL, 1)

    def experience_s(game, **parameters):
        pilot.play(new_setup(game, {"ticks": 2700, **parameters}))
        return max(trial.tracker.active_s for trial in pilot.mind.controller.trials)

    assert experience_s("track") <= 90 < experience_s("track", thrust=0.6)
    assert experience_s("youturn") <= 90


def test_a_game_without_instructions_is_refused_by_name():
    with pytest.raises(InputError, match="cannot play chess"):
        Pilot(TYPICAL, 1).play(replace(new_setup("track"), game="chess"))
