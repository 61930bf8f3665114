import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from app.live.messages import Keys, Leftover
from app.live.stretch import LiveStretch
from app.live.timeline import Timeline, releases
from app.play_log import Cause, Edge
from app.store.progress import Position
from simulation.errors import InputError
from simulation.games.contract import TICK_MS
from simulation.games.record import Record, Run, new_setup, replay
from tests.support.strategies import key_logs

TICKS = 200
SETUP = new_setup("youturn", {"ticks": TICKS})


def stretch():
    return LiveStretch(Timeline(Run(SETUP)), Position("g", 1, 0))


def wire(tick, control="fire", value=1):
    return (tick, control, value, 0.0, False)


def conversation(inputs):
    """What a browser would send, and at which tick."""
    confirmed, said = 0, []
    for tick in range(1, TICKS + 1):
        said += [(tick, confirmed, [wire(*edge)]) for edge in inputs if edge.tick == tick]
        if tick % 6 == 0 or tick == TICKS:
            confirmed = tick
            said.append((tick, confirmed, []))
    return [(at, Keys(1, n, *rest)) for n, (at, *rest) in enumerate(said, 1)]


@settings(max_examples=60)
@given(inputs=key_logs(TICKS), chance=st.randoms(use_true_random=True), drift=st.integers(-20, 20))
def test_no_delay_duplicate_or_drift_changes_the_game(inputs, chance, drift):
    live, saved = stretch(), []
    waiting = [(at + drift + chance.randint(0, 25), keys) for at, keys in conversation(inputs)]
    timeline = live.timeline
    for clock in range(1, TICKS + 60):
        while waiting and waiting[0][0] <= clock:
            keys = waiting.pop(0)[1]
            for _ in range(chance.randint(1, 2)):
                live.receive(keys, clock * TICK_MS)
        live.frame(clock, clock * TICK_MS)
        settled_tick = timeline.settled.game.tick
        assert settled_tick <= timeline.live.tick <= min(max(0, clock - 2), settled_tick + 15)
        if chance.random() < 0.1 or clock == TICKS + 59:
            save = live.take_save()
            saved += save.edges
            live.mark_saved(save)
    assert timeline.settled.outcome() == replay(Record(SETUP, inputs))
    assert timeline.live.state() == timeline.settled.game.state()
    assert [edge.input() for edge in saved] == inputs


@settings(max_examples=60)
@given(inputs=key_logs(TICKS), heard=st.integers(0, 150))
def test_a_leftover_supplies_exactly_what_was_not_heard(inputs, heard):
    live, now_ms = stretch(), TICKS * TICK_MS
    for _, keys in conversation(inputs)[:heard]:
        live.receive(keys, now_ms)
    live.frame(TICKS // 2, now_ms)
    live.take_leftover(Leftover(1, TICKS, [wire(*edge) for edge in inputs], "reload"), now_ms)
    live.timeline.settle(TICKS)
    assert [edge.input() for edge in live.take_save().edges] == inputs


def test_a_late_edge_corrects_the_live_copy_and_each_event_sounds_once():
    timeline = Timeline(Run(SETUP))
    assert not timeline.add(Edge(1, "fire", 1))
    assert timeline.advance(12) == ["shot", "hit"]
    assert timeline.add(Edge(6, "right", 1))
    assert timeline.advance(12) == []
    assert timeline.live.state()["ship_angle"] == 30
    assert timeline.settled.game.tick == 0


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        (Keys(1, 2, 10, [wire(10)]), "tick 10, which is already confirmed"),
        (Keys(1, 2, 10, [wire(12), wire(11)]), "follows one for a later tick"),
        (Keys(1, 2, 9, []), "tick 9 is confirmed after tick 10"),
        (Keys(1, 2, 200, []), "tick 200 is in the future"),
        (Keys(1, 2, 10, [wire(200)]), "tick 200 is in the future"),
        (Keys(1, 3, 10, []), "message 3 follows message 1"),
        (Keys(1, 2, 10, [wire(11, "points")]), "no key named 'points'"),
        (Keys(1, 2, 10, [wire(11)] * 1500), "key edges a second"),
    ],
)
def test_a_browser_cannot_rewrite_the_past_or_outrun_the_clock(keys, message):
    live = stretch()
    live.receive(Keys(1, 1, 10, []), 400)
    with pytest.raises(InputError, match=message):
        live.receive(keys, 400)


def test_messages_from_before_the_last_resume_are_ignored():
    live = stretch()
    live.receive(Keys(0, 1, 10, [wire(5)]), 400)
    live.frame(30, 1000)
    assert (live.take_save().tick, live.timeline.live.state()["missiles"]) == (0, 0)
    assert live.timeline.live.state()["vulnerability"] == 0


def test_play_stops_for_silence_and_for_ticks_that_stay_unsaved():
    live = stretch()
    assert [live.reason_to_stop(tick) for tick in (90, 91)] == [None, Cause.NETWORK]
    live.receive(Keys(1, 1, 91, []), 3100)
    live.frame(93, 3100)
    assert live.reason_to_stop(93) == Cause.STORAGE


def test_a_pause_releases_only_the_keys_that_are_down():
    edges = [Edge(1, "fire", 1), Edge(2, "left", 1), Edge(3, "fire", 0)]
    assert releases(edges, 9) == [Edge(9, "left", 0, flag="forced")]
