"""The model beside a player, and the twin."""

import math
import random
from dataclasses import asdict
from statistics import fmean

import pytest

from app.replay import fitting, sides
from app.replay.workings import play_in_view
from app.store import companions, games, jobs, showings
from simulation.games.catalogue import ALL_RULES
from simulation.games.record import new_setup, replay
from simulation.players import roster
from simulation.players.pilot import Pilot
from simulation.players.population import TYPICAL, Traits
from tests.support.jobs import run_all
from tests.support.played import add_player, mashed


def model_beside(database, game_id, side="model"):
    game = database.read(games.find, game_id)
    database.write(sides.request_all, game, [side])
    run_all(database)
    return database.read(showings.load, database.read(sides.resolve, game, side).id)


def twin_of(database, game_id):
    job = database.write(jobs.submit, "twin", "Twin", {"last_game_id": game_id})
    run_all(database)
    job = database.read(jobs.find, job.id)
    assert job.error is None
    return job


def test_the_model_has_had_the_player_s_own_history_and_plays_their_seed(database):
    setups = [
        new_setup("track", {"ticks": 300, "thrust": 0.2}, 11),
        new_setup("navigation", {}, 12),
        new_setup("autoturn", {"ticks": 300}, 13),
        new_setup("youturn", {"ticks": 300}, 14),
        new_setup("youturn", {"ticks": 300}, 15),
    ]
    game_ids = database.write(add_player, map(mashed, setups))
    shown = model_beside(database, game_ids[3])
    pilot = Pilot(TYPICAL, 11)
    expected = [pilot.play(setups[n]) for n in (0, 2, 3)][-1]
    assert (shown.kind, shown.record) == ("model", expected.record())
    assert expected.inputs != Pilot(TYPICAL, 11).play(setups[3]).inputs
    assert model_beside(database, game_ids[3]) == shown
    assert len(database.read(jobs.recent, 10)) == 1


@pytest.mark.parametrize("rules", ALL_RULES, ids=lambda rules: rules.name)
def test_every_game_s_default_model_leaves_a_record_that_replays(database, play, rules):
    game_id = play(2, rules.name)[1]
    shown = model_beside(database, game_id)
    assert shown.record.setup == database.read(games.find, game_id).setup
    assert shown.record.inputs and replay(shown.record).digest == shown.outcome.digest


def test_the_workings_are_those_of_this_game_alone():
    pilot = Pilot(TYPICAL, 3)
    setup = new_setup("autoturn", {"ticks": 1500})
    _, first = play_in_view(pilot, setup)
    _, second = play_in_view(pilot, setup)
    assert not first["rules"][first["firings"][0][2]]["compiled"]
    assert {rule["compiled"] for rule in second["rules"]} == {True, False}
    assert len(second["firings"]) == sum(rule.firings for rule in pilot.rules)
    times = [tick for selected, fired, _ in second["firings"] for tick in (selected, fired)]
    assert times == sorted(times) and times[0] < 30 and 1400 < times[-1] <= 1501
    for before, control, trial in zip(
        first["controls"], second["controls"], pilot.mind.controller.trials, strict=True
    ):
        ticks, settings = zip(*control["changes"], strict=True)
        assert ticks[0] == 0 and list(ticks) == sorted(ticks)
        assert settings[0] == before["changes"][-1][1]
        assert settings[-1] == pilot.mind.goal.slot(trial.slot).read()


def test_the_search_finds_what_reading_every_curve_would_and_reads_less():
    chance, unread = random.Random(0), 0
    for _ in range(50):
        target, *curves = ([chance.gauss(n % 5, 1) for _ in range(8)] for n in range(20))
        readers = list(map(iter, curves))
        found = fitting.nearest(readers, target, lambda share: None)
        assert curves[found] == min(curves, key=lambda curve: math.dist(curve, target))
        unread += sum(len(list(reader)) for reader in readers)
    assert unread > 50 * 19 * 8 / 2


def test_the_search_covers_the_paper_s_population():
    for names, count in [(["youturn"], 100), (["track"], 25), (["track", "autoturn"], 100)]:
        found = fitting.candidates([new_setup(name) for name in names])
        assert len({tuple(one.traits.values()) for one in found}) == len(found) == count


def test_a_player_who_is_one_of_the_models_gets_that_model_as_twin(database, monkeypatch):
    monkeypatch.setattr(fitting, "ALPHAS", (0.1, 0.3))
    monkeypatch.setattr(fitting, "TEMPERATURES", (0.5, 2.0))
    monkeypatch.setattr(fitting, "STRATEGIES", fitting.STRATEGIES[:2])
    traits = Traits(fitting.STRATEGIES[1], 0.3, 2.0)
    pilot = Pilot(traits, seed=7)
    runs = [pilot.play(new_setup("autoturn", {"ticks": 900}, seed)) for seed in (7, 8, 9)]
    game_ids = database.write(add_player, [*runs, mashed(new_setup("navigation"))])
    job = twin_of(database, game_ids[2])
    fit = job.result
    assert (fit["traits"], fit["twin"]["rmse"]) == (asdict(traits), 0)
    assert fit["curve"] == [run.game.points for run in runs]
    errors = [(a - b) ** 2 for a, b in zip(fit["curve"], fit["default"]["curve"], strict=True)]
    assert 0 < fit["default"]["rmse"] == pytest.approx(math.sqrt(sum(errors) / 3))
    assert model_beside(database, game_ids[1], f"twin:{job.id}").record == runs[1].record()


def test_navigation_s_twin_is_fitted_to_the_share_of_recent_successes(database):
    player = roster.model_for("navigation", "m-focus-deriv").start(0)
    runs = [player.play(new_setup("navigation", {}, seed)) for seed in range(12)]
    fit = twin_of(database, database.write(add_player, runs)[-1]).result
    points = [run.game.points for run in runs]
    assert set(points) == {0, 1}
    assert fit["curve"] == pytest.approx([fmean(points[:n][-10:]) for n in range(1, 13)])
    assert (fit["label"], fit["twin"]["rmse"], len(fit["games"])) == ("M_focus+deriv", 0, 12)


def test_erasing_a_player_erases_the_models_made_from_their_games(database, play):
    mine, theirs = play(1)[0], play(1)[0]
    for game_id in (mine, theirs):
        model_beside(database, game_id)
    database.write(companions.erase, database.read(games.find, mine).player)
    [job] = database.read(jobs.recent, 10)
    assert set(database.read(games.played_ids, None)) == {mine, theirs, job.result["games"][theirs]}
