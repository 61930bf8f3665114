import pytest

from simulation.errors import InputError
from simulation.games.catalogue import GAME_NAMES
from simulation.games.record import new_setup, replay
from simulation.players.roster import model_for, models_for


@pytest.mark.parametrize("game", GAME_NAMES)
def test_starting_after_earlier_games_is_the_same_as_having_played_them(game):
    short = {"fuel": 40} if game == "navigation" else {"ticks": 240}
    setups = [new_setup(game, short, seed) for seed in range(3)]
    for model in models_for(game):
        learner = model.start(5)
        *earlier, last = [learner.play(setup) for setup in setups]
        late = model.start(5, (run.record() for run in earlier)).play(setups[-1])
        assert late.outcome() == replay(late.record())
        assert model.needs_person or late.record() == last.record()
    assert model_for(game) is models_for(game)[0]


def test_an_unknown_model_is_named_with_the_choices():
    with pytest.raises(InputError, match="no model named 'soar'; choose from act-r"):
        model_for("track", "soar")
