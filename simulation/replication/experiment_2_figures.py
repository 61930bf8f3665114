"""The paper's Figures 18 to 20, 22, 23 and C1 to C4, from our models."""

from string import ascii_lowercase
from typing import Final

from simulation.analysis.history import MILESTONES
from simulation.analysis.statistics import correlation, mean, standard_error
from simulation.replication.design import SESSION_GAMES, Groups
from simulation.replication.figures import TITLES, Figure, Mark, Panel, by_game, choice_panel, curve
from simulation.replication.sessions import OTHER_GAME, condition_name, sessions

BANDS: Final = "Bands are one standard error. The paper's panels (a) and (b) show people."
CONTROLS: Final = {
    "youturn": ("delay", "aim", "time-to-outer", "distance", "thrust-ms", "thrust-angle"),
    "track": ("aim", "speed", "press-point", "stop-angle", "thrust-ms"),
}


def figures(groups: Groups) -> list[Figure]:
    def panel(letter: str, game: str, measure: str, y_label: str) -> Panel:
        values = sessions(groups, game, measure)
        return by_game(
            f"({letter}) {TITLES[game]}",
            y_label,
            curve("Session 1", values.all_first, standard_error),
            curve("Session 2, same game", values.continued, standard_error),
            curve("Session 2, transfer", values.transfer, standard_error),
        )

    def both(measure: str, y_label: str) -> list[Panel]:
        return [panel("c", "youturn", measure, y_label), panel("d", "track", measure, y_label)]

    gains = [
        panel("c", "youturn", "kills", "Kills"),
        panel("d", "track", "rectangles", "Rectangles"),
    ]
    shared = [
        panel("c", "youturn", "aim_deg", "Offset at a shot (degrees)"),
        panel("d", "youturn", "thrust_ms", "Mean thrust (ms)"),
    ]
    return [
        Figure("Figure 18", "Points", BANDS, both("points", "Points")),
        Figure("Figure 19", "Kills and rectangles", BANDS, gains),
        Figure("Figure 20", "Deaths", BANDS, both("deaths", "Deaths")),
        Figure(
            "Figure 22",
            "Which rules fire",
            "Solid lines are session 1. Dashed lines are session 2, after the other game.",
            [_firings(groups, "a", "youturn"), _firings(groups, "b", "track")],
            same_scale=True,
        ),
        Figure("Figure 23", "Aim and thrust duration", BANDS, shared),
        *_control_figures(groups, "youturn", "Figure C1", "Figure C2"),
        *_control_figures(groups, "track", "Figure C3", "Figure C4"),
    ]


def _firings(groups: Groups, letter: str, game: str) -> Panel:
    initial, learned, transferred = (
        sessions(groups, game, f"{origin}_firings")
        for origin in ("initial", "learned", "transferred")
    )
    after_transfer = {
        "Transfer: initial": initial,
        "Transfer: newly learned": learned,
        "Transfer: from the other game": transferred,
    }
    return by_game(
        f"({letter}) {TITLES[game]}",
        "Firings a game",
        curve("Initial", initial.all_first, None),
        curve("Learned", learned.all_first, None),
        *(
            curve(label, values.transfer, None)._replace(mark=Mark.DASHES)
            for label, values in after_transfer.items()
        ),
    )


def _control_figures(groups: Groups, game: str, learning: str, transfer: str) -> list[Figure]:
    stayers = groups[condition_name(game, game)]
    switchers = groups[condition_name(OTHER_GAME[game], game)]
    learning_panels, transfer_panels = [], []
    for letter, control in zip(ascii_lowercase, CONTROLS[game], strict=False):
        games = (*MILESTONES, 2 * SESSION_GAMES)
        learning_panels.append(choice_panel(f"({letter})", stayers, control, games))
        labels = {}
        for number in MILESTONES:
            before = stayers.choices(number, control)[1]
            after = switchers.choices(SESSION_GAMES + number, control)[1]
            if len(after):
                r = correlation(mean(before), mean(after))
                labels[SESSION_GAMES + number] = f"Game {number}, r = {r:.2f}"
        transfer_panels.append(choice_panel(f"({letter})", switchers, control, [*labels], labels))
    averaged = "Probabilities are averaged over the models that tune the value."
    return [
        Figure(
            learning, f"Control values in 40 games of {TITLES[game]}", averaged, learning_panels
        ),
        Figure(
            transfer,
            f"Control values in {TITLES[game]} after transfer",
            f"{averaged} Each r is with the same game's curve in {learning}.",
            transfer_panels,
        ),
    ]
