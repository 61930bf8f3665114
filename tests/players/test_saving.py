import json
from dataclasses import replace

import pytest

from simulation.actr.settings import Decay, Schedule
from simulation.errors import InputError
from simulation.games.record import new_setup
from simulation.players import saving
from simulation.players.pilot import Pilot
from simulation.players.population import TYPICAL
from simulation.players.variants import STANDARD, Feedback, Variant

UNUSUAL = Variant(
    feedback=Feedback.POINTS, schedule=Schedule(decay=Decay.POWER), fixed={"aim": 8.5}
)


@pytest.mark.parametrize("variant", [STANDARD, UNUSUAL])
def test_a_model_loaded_before_each_game_plays_as_one_that_was_never_saved(variant):
    unbroken = Pilot(replace(TYPICAL, alpha=0.3), 1, variant=variant)
    text = saving.dumps(unbroken)
    for game in ("youturn", "youturn", "track", "track", "autoturn"):
        setup, loaded = new_setup(game, {"ticks": 3000}), saving.loads(text)
        assert loaded.play(setup).inputs == unbroken.play(setup).inputs
        text = saving.dumps(loaded)
    assert text == saving.dumps(unbroken)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"format": "other"}, "its format is 'other'"),
        ({"traits": {"strategy": "bold", "alpha": 0.1, "temperature": 1}}, "unknown strategy"),
        ({"rules": [{"text": ["nonsense"]}]}, "needs one ==>"),
        ({"game": "track"}, "it has no 'aim'"),
    ],
)
def test_a_damaged_model_is_refused_with_the_cause(change, cause):
    saved = json.loads(saving.dumps(Pilot(TYPICAL, 1)))
    with pytest.raises(InputError, match=cause):
        saving.loads(json.dumps(saved | change))


@pytest.mark.parametrize("text", ["", "[]", "{}"])
def test_text_that_is_no_model_is_refused(text):
    with pytest.raises(InputError, match="cannot load the model"):
        saving.loads(text)
