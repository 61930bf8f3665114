"""Catch: slide a tray under falling balls."""

import copy
import random

from simulation.games.contract import POINTS, Column, Control, Event, Rules
from simulation.games.parameters import Parameter
from simulation.games.scene import Audience, Readout, Shape, Sound, Stage

WIDTH_PX, HEIGHT_PX = 600, 500
TRAY_Y, TRAY_REACH_PX, TRAY_PX_PER_TICK = 420, 45, 9


class Catch:
    def __init__(self, parameters, seed):
        self.last_tick, self.fall = int(parameters["ticks"]), parameters["fall_px"]
        self.seed = seed
        self.tick = self.points = self.balls = 0
        self.tray_x = WIDTH_PX / 2
        self.held = {"left": 0, "right": 0}
        self.drop()

    @property
    def finished(self):
        return self.tick >= self.last_tick

    def drop(self):
        # All chance comes from the seed, so that the game can be replayed.
        chance = random.Random(f"{self.seed} {self.balls}")
        self.ball_x, self.ball_y = 50 + chance.random() * (WIDTH_PX - 100), 0

    def step(self, inputs):
        self.tick += 1
        for entry in inputs:
            self.held[entry.control] = entry.value
        move = (self.held["right"] - self.held["left"]) * TRAY_PX_PER_TICK
        self.tray_x = min(max(self.tray_x + move, 0), WIDTH_PX)
        self.ball_y += self.fall
        if self.ball_y < TRAY_Y:
            return []
        off_px = abs(self.ball_x - self.tray_x)
        caught = off_px <= TRAY_REACH_PX
        self.points += 10 * caught
        self.balls += 1
        self.drop()
        return [Event(self.tick, "catch" if caught else "drop", off_px)]

    def copy(self):
        twin = copy.copy(self)
        twin.held = dict(self.held)
        return twin

    def state(self):
        return {"tray_x": self.tray_x, "ball_x": self.ball_x, "ball_y": self.ball_y, **self.held}

    def scene(self, audience):
        # A sprite is a shape, x, y, an angle, x and y velocity, and an age.
        ball = ("ball", self.ball_x, self.ball_y, 0, 0, self.fall, 0)
        tray = ("tray", self.tray_x, TRAY_Y, 0, 0, 0, 0)
        return [ball, tray], (self.points,), None

    def motion(self):
        return ()


class Meter:
    def __init__(self, game):
        self.game = game
        self.offsets_px = []

    def observe(self, inputs, events):
        self.offsets_px += [event.value for event in events]

    def measures(self):
        offsets = self.offsets_px
        mean = sum(offsets) / len(offsets) if offsets else None
        return {"points": self.game.points, "balls": self.game.balls, "mean_offset_px": mean}


def start(parameters, seed):
    game = Catch(parameters, seed)
    return game, Meter(game)


def stage(parameters, audience=Audience.PLAYER):
    ball = ((0, -9), (9, 0), (0, 9), (-9, 0), (0, -9))
    tray = ((-TRAY_REACH_PX, -10), (-TRAY_REACH_PX, 5), (TRAY_REACH_PX, 5), (TRAY_REACH_PX, -10))
    return Stage(
        width_px=WIDTH_PX,
        height_px=HEIGHT_PX,
        last_tick=int(parameters["ticks"]),
        shapes={
            "ball": Shape("#ffd24a", (ball,), fill="#ffd24a"),
            "tray": Shape("#4ac8ff", (tray,)),
        },
        scenery=(),
        readouts=(Readout("Points", WIDTH_PX / 2, 460),),
        sounds={"catch": Sound("triangle", 520, 1040, 120, 0.3)},
        avatar="tray",
    )


RULES = Rules(
    name="catch",
    version=1,
    title="Catch",
    controls=(Control("left", "Move left", "KeyA"), Control("right", "Move right", "KeyD")),
    parameters=(
        Parameter("ticks", 1800, 1, 18_000, "Length of the game, at 30 a second", whole=True),
        Parameter("fall_px", 8, 1, 100, "How far a ball falls in a tick"),
    ),
    events={
        "catch": "A ball landed in the tray. The value is its distance from the middle",
        "drop": "A ball missed the tray. The value is its distance from the middle",
    },
    measures=(
        POINTS,
        Column("balls", "integer", "count", "Balls that came down"),
        Column("mean_offset_px", "number", "px", "Mean distance of a ball from the tray's middle"),
    ),
    highlights={"balls": "Balls"},
    start=start,
    stage=stage,
)
