import json
import re
import shutil
from functools import partial

import numpy as np
import pytest
from click.testing import CliRunner
from scipy import stats

from app.cli import reproduce_navigation
from app.cli.reproduce import reproduce
from app.export.entries import GameEntry, PlayerEntry
from app.jobs import navigation
from app.jobs.sweep import Workers
from app.play_log import Edge
from simulation.errors import InputError
from simulation.games.record import new_setup
from simulation.players.navigation.categories import Summary
from simulation.players.navigation.controller import THIRDS, Controller
from simulation.players.navigation.episodes import field_of, run_of
from simulation.players.navigation.family import MEMBERS
from simulation.players.navigation.policy import Beeline, Chooser, Episode, sail
from simulation.replication.navigation_claims import claims, closenesses
from simulation.replication.navigation_people import REPEAT, Person, agreements
from simulation.replication.navigation_protocol import BASELINES, Design, Piece, Results, Score
from tests.support.exports import write_export
from tests.support.server import hexlab, read_csv

SMALL = {"lengths": (10, 12), "tests": 3, "tuning_episodes": 5, "tabula_rasa_episodes": 5}
NOISE = np.random.default_rng(0).normal(0, 1, (len(MEMBERS), 10))


def results_of(levels, baselines=(10, 0, 100, 50, 1)):
    """Each model gains steadily up to its level, or 50, with a little noise."""
    scores = [
        Score(m.label, summary, length, n, levels.get(m.label, 50) * length / 100 + NOISE[at, n])
        for at, m in enumerate(MEMBERS)
        for summary in Summary
        for length in Design.lengths
        for n in range(10)
    ]
    named = zip(BASELINES, baselines, strict=True)
    return Results(Design(), scores + [Score(b, "", 0, n, x) for b, x in named for n in range(10)])


def verdicts(judged):
    return [claim.verdict for claim in judged if claim.sonar_summary in ("", "least")]


def test_results_like_the_papers_reproduce_every_claim_and_the_reverse_none():
    papers = {"M_nofocus": 20, "Q_nofocus": 20, "M_focus+deriv": 95, "M_nofocus+deriv": 95}
    assert verdicts(claims(results_of(papers))) == ["reproduced"] * 11 + ["not measured"] * 2
    reverse = {"M_nofocus": 80, "Q_nofocus": 80, "M_focus+deriv": 20, "M_focus+fewcat": 80}
    judged = claims(results_of(reverse, (10, 0, 98, 100, 4)))
    assert verdicts(judged)[:11] == ["not reproduced"] * 11


def test_a_gap_is_tested_in_pairs_and_must_be_significant():
    lead = (0.1 - (NOISE[0] - NOISE[1]).mean()) / 0.625
    claim = claims(results_of({"M_focus": 50 + lead}))[3]
    paired = stats.ttest_rel(NOISE[0] + lead * 0.625, NOISE[1])
    assert claim.ours[""] == pytest.approx((0.1, *paired.confidence_interval()))
    assert (claim.verdict, claim.note) == ("not reproduced", f"p = .{paired.pvalue * 1000:03.0f}")


def test_a_hypothesis_holds_for_the_players_whose_slope_is_nearer_the_focus_model():
    results = results_of({"M_focus": 90, "M_nofocus": 10, "Q_focus": 10, "Q_nofocus": 90})
    # Two wins in the ten episodes up to 25, and five in the ten up to 50.
    quick = Person("quick", "human", np.array([0] * 23 + [100] * 2 + [0] * 20 + [100] * 15), [])
    slow, brief = Person("slow", "human", np.zeros(100), []), Person("b", "human", np.zeros(24), [])
    players = quick, quick, slow, brief, slow._replace(kind="model")
    compared = [one for p in players for one in closenesses(results, p)]
    first = compared[0]
    assert (first.up_to_episode, first.closer) == (50, "M_focus")
    assert first.player_slope == pytest.approx((25 * 20 + 50 * 50) / (25**2 + 50**2))
    assert first.focus_slope == pytest.approx(0.9, abs=0.02)
    assert [(c.verdict, c.note) for c in claims(results, compared)[-2:]] == [
        ("reproduced", "(2 of 3 people)"),
        ("not reproduced", "(1 of 3 people)"),
    ]


def test_an_action_model_is_scored_on_episodes_that_it_never_saw():
    fields = [field_of(new_setup("navigation", {"mines": 0}, seed)) for seed in range(10)]
    wanderer = Chooser(0)

    def percents(held_out):
        episodes = [sail(wanderer, field) for field in fields]
        episodes[4::5] = held_out
        return {one[:2]: one.agreement_percent for one in agreements(episodes)}

    def turning(turn, bearing):
        return Episode([[*[220] * 7, bearing, 700, 150, turn, 20]] * 30, "")

    toward, away = (percents([turning(32, side * 3), turning(-32, side * -3)]) for side in (1, -1))
    assert (toward["M_focus+deriv", "least"], away["M_focus+deriv", "least"]) == (100, 0)
    assert away[REPEAT, ""] == 100
    assert agreements([turning(0, 0)] * 4) == []


def test_a_piece_repeats_with_its_seed_and_shares_nothing_with_another():
    def scores(seed, repetition):
        design = Design(seed=seed, **SMALL | {"tests": 40})
        return [score[4:] for score in Piece(design, repetition, None).run()]

    assert scores(0, 1) == scores(0, 1) not in (scores(1, 1), scores(0, 2))


def scripted(name, policy, count, kind="bot", **details):
    def entry(number):
        # The first is practice in open water.
        parameters = {"ticks_per_cycle": 1, "mines": 25 * (number > 1)}
        setup = new_setup("navigation", parameters, number)
        run = run_of(sail(policy, field_of(setup)), setup)
        edges = [Edge(*entry) for entry in run.inputs]
        return GameEntry(f"{name}-{number}", number, setup, run.game.tick, edges, run.outcome())

    return PlayerEntry(name, kind, map(entry, range(1, count + 2)), details)


@pytest.fixture(scope="module")
def export(tmp_path_factory):
    folder = tmp_path_factory.mktemp("export")
    players = [
        scripted("<b>expert", Controller(THIRDS, 0), 12),
        scripted("rash", Beeline(0), 11),
        scripted("brief", Beeline(0), 2),
        scripted("excluded", Beeline(0), 12, excluded=True),
    ]
    write_export(folder, players, {})
    return folder


def test_the_command_writes_a_report_with_an_exports_players(export, tmp_path, monkeypatch):
    monkeypatch.setattr(reproduce_navigation, "Design", partial(Design, **SMALL))
    arguments = ["navigation", "--runs", 2, "--people", export, "--jobs", 1, "--out", tmp_path]
    done = CliRunner().invoke(reproduce, [*map(str, arguments), "--json"], catch_exceptions=False)
    judged = json.loads(done.stdout)["claims"]
    assert [claim["sonar_summary"] for claim in judged] == [""] * 3 + [
        summary for summary in Summary for _ in range(10)
    ]
    for claim in judged:
        of_people = claim["measure"].startswith("Hypothesis")
        assert claim["verdict"].endswith("not judged" if of_people else "reproduced")

    page = (tmp_path / "report.html").read_text()
    assert re.findall(r"<b>Figure (\w+)\.", page) == list("123456")
    assert page[page.index('id="claims"') :].count('class="verdict') == len(judged)
    assert "not people: 3 of the export" in page and "<b>expert" not in page
    assert len(read_csv(tmp_path / "scores.csv")) == 2 * (2 * 3 * len(MEMBERS) + len(BASELINES))
    slopes = {row["player_id"]: row for row in read_csv(tmp_path / "slopes.csv")}
    assert {name: row["up_to_episode"] for name, row in slopes.items()} == {
        "<b>expert": "12",
        "rash": "10",
    }
    assert float(slopes["<b>expert"]["player_slope"]) == pytest.approx(2200 / 244)
    held_out = [g for g in read_csv(export / "games.csv") if g["game_id"] in ("rash-6", "rash-11")]
    agreement = read_csv(tmp_path / "agreement.csv")[-1]
    assert int(agreement["held_out_cycles"]) == sum(int(game["cycles"]) for game in held_out)


@pytest.mark.parametrize(
    ("file", "old", "new", "complaint"),
    [
        ("games.csv", ",seed,", ",sead,", "games.csv has no column 'seed'"),
        ("games.csv", '""mines"":25.0', '""mines"":"""', "games.csv, line 3: this is not as"),
        ("games.csv", '""drift"":0.5', '""drift"":0.6', "no finished episode of Navigation"),
        ("keys.csv", ",speed,20,", ",speed,fast,", "keys.csv, line "),
        ("keys.csv", ",speed,20,", ",speed,15,", "keys of game <b>expert-2 do not give"),
    ],
)
def test_a_changed_export_is_refused_by_name(export, tmp_path, file, old, new, complaint):
    changed = shutil.copytree(export, tmp_path / "export") / file
    changed.write_text(changed.read_text().replace(old, new))
    with pytest.raises(InputError, match=complaint):
        navigation.reproduce(Design(), tmp_path / "out", changed.parent, Workers(1))


def test_bad_options_are_refused_before_anything_is_run_or_overwritten(export, tmp_path):
    def complaint(*arguments, out=tmp_path):
        return hexlab("reproduce", *arguments, "--out", out, check=False).stderr

    assert "participants.csv is missing" in complaint("navigation", "--people", tmp_path)
    assert "another kind of export" in complaint("navigation", out=export)
    assert "only navigation" in complaint("controller", "--focus-on", "all")
    (tmp_path / "report.html").write_text("mine")
    with pytest.raises(InputError, match="would be overwritten"):
        navigation.reproduce(Design(), tmp_path)
    with pytest.raises(InputError, match="runs must be from 1"):
        navigation.reproduce(Design(0), tmp_path)
