"""How Navigation looks and sounds. A player has gauges alone; a reviewer has a map above them."""

import math
from collections.abc import Mapping
from typing import Final, NamedTuple

from simulation.games import minefield
from simulation.games.flight import SCREEN_HEIGHT_PX, SCREEN_WIDTH_PX
from simulation.games.flight_look import EXPLOSION, GREEN, YELLOW, burst
from simulation.games.minefield import BEARING, MINE_HIT, OUT_OF_FUEL, SUCCESS, Voyage
from simulation.games.scene import (
    Audience,
    Bar,
    Point,
    Readout,
    Scene,
    Shape,
    Sound,
    Sprite,
    Stage,
    Text,
)
from simulation.games.sonar import CLEAR, EDGES, MINE_RADIUS, SEGMENTS

GREY: Final = "#8fa398"
DIM: Final = "#2c4034"
RED: Final = "#ff5d5d"
ENDINGS: Final = {SUCCESS: "Target reached", MINE_HIT: "Mine hit", OUT_OF_FUEL: "Out of fuel"}
SOUNDS: Final = {
    SUCCESS: Sound("triangle", 520, 1040, 300, 0.3),
    MINE_HIT: EXPLOSION,
    OUT_OF_FUEL: Sound("sawtooth", 220, 70, 500, 0.2),
}
FULL_RANGE: Final = 1000

MAP_PX_PER_UNIT: Final = 0.5
MAP_LEFT: Final = 8.0
MAP_RIGHT: Final = SCREEN_WIDTH_PX - 8.0
MAP_TOP: Final = 8.0
MAP_BOTTOM: Final = 488.0


class Layout(NamedTuple):
    """Where the gauges are, in px."""

    dial: Point
    dial_radius: float
    # The top left corner of the first sonar box, and the size of each.
    sonar: Point
    box: Point
    range: Point
    fuel: Point
    turn: Point
    speed: Point
    ending_y: float


LAYOUTS: Final = {
    Audience.PLAYER: Layout(
        (355, 140), 92, (159, 290), (50, 180), (80, 245), (630, 245), (290, 550), (420, 550), 268
    ),
    Audience.REVIEWER: Layout(
        (440, 549), 44, (180, 504), (20, 90), (50, 520), (130, 520), (560, 535), (645, 535), 34
    ),
}


def stage(parameters: Mapping[str, float], audience: Audience = Audience.PLAYER) -> Stage:
    layout = LAYOUTS[audience]
    shapes = _gauge_shapes(layout) | (_map_shapes() if audience is Audience.REVIEWER else {})
    return Stage(
        width_px=SCREEN_WIDTH_PX,
        height_px=SCREEN_HEIGHT_PX,
        last_tick=int(parameters["fuel"] * parameters["ticks_per_cycle"]),
        shapes=shapes,
        scenery=tuple(name for name in ("map", "dial") if name in shapes),
        readouts=_readouts(layout, parameters["fuel"]),
        sounds=SOUNDS,
        avatar="vehicle",
    )


def scene(voyage: Voyage, audience: Audience) -> Scene:
    readings = voyage.readings
    sprites = _map_sprites(voyage) if audience is Audience.REVIEWER else []
    sprites.append(_sprite("hand", LAYOUTS[audience].dial, readings[BEARING] * minefield.HOUR_DEG))
    if voyage.ending:
        sprites.append(_sprite(voyage.ending, (SCREEN_WIDTH_PX / 2, LAYOUTS[audience].ending_y)))
    return sprites, (*readings[:BEARING], *readings[BEARING + 1 :]), None


def _readouts(layout: Layout, fuel: float) -> tuple[Readout, ...]:
    (left, top), (width, height) = layout.sonar, layout.box

    def sonar(segment: int) -> Readout:
        bar = Bar(left + segment * (width + 7), top, width, height, CLEAR, upright=True)
        return Readout(f"Sonar {segment}", bar.left, top, bar, printed=False)

    def tank(label: str, at: Point, full_at: float, alert: Point | None) -> Readout:
        x, y = at
        bar = Bar(x - 12, y + 45, 24, top + height - y - 45, full_at, True, alert)
        return Readout(label, x, y, bar)

    return (
        *(sonar(segment) for segment in range(SEGMENTS)),
        tank("Range", layout.range, FULL_RANGE, None),
        tank("Fuel", layout.fuel, fuel, (0, fuel / 5)),
        Readout("Turn", *layout.turn),
        Readout("Speed", *layout.speed),
    )


def _gauge_shapes(layout: Layout) -> dict[str, Shape]:
    (x, y), radius = layout.dial, layout.dial_radius
    (left, top), (width, height) = layout.sonar, layout.box
    marks = tuple(
        tuple(_polar(r * radius, 30 * hour, x, y) for r in (0.87 if hour % 3 else 0.76, 1))
        for hour in range(12)
    )
    labels = (
        Text("BEARING", x, y - radius - 14 if radius > 50 else y + radius + 21),
        Text("SONAR", left + (SEGMENTS * (width + 7) - 7) / 2, top + height + 20),
    )
    tip = 0.72 * radius
    arrow = ((0, 0), (0, -tip)), ((-0.13 * tip, -0.78 * tip), (0, -tip), (0.13 * tip, -0.78 * tip))
    return {
        "dial": Shape(GREY, (_circle(radius, x, y), *marks), 1.5, texts=labels),
        "hand": Shape(YELLOW, arrow, 3),
        **{
            name: Shape(GREEN if name == SUCCESS else RED, (), texts=(Text(words, 0, 0, 24),))
            for name, words in ENDINGS.items()
        },
    }


def _map_shapes() -> dict[str, Shape]:
    corners = (MAP_LEFT, MAP_TOP), (MAP_RIGHT, MAP_TOP), (MAP_RIGHT, MAP_BOTTOM)
    reach_px = CLEAR * MAP_PX_PER_UNIT
    rim = tuple((edge.right * reach_px, -edge.ahead * reach_px) for edge in EDGES)
    mine = (_circle(MINE_RADIUS * MAP_PX_PER_UNIT),)
    target_px = minefield.TARGET_RADIUS * MAP_PX_PER_UNIT
    return {
        "map": Shape(DIM, ((*corners, (MAP_LEFT, MAP_BOTTOM), corners[0]),), 1),
        "fan": Shape(DIM, (rim, *(((0, 0), point) for point in rim)), 1),
        "mine": Shape(RED, mine, 1.5, fill="#3d1212"),
        "seeker": Shape("#ff9a3d", (*mine, _circle(4)), 1.5, fill="#4a2a0c"),
        "target": Shape(GREEN, (_circle(target_px), _circle(target_px / 3))),
        "vehicle": Shape(YELLOW, (((0, 0), (5, 13), (0, 10), (-5, 13), (0, 0)),), fill=YELLOW),
        "wreck": burst("#ffffff"),
        "away": Shape(GREY, (), texts=(Text("The vehicle is off the map", 0, 0),)),
    }


def _map_sprites(voyage: Voyage) -> list[Sprite]:
    field, cycle = voyage.field, voyage.cycle
    true_place = _on_map(voyage.x, voyage.y)
    place = _pinned(true_place)
    sprites = [
        _sprite("fan", place, voyage.heading_deg)
        if place == true_place
        else _sprite("away", (SCREEN_WIDTH_PX / 2, MAP_BOTTOM - 10)),
        _sprite("target", _on_map(field.target_x, field.target_y)),
    ]
    for index, mine in enumerate(voyage.mines):
        at = _on_map(mine.x + mine.vx * cycle, mine.y + mine.vy * cycle)
        if at == _pinned(at):
            sprites.append(_sprite("seeker" if index < field.seekers else "mine", at))
    sprites.append(_sprite("vehicle", place, voyage.heading_deg))
    return [*sprites, _sprite("wreck", place)] if voyage.ending == MINE_HIT else sprites


def _on_map(x: float, y: float) -> Point:
    return (
        round((MAP_LEFT + MAP_RIGHT) / 2 + (x - minefield.FIELD_WIDTH / 2) * MAP_PX_PER_UNIT, 1),
        round((MAP_TOP + MAP_BOTTOM) / 2 - (y - minefield.FIELD_DEPTH / 2) * MAP_PX_PER_UNIT, 1),
    )


def _pinned(point: Point) -> Point:
    return min(max(point[0], MAP_LEFT), MAP_RIGHT), min(max(point[1], MAP_TOP), MAP_BOTTOM)


def _sprite(shape: str, at: Point, angle_deg: float = 0) -> Sprite:
    return shape, at[0], at[1], angle_deg, 0, 0, 0


def _polar(radius: float, clock_deg: float, x: float, y: float) -> Point:
    radians = math.radians(clock_deg)
    return round(x + radius * math.sin(radians), 2), round(y - radius * math.cos(radians), 2)


def _circle(radius: float, x: float = 0, y: float = 0) -> tuple[Point, ...]:
    return tuple(_polar(radius, degrees, x, y) for degrees in range(0, 361, 10))
