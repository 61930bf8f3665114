from statistics import fmean, stdev

import pytest

from simulation.actr.production import fact

FACTS = [fact(word="one", number=1.0), fact(word="two", number=2.0)]


@pytest.fixture
def memory_with(new_mind):
    def memory(noise):
        settings = {"latency_factor_s": 0.1, "retrieval_threshold": -1.0}
        return new_mind(facts=FACTS, activation_noise=noise, **settings).declarative

    return memory


def latency_ms(memory, word):
    memory.request({"word": word})
    return memory.due_ms


def test_retrievals_take_as_long_as_in_lisp_act_r(reference, memory_with):
    expected = reference["retrieval"]
    assert latency_ms(memory_with(0.0), "one") == expected["no_noise"]
    assert latency_ms(memory_with(0.0), "three") == expected["failure"]
    memory = memory_with(0.01)
    noisy = [latency_ms(memory, "one") for _ in range(2000)]
    assert fmean(noisy) == pytest.approx(expected["noise_0.01"]["mean"], rel=0.002)
    assert stdev(noisy) == pytest.approx(expected["noise_0.01"]["sd"], rel=0.1)


def test_a_new_request_cancels_the_one_under_way(memory_with):
    memory = memory_with(0.0)
    memory.request({"word": "one"})
    memory.request({"word": "two"})
    memory.act()
    assert memory.facts[memory.retrieved] == FACTS[1]


def test_a_request_that_nothing_matches_ends_in_failure(memory_with):
    memory = memory_with(0.0)
    memory.request({"word": "one", "number": 2.0})
    assert memory.state.read() == "busy"
    memory.act()
    assert (memory.state.read(), memory.content.read()) == ("free", "failure")
