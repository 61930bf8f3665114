from collections import Counter

import pytest

from simulation.errors import InputError
from simulation.players.population import TYPICAL, Strategy, Traits, population


def test_a_hundred_models_are_the_papers_full_crossing():
    assert set(population(100)) == {
        Traits(strategy, alpha, temperature)
        for strategy in Strategy
        for alpha in (0.025, 0.05, 0.1, 0.2, 0.3)
        for temperature in (0.1, 0.25, 0.5, 1, 2)
    }


@pytest.mark.parametrize(("trait", "levels"), [("strategy", 4), ("alpha", 5), ("temperature", 5)])
def test_any_count_is_spread_evenly(trait, levels):
    for count in range(1, 130):
        counts = Counter(getattr(traits, trait) for traits in population(count))
        assert len(counts) == min(count, levels)
        assert max(counts.values()) - min(counts.values()) <= 1


def test_a_population_of_one_is_the_typical_model():
    assert population(1) == [TYPICAL]


@pytest.mark.parametrize(("alpha", "temperature"), [(1.5, 1), (0.1, 0), (float("nan"), 1)])
def test_impossible_traits_are_refused(alpha, temperature):
    with pytest.raises(InputError, match="must be"):
        Traits(Strategy.TIME_EAGER, alpha, temperature)
