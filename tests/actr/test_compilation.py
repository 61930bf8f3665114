from statistics import fmean

import pytest

from simulation.actr.composition import compose
from simulation.actr.notation import parse
from simulation.actr.production import fact

FACTS = [fact(key="k", slot="height", finger="left-ring")]
ASK = " ==> +retrieval> key k"
USE = "=retrieval> finger =f ==> =goal> finger =f"
FREE = "?manual> state free"
PUNCH = "+manual> command punch  finger left-ring"

# For each case: what the first rule does, what the second does, and how long a retrieval takes.
PAIRS = {
    "First requests a fact; second uses it.": (ASK, USE, 0.1),
    "The same with a 1.9 s retrieval (firings 1.95 s apart).": (ASK, USE, 1.9),
    "The same with a 2.0 s retrieval (firings 2.05 s apart).": (ASK, USE, 2.0),
    "The retrieval fails and the second rule tests for the failure.": (
        "==> +retrieval> key none",
        "?retrieval> buffer failure ==>",
        0.1,
    ),
    "The retrieved fact names a slot; the second rule compares that slot in game state and goal"
    " with a side-effect-free predicate and presses a key.": (
        ASK,
        f"=retrieval> slot =s; =game> =s =v; =goal> =s =t; !eval! (above =v =t) ==> {PUNCH}",
        0.1,
    ),
    "Both read the game state (perceptual type, never harvested).": (
        "=game> height =h ==>",
        "=game> height 2 ==>",
        0.1,
    ),
    "The second uses a built-in greater-than slot test.": ("==>", "=game> > height 1 ==>", 0.1),
    "The second uses a not-equal slot test.": ("==>", "=game> - height 1 ==>", 0.1),
    "Both make a motor request.": (f"==> {PUNCH}", f"==> {PUNCH}", 0.1),
    "First makes a motor request; second requires the motor state to be free.": (
        f"==> {PUNCH}",
        f"{FREE} ==>",
        0.1,
    ),
    "First makes a motor request; second does not mention the motor module.": (
        f"==> {PUNCH}",
        "==>",
        0.1,
    ),
    "Both require motor state free; only the second makes a request.": (
        f"{FREE} ==>",
        f"{FREE} ==> {PUNCH}",
        0.1,
    ),
    "First requires motor state free; second requires preparation free and makes a request.": (
        f"{FREE} ==>",
        f"?manual> preparation free ==> {PUNCH}",
        0.1,
    ),
    "First reads the clock; second restarts it.": (
        "=temporal> ticks =t ==>",
        "==> +temporal> ticks 0",
        0.1,
    ),
    "First restarts the clock; second reads it.": (
        "==> +temporal> ticks 0",
        "=temporal> ticks =t ==>",
        0.1,
    ),
    "First explicitly clears the retrieval buffer.": ("==> -retrieval>", "==>", 0.1),
    "First modifies the game-state buffer.": ("=game> height =h ==> =game> height 3", "==>", 0.1),
}


@pytest.fixture
def pair(new_mind):
    """A model with two rules that each test and advance the goal's state."""

    def mind_with(first, second, latency_s=0.1, **settings):
        rules = {
            "first": f"=goal> state one; {first}; =goal> state two",
            "second": f"=goal> state two; {second}; =goal> state done",
        }
        options = {"compiling": True, "latency_factor_s": latency_s, "rewards": {"second": 10.0}}
        mind = new_mind(rules, FACTS, **options, **settings)
        mind.goal.put("height", 1.0)
        mind.perception.slot("height").write(2.0)
        mind.perception.next_frame()
        return mind

    return mind_with


def trial(mind):
    mind.goal.put("state", "one")
    mind.run_until(mind.scheduler.now_ms + 5000)
    return mind.procedural.rules


def rule(text):
    return parse(text.replace(";", "\n"))


def test_the_same_pairs_compose_as_in_lisp_act_r(reference, pair):
    cases = reference["compilation"]["which_pairs_compose"]["cases"]
    ours = {}
    for case in cases:
        mind = pair(*PAIRS[case["pair"]])
        mind.temporal.request({})
        first, second, *learned = trial(mind)
        assert first.firings == second.firings == 1, case["pair"]
        ours[case["pair"]] = bool(learned)
    assert ours == {case["pair"]: case["composes"] for case in cases}


def test_without_noise_a_compiled_rule_nears_its_parent_as_in_lisp_act_r(reference, pair):
    expected = reference["compilation"]["no_noise"]
    mind = pair(ASK, USE)
    utilities = [[rule.utility for rule in trial(mind)] for _ in range(100)]
    for row in expected["trials"]:
        theirs = [row["ask"], row["use"], row["compiled"]]
        assert utilities[row["trial"] - 1] == pytest.approx(theirs, abs=expected["tolerance"])
    assert mind.procedural.rules[2].firings == expected["compiled_rule_firings_in_100_trials"]


@pytest.mark.parametrize("alpha", ["0.025", "0.05", "0.1", "0.2", "0.3"])
def test_with_noise_a_compiled_rule_takes_over_as_in_lisp_act_r(reference, pair, alpha):
    expected = reference["compilation"]["noise_0.05"]["by_alpha"][alpha]
    first_firings, late_shares = [], []
    for seed in range(100):
        mind = pair(ASK, USE, alpha=float(alpha), utility_noise=0.05, seed=seed)
        mind.scheduler.tracing = False
        counts = [trial(mind)[2].firings for _ in range(expected["trials_run"])]
        first_firings.append(counts.index(1) + 1)
        late_shares.append((counts[-1] - counts[-11]) / 10)
    assert fmean(first_firings) == pytest.approx(expected["first_firing_trial"]["mean"], rel=0.05)
    share = expected["compiled_share_in_last_10_trials"]
    assert fmean(late_shares) == pytest.approx(share, abs=0.04)


def test_a_fact_fixes_a_slots_name_but_leaves_its_value_variable():
    ask = rule("=goal> state one  key =k ==> =goal> state two; +retrieval> key =k")
    use = rule(
        "=goal> state two  =s =t; =retrieval> slot =s  finger =f; =game> =s =v;"
        "!eval! (above =v =t) ==> =goal> state done; +manual> command punch  finger =f"
    )
    assert compose(ask, use, FACTS[0]) == rule(
        "=goal> state one  key k  height =limit; =game> height =h; !eval! (above =h =limit)"
        f"==> =goal> state done; {PUNCH}"
    )


def test_what_the_first_rule_writes_is_put_into_the_second_and_the_last_write_wins():
    first = rule("=goal> a =a ==> =goal> b (plus =a 1)  c 1")
    second = rule("=goal> b =b  d =d; !eval! (above =b =d) ==> =goal> c =b")
    assert compose(first, second, None) == rule(
        "=goal> a =x  d =y; !eval! (above (plus =x 1) =y) ==> =goal> b (plus =x 1)  c (plus =x 1)"
    )


def test_a_new_imaginal_chunk_absorbs_the_next_rules_change_to_it():
    first = rule("=goal> a =a ==> +imaginal> b =a")
    second = rule("=imaginal> b =b; ?imaginal> state free ==> =imaginal> c =b")
    assert compose(first, second, None) == rule("=goal> a =a ==> +imaginal> b =a  c =a")


def test_rules_that_need_one_slot_to_hold_two_values_do_not_compose():
    assert compose(rule("=game> a 1 ==>"), rule("=game> a 2 ==>"), None) is None


def test_a_goal_changed_from_outside_breaks_the_pair(pair):
    mind = pair(ASK + "; =goal> height 5", "=goal> height =h; " + USE)
    mind.goal.put("state", "one")
    mind.run_until(100)
    mind.goal.put("height", 6.0)
    mind.run_until(1000)
    assert [rule.firings for rule in mind.procedural.rules] == [1, 1]


def test_a_compiled_rule_starts_at_utility_0_and_inherits_the_reward(pair):
    learned = trial(pair(ASK, USE))[2]
    assert (learned.utility, learned.reward) == (0, 10)
