import gc
import os
import subprocess
import sys
from dataclasses import replace

import pytest

from simulation.errors import InputError
from simulation.games.record import new_setup, replay
from simulation.players.pilot import PLAYABLE, Pilot
from simulation.players.population import TYPICAL, Strategy

GAMES = sorted(PLAYABLE)
QUICK = replace(TYPICAL, alpha=0.3)
SHORT = {"ticks": 900}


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


def test_a_game_leaves_the_garbage_collector_as_it_was():
    pilot, setup = Pilot(TYPICAL, 1), new_setup("track", {"ticks": 30})
    gc.disable()
    pilot.play(setup)
    stayed_off = not gc.isenabled()
    gc.enable()
    pilot.play(setup)
    assert stayed_off
    assert gc.isenabled()


def test_a_game_without_instructions_is_refused_by_name():
    with pytest.raises(InputError, match="cannot play chess"):
        Pilot(TYPICAL, 1).play(replace(new_setup("track"), game="chess"))
