import pytest


def step(before, after):
    return f"=goal> state {before} ==> =goal> state {after}"


def run_from(mind, state, until_ms):
    mind.goal.put("state", state)
    mind.run_until(until_ms)


def test_a_reward_is_discounted_by_the_seconds_since_selection(new_mind):
    mind = new_mind({"a": step("a", "done")}, alpha=0.5)
    run_from(mind, "a", 3000)
    mind.procedural.reward(10.0)
    assert mind.procedural.rules[0].utility == 8


def test_a_chain_of_rules_learns_lisp_act_rs_utilities(reference, new_mind):
    rules = {"a": step("a", "b"), "b": step("b", "c"), "c": step("c", "done")}
    mind = new_mind(rules, rewards={"c": 10.0})
    for trial, expected in enumerate(reference["utility"]["chain"]["after_trial"], 1):
        run_from(mind, "a", trial * 1000)
        ours = [rule.utility for rule in mind.procedural.rules]
        assert ours == pytest.approx(expected, abs=reference["utility"]["tolerance"])


def test_a_rule_is_paid_for_each_selection_but_not_across_a_marker(reference, new_mind):
    expected, tolerance = reference["utility"]["selected_twice"], reference["utility"]["tolerance"]
    mind = new_mind({"a": step("a", "done"), "marker": step("marker", "done")})
    rule, marker = mind.procedural.rules
    marker.forgets = True
    run_from(mind, "a", 1000)
    run_from(mind, "a", 2000)
    mind.procedural.reward(10.0)
    assert rule.utility == pytest.approx(expected["after_first_reward"], abs=tolerance)
    run_from(mind, "a", 3000)
    run_from(mind, "marker", 4000)
    mind.procedural.reward(10.0)
    assert rule.utility == pytest.approx(expected["after_marker_and_second_reward"], abs=tolerance)


def test_noise_lets_the_worse_rule_win_as_often_as_in_lisp_act_r(reference, new_mind):
    expected = reference["utility"]["noisy_choice"]
    mind = new_mind({"better": step("a", "a"), "worse": step("a", "a")}, utility_noise=0.05)
    better = mind.procedural.rules[0]
    better.utility = 9.1
    run_from(mind, "a", 40_000 * 50)
    share = better.firings / 40_000
    assert share == pytest.approx(expected["share_of_higher"], abs=expected["tolerance"])
