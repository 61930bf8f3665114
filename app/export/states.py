"""The state after every tick, by replaying each record. Each game has a table of its own."""

from collections.abc import Iterable

from app.export.columns import GAME_ID, TICK
from app.export.entries import GameEntry
from app.export.table import Rows, Table
from simulation.games.contract import POINTS, Column
from simulation.games.record import Run, Setup

# Enough for any analysis, in half the space.
DECIMALS = 6

_DECLARED = (
    POINTS,
    Column("ship_alive", "integer", "0 or 1", "0 from a death until the next ship"),
    Column("ship_x", "number", "px", "The ship's place, growing to the right"),
    Column("ship_y", "number", "px", "The ship's place, growing downward"),
    Column("ship_vx", "number", "px/tick", "The ship's velocity to the right"),
    Column("ship_vy", "number", "px/tick", "The ship's velocity downward"),
    Column("ship_angle", "number", "degrees", "The ship's heading, clockwise from the right"),
    Column("fortress_alive", "integer", "0 or 1", "0 from a kill until the next fortress"),
    Column("vulnerability", "integer", "count", "The fortress's vulnerability"),
    Column("missiles", "integer", "count", "The ship's missiles in flight"),
    Column("shells", "integer", "count", "The fortress's shells in flight"),
    Column("rectangles", "integer", "count", "Rectangles cleared so far"),
)


def state_tables(setups: Iterable[Setup]) -> dict[str, tuple[Column, ...]]:
    return {_name(setup): _columns(setup) for setup in setups}


def state_rows(game: GameEntry) -> dict[str, Rows]:
    table, run = Table(_columns(game.setup)), Run(game.setup)
    ticks = run.follow([edge.input() for edge in game.edges], game.ticks)
    table.extend_game(
        game.game_id,
        [(tick, *[round(v, DECIMALS) for v in run.game.state().values()]) for tick in ticks],
    )
    return {_name(game.setup): table.rows()}


def _name(setup: Setup) -> str:
    return f"states_{setup.game}" + (f"_v{setup.rules_version}" if setup.rules_version > 1 else "")


def _columns(setup: Setup) -> tuple[Column, ...]:
    rules = setup.rules
    plain = Column("", "number", "", f"Part of the state of {rules.title}")
    traced = [
        c._replace(type="number", meaning="As in the cycles table, but after this tick")
        for c in (rules.trace.columns if rules.trace else ())
    ]
    declared = {column.name: column for column in (*_DECLARED, *traced)}
    names = Run(setup).game.state()
    return (GAME_ID, TICK, *(declared.get(name, plain._replace(name=name)) for name in names))
