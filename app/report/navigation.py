"""The words and tables of the Navigation reproduction's report."""

from collections.abc import Iterator, Mapping, Sequence

from app.report.page import Listing, Report, credit
from app.report.wording import number
from simulation.analysis.statistics import Array, standard_deviation
from simulation.players.navigation.categories import Summary
from simulation.players.navigation.family import MEMBERS
from simulation.replication.findings import Findings
from simulation.replication.navigation_claims import Closeness
from simulation.replication.navigation_people import HELD_OUT_EVERY, WINDOW, Person
from simulation.replication.navigation_protocol import BASELINES, Design, Results

TEMPLATE = "navigation_report.html"


def report(
    results: Results,
    findings: Findings,
    people: Sequence[Person],
    compared: Sequence[Closeness],
    row_counts: Mapping[str, int],
) -> Report:
    design = results.design
    listings = [_models(results), _baselines(results), _slopes(compared), _agreements(people)]
    return Report(
        "NRL Navigation: Gordon and Subramanian's models",
        findings,
        _method(design),
        f"Repetitions: {design.repetitions}",
        " ".join(_warnings(design, people, compared)),
        "The models' lines are from this run, and any players' from the export that was given."
        " None is the paper's.",
        row_counts,
        "These files were written with this report.",
        f"{credit(design.seed)} The paper is Gordon and Subramanian (1997).",
        [listing for listing in listings if listing.rows],
    )


def _method(design: Design) -> str:
    lengths = ", ".join(map(str, design.lengths))
    sonars = "any sonar reads" if design.sonars_needed == 1 else "all seven sonars read"
    return (
        "The paper does not give the world's geometry, so this is a reconstruction: compare its"
        " orderings with the paper's, not its percentages. In each repetition, every model learns"
        f" from the same {lengths} episodes of random turns, and is tested in the same"
        f" {design.tests} new minefields. A model with focus attends to the mines when {sonars}"
        " under 150. The paper gives the seven sonars one category and does not say how, so each"
        " claim is judged three ways: on the least reading, on the mean, and per segment."
    )


def _warnings(
    design: Design, people: Sequence[Person], compared: Sequence[Closeness]
) -> Iterator[str]:
    if design.repetitions < Design.repetitions:
        yield f"The paper has {Design.repetitions} repetitions. With fewer, its tests are weaker."
    if not people:
        yield "The two hypotheses and Figure 1 need people: give a study's export with --people."
    if others := sum(person.kind != "human" for person in people):
        yield f"Models or bots, not people: {others} of the export's {len(people)} players."
    if short := len(people) - len({one.player_id for one in compared}):
        yield f"Players with no slope, having under {design.lengths[0]} episodes: {short}."


def _spread(percents: Array) -> str:
    deviation = float(standard_deviation(percents))
    return number(percents.mean(), 1) + (f" ({deviation:.1f})" if len(percents) > 1 else "")


def _models(results: Results) -> Listing:
    rows = [
        {"model": member.label, "sonar": summary}
        | {
            f"{length} episodes": _spread(results.curves(member, summary)[:, column])
            for column, length in enumerate(results.design.lengths)
        }
        for summary in Summary
        for member in MEMBERS
    ]
    note = "Percent, with the standard deviation over repetitions."
    return Listing("Success after training", note, rows)


def _baselines(results: Results) -> Listing:
    design = results.design
    note = (
        f"The controller tunes its cutoffs on {design.tuning_episodes:,} episodes. The tabula rasa"
        f" learner practises for {design.tabula_rasa_episodes:,}, in which hardly a state recurs."
    )
    rows = [{"player": name, "success (%)": _spread(results.baseline(name))} for name in BASELINES]
    return Listing("Baselines", note, rows)


def _slopes(compared: Sequence[Closeness]) -> Listing:
    rows: dict[tuple[str, str], dict[str, str]] = {}
    for one in compared:
        row = rows.setdefault((one.player_id, one.sonar_summary), {"player": one.player_id})
        row |= {"sonar": one.sonar_summary, "to episode": str(one.up_to_episode)}
        row["their slope"] = number(one.player_slope, 2)
        models = "action models" if one.hypothesis == 1 else "Q models"
        row[f"{models}: focus, no focus"] = f"{one.focus_slope:.2f}, {one.nofocus_slope:.2f}"
        row[f"closer in hypothesis {one.hypothesis}"] = one.closer or "neither"
    note = (
        "Points of success gained in an episode, on the least-squares line from none at episode 0"
        f" through the training lengths that the player reached. A player's success is over the"
        f" last {WINDOW} episodes, counting only those of the paper's task. “Closer”"
        " is by a paired t-test, over repetitions, of the two"
        " models' distances from the player's slope."
    )
    return Listing("Learning slopes", note, list(rows.values()))


def _agreements(people: Sequence[Person]) -> Listing:
    rows = [
        {
            "player": person.player_id,
            "sonar": summary,
            "episodes": str(len(person.success)),
            "cycles held out": number(person.agreements[0].held_out_cycles),
        }
        | {
            one.predictor: number(one.agreement_percent, 1)
            for one in person.agreements
            if one.sonar_summary in (summary, "")
        }
        for person in people
        if person.agreements
        for summary in Summary
    ]
    note = (
        "The percentage of cycles in which a model turns as the player did: left, right or not at"
        f" all. It learns from the player's own episodes, less every {HELD_OUT_EVERY}th, and is"
        " scored on those. Chance is 33.3. The last two columns are guesses that need no model."
    )
    return Listing("Action models trained on each player", note, rows)
