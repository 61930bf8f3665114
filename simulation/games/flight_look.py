"""How the ship looks and sounds, in every flight game."""

import math
from typing import Final

from simulation.games.flight import Ship
from simulation.games.scene import Point, Shape, Sound, Sprite

GREEN: Final = "#35e06f"
YELLOW: Final = "#ffe14d"


def _ray(index: int) -> tuple[Point, ...]:
    radians = index * math.tau / 14
    near_px, far_px = (5, 16) if index % 2 else (8, 12)
    return tuple((r * math.cos(radians), r * math.sin(radians)) for r in (near_px, far_px))


def burst(colour: str) -> Shape:
    rays = tuple(_ray(index) for index in range(14))
    return Shape(colour, rays, growth_per_tick=0.1, fade_ticks=30)


SHAPES: Final = {
    "ship": Shape(
        YELLOW, (((-18, 0), (18, 0)), ((-18, 18), (0, 0), (-18, -18)), ((11, 4), (18, 0), (11, -4)))
    ),
    "flame": Shape("#ff9a3d", (((-19, 5), (-31, 0), (-19, -5)),)),
    "wreck": burst("#ff7a3d"),
}

EXPLOSION: Final = Sound("noise", 1400, 90, 650, 0.55)


def ship_sprites(ship: Ship, tick: int) -> list[Sprite]:
    if not ship.alive:
        age_ticks = tick - ship.respawn_tick + ship.handling.respawn_ticks
        return [("wreck", ship.x, ship.y, 0.0, 0.0, 0.0, age_ticks)]
    sprites: list[Sprite] = [("ship", ship.x, ship.y, ship.angle_deg, ship.vx, ship.vy, 0)]
    if ship.thrust_held:
        sprites.append(("flame", ship.x, ship.y, ship.angle_deg, ship.vx, ship.vy, 0))
    return sprites
