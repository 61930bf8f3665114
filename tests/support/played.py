"""Finished games in a database, made without a server."""

import random

from app.play_log import Edge
from app.store import games, players, studies
from app.store.tables import Batch, PlayerKind, StudyState
from app.study.studyfile import bundled_paths, read_study_file
from simulation.games.catalogue import rules_for
from simulation.games.contract import Input
from simulation.games.record import Run, new_setup


def mashed(setup):
    """A whole game of random presses, about four edges a second, as people make."""
    chance = random.Random(setup.seed)
    run, held = Run(setup), {c.name: 0 for c in setup.rules.controls if c.has_effect}
    while not run.game.finished:
        inputs = []
        for control, value in held.items():
            if chance.random() < (0.3 if value else 0.03):
                held[control] = 1 - value
                inputs.append(Input(run.game.tick + 1, control, 1 - value))
        run.step(inputs)
    return run


def add_player(session, runs, kind=PlayerKind.BOT):
    """A player in the demo study who has finished these runs. Returns the games' IDs."""
    definition = read_study_file(bundled_paths()["demo"]).definition
    study = studies.newest(session, "demo") or studies.publish(
        session, definition, {}, StudyState.OPEN
    )
    player = players.enrol(session, study, kind, is_test=True)
    game_ids = []
    for number, run in enumerate(runs, 1):
        game = games.ensure(session, player.id, number, run.setup)
        games.finish(game, run.outcome())
        game.resume_number = 1
        session.add(Batch(game_id=game.id, edges=[Edge(*entry) for entry in run.inputs]))
        game_ids.append(game.id)
    return game_ids


def add_short_games(session, count, game="youturn", ticks=150):
    """A Navigation episode is short as it is."""
    parameters = {} if rules_for(game).episodic else {"ticks": ticks}
    return add_player(session, [mashed(new_setup(game, parameters, n)) for n in range(count)])
