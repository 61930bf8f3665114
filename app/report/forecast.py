"""A study's forecast as tables, as data and as a page."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from app.jobs.forecast import Forecast, Sitting
from app.report.page import Listing, Report, credit, report_page
from app.study.pay import money
from simulation.analysis.statistics import Array, estimate, mean
from simulation.games.catalogue import rules_for
from simulation.replication.figures import Figure, Panel, by_game, curve
from simulation.replication.findings import Findings

PANELS_PER_FIGURE = 6


def caution(forecasts: Sequence[Forecast]) -> str:
    names = ", ".join(sorted({name for forecast in forecasts for name in forecast.played_by}))
    text = f"These are simulated players (model: {names}), who never tire and always finish."
    if not all(block.hints for forecast in forecasts for _, block in forecast.blocks()):
        text += " They play as they would with instructions, which this study withholds."
    if forecasts[0].study.pay:
        text += " The bill leaves out the recruiter's fees and the pay of people who stop early."
    return text


def listings(forecasts: Sequence[Forecast]) -> list[Listing]:
    sessions = Listing(
        "Each session",
        "Means over the models. First game and last game are points. Minutes include an allowance"
        " for pages, questions and breaks.",
        [row for forecast in forecasts for row in _session_rows(forecast)],
    )
    if forecasts[0].study.pay is None:
        return [sessions]
    note = (
        "For everyone who finishes. Brackets hold 95% intervals, with five models or more. The bill"
        " is base pay and bonus for the target; at most, everyone reaches the cap."
    )
    return [sessions, Listing("The bill", note, _bill_rows(forecasts))]


def _session_rows(forecast: Forecast) -> list[dict[str, str]]:
    rows, pay = [], forecast.study.pay
    games, points, seconds, base, bonus = (
        mean(forecast[name]) for name in ("games", "points", "seconds", "base_cents", "bonus_cents")
    )
    for at in range(len(games)):
        places = [place for place, (number, _) in enumerate(forecast.blocks()) if number == at + 1]
        first = np.mean([model[places[0]][0] for model in forecast.points])
        last = np.mean([model[places[-1]][-1] for model in forecast.points])
        row = {
            "condition": forecast.condition or "all",
            "session": str(at + 1),
            "games": f"{round(games[at], 1):,g}",
            "first game": f"{first:,.0f}",
            "last game": f"{last:,.0f}",
            "points": f"{points[at]:,.0f}",
            "minutes": f"{seconds[at] / 60:,.0f}",
        }
        if pay:
            hourly = (base[at] + bonus[at]) / seconds[at] * 3600
            cents = {"base": base[at], "bonus": bonus[at], "an hour": hourly}
            row |= {name: money(round(value), pay.currency) for name, value in cents.items()}
        rows.append(row)
    return rows


def bill(forecast: Forecast) -> dict[str, int | None]:
    """In cents, for the condition's target. Each is None if it has no target or no pay."""
    target = forecast.study.conditions.wanted()[forecast.condition]
    terms = forecast.study.terms(forecast.condition, 1)
    if not (target and terms):
        return dict.fromkeys(("bonus_bill_cents", "bill_cents", "most_cents"))
    base = target * int(forecast["base_cents"][0].sum())
    bonus = math.ceil(target * int(forecast["bonus_cents"].sum()) / len(forecast.sittings))
    most = base + target * (terms.bonus_cap_cents if terms.per_point else 0)
    return {"bonus_bill_cents": bonus, "bill_cents": base + bonus, "most_cents": most}


def _bill_rows(forecasts: Sequence[Forecast]) -> list[dict[str, str]]:
    study, rows = forecasts[0].study, []
    headings = ("bonus bill", "whole bill", "at most")
    bills = [list(bill(forecast).values()) for forecast in forecasts]

    def shown(cents: float | None) -> str:
        return money(round(cents), study.pay.currency) if study.pay and cents is not None else "-"

    for forecast, amounts in zip(forecasts, bills, strict=True):
        bonuses, terms = forecast["bonus_cents"].sum(axis=1), study.terms(forecast.condition, 1)
        bonus, cap = estimate(bonuses), terms.bonus_cap_cents if terms else 0
        interval = "" if math.isnan(bonus.low) else f" [{shown(bonus.low)}, {shown(bonus.high)}]"
        rows.append(
            {
                "condition": forecast.condition or "all",
                "bonus a person": shown(bonus.value) + interval,
                "at the cap": f"{np.mean(bonuses >= cap):.0%}" if cap else "-",
                "target": str(study.conditions.wanted()[forecast.condition] or "-"),
                **dict(zip(headings, map(shown, amounts), strict=True)),
            }
        )
    if len(bills) > 1 and bills[0][0] is not None:
        totals = (shown(sum(filter(None, column))) for column in zip(*bills, strict=True))
        people = sum(filter(None, study.conditions.wanted().values()))
        total = {"condition": "total", "target": str(people)}
        rows.append(dict.fromkeys(rows[0], "-") | total | dict(zip(headings, totals, strict=True)))
    return rows


def as_data(forecast: Forecast) -> dict[str, object]:
    """Means over the models, for JSON."""
    names = Sitting._fields
    sessions = np.array([mean(forecast[name]) for name in names]).T.tolist()
    return {
        "condition": forecast.condition,
        "models": sorted(forecast.played_by),
        "target": forecast.study.conditions.wanted()[forecast.condition],
        "sessions": [dict(zip(names, values, strict=True)) for values in sessions],
        "blocks": [
            {"session": session, "game": block.game, "points": mean(points).tolist()}
            for (session, block), points in zip(forecast.blocks(), forecast.curves(), strict=True)
        ],
        **bill(forecast),
    }


def _panel(forecast: Forecast, all_games: Sequence[str]) -> Panel:
    """Every panel has a series for each of the study's games, so that a game keeps its colour."""
    curves, games = forecast.curves(), [block.game for _, block in forecast.blocks()]

    def only(game: str) -> Array:
        pairs = zip(games, curves, strict=True)
        return np.hstack([points if name == game else points * np.nan for name, points in pairs])

    series = (curve(rules_for(game).title, only(game)) for game in all_games)
    return by_game(forecast.condition, "Points", *series)


def forecast_page(forecasts: Sequence[Forecast], seed: int, row_counts: Mapping[str, int]) -> str:
    games = sorted({block.game for forecast in forecasts for _, block in forecast.blocks()})
    panels = [_panel(forecast, games) for forecast in forecasts]
    figures = [
        Figure(
            f"Figure {number}",
            "Expected points",
            "Bands are one standard deviation between models. A block by time shows the games that"
            " every model reached.",
            panels[start : start + PANELS_PER_FIGURE],
            same_scale=True,
        )
        for number, start in enumerate(range(0, len(panels), PANELS_PER_FIGURE), 1)
    ]
    report = Report(
        f"Forecast: {forecasts[0].study.title}",
        Findings([], figures),
        "Each model plays every block of its condition, by the study's rules.",
        f"Models in each condition: {len(forecasts[0].sittings)}",
        caution(forecasts),
        listings=listings(forecasts),
        row_counts=row_counts,
        files_note="These files were written with this report, and hold simulated players only.",
        credit=credit(seed),
    )
    return report_page(report)
