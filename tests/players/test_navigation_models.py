from statistics import median

import pytest

from simulation.games.minefield import SUCCESS
from simulation.games.record import Record, new_setup, replay
from simulation.players.navigation import controller, family
from simulation.players.navigation.categories import (
    Prediction,
    Summary,
    bearing_categories,
    sonar_categories,
)
from simulation.players.navigation.episodes import episode_of, field_of, fields_for, run_of
from simulation.players.navigation.policy import Beeline, Chooser, Focus, sail, success_percent
from simulation.players.navigation.tabula_rasa import ACTIONS, TabulaRasa
from simulation.players.roster import model_for

STANDARD = new_setup("navigation").parameters


@pytest.fixture(scope="module")
def fields():
    return list(fields_for("test", STANDARD, 2000))


@pytest.fixture(scope="module")
def trainings():
    wanderer = Chooser(0)
    fields = [fields_for(f"train {number}", STANDARD, 75) for number in range(3)]
    return [family.Training(sail(wanderer, field) for field in some) for some in fields]


@pytest.fixture
def training(trainings):
    return trainings[0]


def readings(sonars=(220,) * 7, bearing=0):
    return [*sonars, bearing, 500, 150, 0, 20]


def test_heading_straight_for_the_target_seldom_wins(fields):
    assert 11 <= success_percent(Beeline(0), fields) <= 16


def test_random_play_hardly_ever_wins(fields):
    assert success_percent(Chooser(0), fields[:500]) < 3


def test_the_controller_learns_cutoffs_with_which_it_nearly_always_wins(fields):
    tuned = controller.tuned(fields_for("tune", STANDARD, controller.TUNING_EPISODES), 0)
    assert success_percent(tuned, fields) >= 99
    untuned = controller.Controller(controller.CANDIDATES[0], 0)
    assert success_percent(untuned, fields[:100]) < 90


def test_tabula_rasa_can_learn_where_states_recur():
    field = field_of(new_setup("navigation", {"mines": 0, "fuel": 2}))
    field.target_x, field.target_y = field.start_x, -5.0
    learner = TabulaRasa(0)
    wins = [learner.practise(field).ending == SUCCESS for _ in range(1500)]
    assert len(ACTIONS) == 153
    assert sum(wins[:30]) < 15
    assert sum(wins[-100:]) > 70


def test_the_categories_have_the_stated_boundaries():
    steps = [
        (readings((100,) * 7, 2), readings((43, 44, 73, 74, 146, 147, 220), -2)),
        (readings((100,) * 7, 6), readings((100, *[220] * 6), -5)),
    ]
    assert sonar_categories(steps, Prediction.MAGNITUDE, Summary.LEAST) == [[0, 2]]
    assert sonar_categories(steps, Prediction.MAGNITUDE, Summary.MEAN) == [[2, 4]]
    assert sonar_categories(steps, Prediction.DERIVATIVE, Summary.LEAST) == [[0, 1]]
    few = sonar_categories(steps[:1], Prediction.FEW, Summary.SEGMENT)
    assert few == [[0], [0], [0], [1], [1], [2], [2]]
    assert [bearing_categories(steps, kind) for kind in Prediction] == [[3, 0], [1, 2], [2, 3]]


@pytest.mark.parametrize("member", [m for m in family.MEMBERS if m.focus], ids=lambda m: m.name)
def test_with_no_mine_near_a_trained_model_turns_to_the_target(training, member):
    model = training.model(member)
    assert model.best_turns(readings(bearing=2)) == [32]
    assert model.best_turns(readings(bearing=-2)) == [-32]


@pytest.mark.parametrize("member", family.MEMBERS, ids=lambda m: m.name)
def test_a_trained_model_does_better_than_ignoring_the_mines(trainings, fields, member):
    # Now and then, one set of episodes gives a tree that never turns toward the target.
    models = [training.model(member, Summary.MEAN) for training in trainings]
    assert median(success_percent(model, fields[:50]) for model in models) > 30
    assert family.Training([]).model(member).best_turns(readings(bearing=2)) == [-32, 0, 32]


def test_the_focus_shifts_when_enough_sonars_are_under_150(training):
    seek = training.model(family.Q_FOCUS).seek
    one_near, none_near = (readings((n, *[220] * 6), 3) for n in (149, 150))
    assert Focus(Chooser(0), seek, 1, 0).best_turns(one_near) == [-32, 0, 32]
    assert Focus(Chooser(0), seek, 1, 0).best_turns(none_near) == [32]
    assert Focus(Chooser(0), seek, 7, 0).best_turns(one_near) == [32]


@pytest.mark.parametrize("seed", range(5))
def test_a_models_episode_is_the_same_as_a_game_and_back(seed):
    rough = {"seeking_share": 0.3, "sonar_noise": 5, "bearing_noise_deg": 9, "ticks_per_cycle": 2}
    setup = new_setup("navigation", rough, seed)
    episode = sail(controller.Controller(controller.THIRDS, 0), field_of(setup))
    record = run_of(episode, setup).record()
    assert episode_of(record).readings == episode.readings
    assert replay(record).measures[episode.ending] == 1


def test_an_understudy_learns_from_the_persons_inputs_and_not_from_the_minefields():
    setups = [new_setup("navigation", {"mines": 0, "ticks_per_cycle": 1}, n) for n in range(8)]

    def wins_after(earlier):
        understudy = model_for("navigation", "m-focus-person").start(0, earlier)
        return sum(understudy.play(setup).game.points for setup in setups[4:])

    wanderer = Chooser(0)
    assert wins_after(run_of(sail(wanderer, field_of(s)), s).record() for s in setups[:4]) >= 3
    assert wins_after(Record(setup, []) for setup in setups[:4]) <= 1


@pytest.mark.parametrize("name", ["m-focus", "q-focus"])
def test_a_game_is_the_same_after_playing_the_earlier_ones_as_after_practising_them(name):
    setups = [new_setup("navigation", {"fuel": 30, "ticks_per_cycle": 1}, n) for n in range(14)]
    start = model_for("navigation", name).start
    player = start(0)
    records = [player.play(setup).record() for setup in setups]
    for done in (0, 12, 13):
        assert start(0, records[:done]).play(setups[done]).record() == records[done]
    assert start(0, records[1:13]).play(setups[13]).record() != records[13]
