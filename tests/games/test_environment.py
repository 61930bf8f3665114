import math
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

from simulation.environment import GameEnvironment
from simulation.errors import InputError
from simulation.games.catalogue import ALL_RULES
from simulation.games.record import new_setup, replay
from simulation.players.pilot import PLAYABLE, Pilot
from simulation.players.population import TYPICAL
from simulation.players.variants import Variant

RULES = {f"hexlab/{rules.name}-v{rules.version}": rules for rules in ALL_RULES}


@pytest.mark.parametrize("name", RULES)
def test_gymnasiums_own_checker_passes_without_a_warning(name):
    check_env(gymnasium.make(name).unwrapped)


def test_a_labs_own_game_file_is_an_environment_too():
    example = Path(__file__).parents[2] / "docs" / "examples" / "catch.py"
    check_env(GameEnvironment(str(example)), skip_render_check=True)


@pytest.mark.parametrize("name", RULES)
def test_an_episode_is_a_record_that_replays_to_its_measures(name):
    short = {p.name: 200 for p in RULES[name].parameters if p.name == "ticks"}
    env = gymnasium.make(name, parameters=short, ticks_per_step=3)
    env.reset(seed=4)
    env.action_space.seed(1)
    steps = [env.step(env.action_space.sample())]
    while not steps[-1][2]:
        steps.append(env.step(env.action_space.sample()))
    assert all(step[0] in env.observation_space for step in steps)
    outcome = replay(env.unwrapped.record())
    assert len(steps) == math.ceil(outcome.ticks / 3)
    assert sum(step[1] for step in steps) == outcome.measures["points"]
    assert outcome.measures == steps[-1][4]["measures"]
    assert outcome.events == [event for step in steps for event in step[4]["events"]]
    with pytest.raises(InputError, match="call reset"):
        env.step(env.action_space.sample())


@pytest.mark.parametrize("game", sorted(PLAYABLE))
def test_holding_a_models_keys_earns_the_models_points(game):
    pilot = Pilot(TYPICAL, 1, variant=Variant(tuning="done", instant=True))
    run = pilot.play(new_setup(game, {"ticks": 900, "death_points": 0}, seed=7))
    env = gymnasium.make(f"hexlab/{game}-v1", parameters=run.setup.parameters)
    env.reset(seed=7)
    held, rewards = dict.fromkeys(env.unwrapped.controls, 0), []
    for tick in range(1, 901):
        held |= {edge.control: edge.value for edge in run.inputs if edge.tick == tick}
        rewards.append(env.step(np.array(list(held.values())))[1])
    assert any(rewards) and sum(rewards) == run.game.points


def test_the_observation_shows_the_ship_where_it_is_on_the_screen():
    env = gymnasium.make("hexlab/youturn-v1")
    sprites = dict(zip(env.unwrapped.shapes, env.reset(seed=0)[0]["sprites"], strict=True))
    assert sprites["ship"][0] == pytest.approx([1, 235, 315, 0, 0.5, -0.866, 0], abs=1e-3)
    assert not sprites["ship"][1:].any() and not sprites["missile"].any()

    env = gymnasium.make("hexlab/track-v1")
    _, x, y, *_ = env.reset(seed=0)[0]["sprites"][env.unwrapped.shapes.index("ship"), 0]
    assert 0 < x < 710 and 0 < y < 626


@pytest.mark.parametrize("action", [[1], [0, 2], 1, [[0, 1]], [0.5, 0], [-1, 0], None])
def test_a_malformed_action_is_refused_with_the_keys(action):
    env = gymnasium.make("hexlab/autoturn-v1").unwrapped
    with pytest.raises(InputError, match=r"each of thrust \(0 to 1\), fire"):
        env.step(action)
