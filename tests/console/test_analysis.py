import numpy as np
import pytest
from scipy import stats

from app.analysis import inference, report, tables
from app.analysis.band import Band
from app.analysis.sample import Choice, Person, Played
from app.figure import figure
from simulation.games.catalogue import rules_for
from tests.support.console import table_rows
from tests.support.filled import crossed, fill

CONDITIONS = ["youturn-youturn", "youturn-track", "track-youturn", "track-track"]
# By person and game. Person n is in condition n % 4.
POINTS = np.random.default_rng(0).integers(0, 120, (24, 16)) + 6 * np.arange(16)


def person(number, completed=(1, 2)):
    games = CONDITIONS[number % 4].split("-")
    played = [
        Played(n + 1, n // 8 + 1, rules_for(games[n // 8]), {"points": int(points)})
        for n, points in enumerate(POINTS[number])
    ]
    return Person(CONDITIONS[number % 4], played, completed)


@pytest.fixture(scope="module")
def found():
    # The last has completed no session, so must count in no test.
    people = [*map(person, range(24)), person(0, completed=())]
    other = [person(3)._replace(condition="other")]
    return {one.title: one.rows for one in tables.listings({"ours": people, "other": other})}


def agrees(row, test):
    shown = (float(row["t"]), int(row["df"]), float(row["p"].lstrip("< ")))
    return shown == (
        pytest.approx(test.statistic, abs=0.005),
        test.df,
        pytest.approx(test.pvalue, abs=0.0001),
    )


def row_of(rows, **wanted):
    [row] = [row for row in rows if wanted.items() <= row.items()]
    return row


def test_slopes_and_tests_between_conditions_agree_with_scipy(found):
    slopes = [stats.linregress(range(8), games).slope for games in POINTS[1::4, 8:]]
    row = row_of(found["Slopes"], Who="youturn-track, session 2 (Space Track)")
    assert agrees(row, stats.ttest_1samp(slopes, 0))
    assert row["Slope"] == f"{np.mean(slopes):.3g} ± {stats.sem(slopes):.3g}"
    a, b = (f"{c}, session 1 ({rules_for('youturn').title})" for c in CONDITIONS[:2])
    row = row_of(found["Between conditions"], A=b, B=a, Games="second half")
    assert agrees(row, stats.ttest_ind(POINTS[1::4, 4:8].mean(1), POINTS[0::4, 4:8].mean(1)))
    assert len(found["Between conditions"]) == 2 * 10 * 3


def test_practice_is_paired_and_transfer_pools_all_who_began_with_the_game(found):
    row = row_of(found["Further practice"], Study="ours", Game="Space Track", Measure="points")
    assert agrees(row, stats.ttest_rel(POINTS[3::4, 11:].mean(1), POINTS[3::4, 3:8].mean(1)))
    row = row_of(found["Transfer"], Game="Space Track", Measure="points")
    beginners = np.vstack([POINTS[2::4, :8], POINTS[3::4, :8]])
    assert agrees(row, stats.ttest_ind(POINTS[1::4, 8:].mean(1), beginners.mean(1)))


def test_table_b1_and_mastery(found):
    who = "track-track, session 1 (Space Track)"
    means = POINTS[3::4, :4].mean(1)
    row = row_of(found["Every measure of Space Track"], Measure="points")
    assert (
        row["track-track, session 1, first half"]
        == f"{figure(means.mean())} ± {figure(stats.sem(means))}"
    )
    mastered = sum(POINTS[3::4, 6:8].mean(1) > 100)
    assert 0 < mastered < 6 and row_of(found["Mastery"], Who=who)["Mastered"] == f"{mastered} of 6"
    # The paper's own figure for YouTurn.
    assert inference.between_shares((50, 65), (7, 20))["χ²(1)"] == "12.17"


def test_a_test_that_cannot_be_made_gives_no_number():
    alike, one, nobody = np.array([0.1] * 3), np.array([1.0]), np.array([np.nan])
    for result in (
        *map(inference.against_zero, (alike, one, nobody)),
        inference.between(alike, alike + 1),
        inference.between(one, one + 1),
        inference.between(nobody, alike),
        inference.between_shares((5, 5), (3, 3)),
    ):
        assert set(result.values()) == {"-"}


def test_the_command_compares_studies_and_the_fit_is_of_mean_curves(server, tmp_path):
    one_cell = {"factors": {"first": ["track"], "second": ["track"]}}
    for name in ("told", "untold"):
        study = crossed(name, count=2, conditions=one_cell)
        server.database.write(fill, study, 3, points=lambda p, n: int(POINTS[p, n]))
    model = [5, 50, 40, 90]
    curve = [[number, 20, mean, 1] for number, mean in enumerate(model, 1)]
    band = Band(20, {"track": "ACT-R"}, {"track": {"points": {"track-track": curve}}})
    page = report.analyse(server.database, ["told"], Choice(), lambda study: band)
    people = POINTS[:3, 1:5].mean(0)
    error = np.sqrt(np.mean((people - model) ** 2))
    fit = ["points", f"{stats.pearsonr(people, model)[0]:.3f}", f"{error:.3g}"]
    assert fit in table_rows(page.partition("Fit of the model")[2])

    server.run("analyse", "told", "untold", "--runs", 1, "--out", tmp_path / "both.html")
    rows = table_rows((tmp_path / "both.html").read_text())
    labels = [f"{name} track-track, session 1 (Space Track)" for name in ("told", "untold")]
    assert [row[-3:] for row in rows if row[:3] == [*labels, "all"]] == [["0.00", "4", "1.0000"]]
    refused = server.run(
        "analyse", server.publish("empty"), "--out", tmp_path / "a.html", check=False
    )
    assert refused.returncode == 1 and "nobody with a finished game" in refused.stderr
