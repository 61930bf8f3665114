import pytest

from simulation.actr.production import fact
from simulation.errors import InputError


def test_a_rule_fires_50_ms_after_the_change_that_lets_it_match(new_mind, firings):
    mind = new_mind({"go": "=goal> state ready  count 2 ==> =goal> state done"})
    mind.goal.put("state", "ready")
    mind.run_until(137)
    mind.goal.put("count", 2.0)
    mind.run_until(1000)
    assert firings(mind) == [(187, "go")]


def test_variables_are_bound_at_selection_with_no_second_look(new_mind):
    mind = new_mind({"copy": "=goal> state ready  a =a ==> =goal> state done  b (plus =a 1)"})
    mind.goal.put("state", "ready")
    mind.goal.put("a", 1.0)
    mind.run_until(20)
    mind.goal.put("a", 5.0)
    mind.run_until(100)
    assert mind.goal.slot("b").read() == 2


def test_a_variable_does_not_bind_an_empty_slot(new_mind, firings):
    mind = new_mind({"copy": "=goal> state ready  a =a ==> =goal> state done"})
    mind.goal.put("state", "ready")
    mind.run_until(500)
    assert firings(mind) == []


def test_a_tested_fact_is_harvested(new_mind, firings):
    rules = {"use": "=retrieval> word =word ==> =goal> word =word"}
    mind = new_mind(rules, [fact(word="one")], latency_factor_s=0.1)
    mind.declarative.request({"word": "one"})
    mind.run_until(1000)
    assert firings(mind) == [(150, "use")]
    assert mind.goal.slot("word").read() == "one"


def test_a_slot_can_be_named_by_the_value_of_another(new_mind, firings):
    mind = new_mind({"peek": "=goal> state ready  which =slot  =slot 3 ==> =goal> state done"})
    for slot, value in {"state": "ready", "which": "b", "a": 3.0, "b": 4.0}.items():
        mind.goal.put(slot, value)
    mind.run_until(100)
    mind.goal.put("which", "a")
    mind.run_until(200)
    assert firings(mind) == [(150, "peek")]


def test_a_new_imaginal_chunk_takes_200_ms(new_mind, firings):
    mind = new_mind(
        {
            "make": "=goal> state ready ==> =goal> state wait; +imaginal> a 1",
            "use": "=goal> state wait; =imaginal> a 1 ==> =goal> state done",
        }
    )
    mind.goal.put("state", "ready")
    mind.run_until(1000)
    assert firings(mind) == [(50, "make"), (300, "use")]


def test_a_percept_is_sensed_only_while_a_rule_depends_on_it(new_mind, firings):
    mind = new_mind({"duck": "=goal> state alert; =game> > height 1 ==> =goal> state done"})
    looks = []

    def height():
        looks.append(mind.scheduler.now_ms)
        return mind.scheduler.now_ms / 500

    mind.perception.face({"height": height})
    for ms in range(100, 1000, 100):
        if ms == 500:
            mind.goal.put("state", "alert")
        mind.perception.next_frame()
        mind.run_until(ms)
    assert looks == [400, 500, 600]
    assert firings(mind) == [(650, "duck")]


def test_a_rule_for_an_unknown_buffer_is_refused_by_name(new_mind):
    mind = new_mind({"odd": "=visual> kind ship ==> =goal> state done"})
    with pytest.raises(InputError, match="unknown buffer 'visual'"):
        mind.run_until(100)
