from dataclasses import replace

import pytest

from simulation.actr.notation import parse
from simulation.games.record import new_setup
from simulation.players.insight import insight, rules_of
from simulation.players.pilot import Pilot
from simulation.players.population import TYPICAL


@pytest.fixture(scope="module")
def career():
    """What is seen after each of five games of AutoTurn, and the pilot at the end."""
    pilot, seen = Pilot(replace(TYPICAL, alpha=0.3), 1), []
    for _ in range(5):
        pilot.play(new_setup("autoturn"))
        seen.append(insight(pilot))
    return seen, pilot


def test_learned_rules_and_direct_action_take_over(career):
    first, *_, last = career[0]
    assert last.firings.learned > last.firings.initial
    assert last.firings.initial < first.firings.initial
    assert first.direct_shot_share < last.direct_shot_share <= 1
    assert first.firings.transferred == last.firings.transferred == 0


def test_the_controller_comes_to_avoid_delays_that_reset_the_fortress(career):
    curve = career[0][-1].curves["delay"]
    assert (curve.settings[0], curve.settings[-1]) == (9, 18)
    assert sum(curve.probabilities) == pytest.approx(1)
    assert sum(curve.probabilities[:3]) < 0.03
    assert curve.payoffs_per_s[0] < curve.payoffs_per_s[10]


def test_a_controls_samples_follow_one_another_without_gaps(career):
    samples = [s for seen in career[0] for s in seen.samples if s.control == "delay"]
    assert sum(sample.seconds for sample in samples) == pytest.approx(samples[-1].end_ms / 1000)


def test_each_rule_is_shown_as_text_that_means_that_rule(career):
    seen, pilot = career
    views = rules_of(pilot)
    assert [parse(view.text) for view in views] == [rule.production for rule in pilot.rules]
    assert sum(view.firings for view in views) == sum(seen[-1].firings)


def test_a_trace_is_kept_on_request_and_changes_nothing():
    setup = new_setup("youturn", {"ticks": 300})
    traced, plain = Pilot(TYPICAL, 1), Pilot(TYPICAL, 1)
    assert traced.play(setup, trace=True).inputs == plain.play(setup).inputs
    assert insight(plain).trace == []
    lines = [str(line).split() for line in insight(traced).trace]
    assert ["0.050", "procedural", "fired", "start-game"] in lines
    assert {line[1] for line in lines} >= {"declarative", "motor", "compilation", "utility"}
