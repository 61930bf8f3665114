"""Every game as a Gymnasium environment. Importing this registers ids such as hexlab/youturn-v1."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, Final, cast

import gymnasium
import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from simulation.errors import InputError
from simulation.games.catalogue import ALL_RULES, rules_for
from simulation.games.contract import Input
from simulation.games.game_file import read_source
from simulation.games.record import Record, Run, new_setup
from simulation.games.scene import Audience
from simulation.games.trial import load_game

Observation = dict[str, NDArray[np.float32]]

SPRITE_COLUMNS: Final = ("present", "x", "y", "angle_deg", "vx", "vy", "age_ticks")
# The contract sets no bounds, and Gymnasium asks for finite ones.
BOUND: Final = 1e12


class GameEnvironment(gymnasium.Env[Observation, NDArray[np.int64]]):
    """An agent sees what is on a player's screen, and sets each key and axis.

    `game` is a name, or the path of a lab's own game file.
    """

    def __init__(
        self,
        game: str,
        rules_version: int | None = None,
        parameters: Mapping[str, float] | None = None,
        ticks_per_step: int = 1,
        sprites_per_shape: int = 4,
        render_mode: None = None,
    ) -> None:
        for name, count in (
            ("ticks_per_step", ticks_per_step),
            ("sprites_per_shape", sprites_per_shape),
        ):
            if not isinstance(count, int) or count < 1:
                raise InputError(f"{name} must be a whole number from 1 up, not {count!r}")
        if render_mode is not None:
            raise InputError("the environment draws nothing; replay its record to watch a game")
        if game.endswith(".py"):
            rules = load_game(read_source(Path(game)), game)
        else:
            rules = rules_for(game, rules_version)
        self._setup = new_setup(rules.name, parameters, version=rules.version)
        self._ticks_per_step = ticks_per_step
        stage = rules.stage(self._setup.parameters)
        self._last_tick = stage.last_tick
        idle = {control.name for control in rules.controls if not control.has_effect}
        # An action has an entry for each of these: the place of a value among the control's own.
        self.controls = {k: v for k, v in rules.allowed_values().items() if k not in idle}
        # The names along the first axis of `sprites`, and of `readouts`.
        self.shapes = [shape for shape in stage.shapes if shape not in stage.scenery]
        self.readouts = [readout.label for readout in stage.readouts]
        self._rows = {shape: row for row, shape in enumerate(self.shapes)}
        self._sprites_shape = (len(self.shapes), sprites_per_shape, len(SPRITE_COLUMNS))
        self.action_space = spaces.MultiDiscrete([len(v) for v in self.controls.values()])
        parts: dict[str, spaces.Space[Any]] = {"time_left": spaces.Box(0, 1, (1,))}
        for name, shape in (("sprites", self._sprites_shape), ("readouts", (len(self.readouts),))):
            if shape[0]:
                parts[name] = spaces.Box(-BOUND, BOUND, shape)
        self._parts = list(parts)
        self.observation_space = cast("spaces.Space[Observation]", spaces.Dict(parts))
        self._run = Run(self._setup)
        self._held = dict.fromkeys(self.controls, 0)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        """A seed is the game's own, so an agent can be given the very course that a person had."""
        super().reset(seed=seed)
        course = int(self.np_random.integers(2**31)) if seed is None else seed
        self._run = Run(replace(self._setup, seed=course))
        self._held = dict.fromkeys(self.controls, 0)
        return self._observation(), {}

    def step(
        self, action: NDArray[np.int64]
    ) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        """The reward is the change in points. The last step's info has the game's measures."""
        run, game = self._run, self._run.game
        held = self._values(action)
        if game.finished:
            raise InputError("the game is over; call reset")
        edges = [
            Input(game.tick + 1, k, value) for k, value in held.items() if value != self._held[k]
        ]
        self._held, points, event_count = held, game.points, len(run.events)
        for _ in run.follow(edges, game.tick + self._ticks_per_step):
            pass
        info: dict[str, Any] = {"events": tuple(run.events[event_count:])}
        if game.finished:
            info["measures"] = run.outcome().measures
        return self._observation(), float(game.points - points), game.finished, False, info

    def record(self) -> Record:
        """The episode so far, as the same kind of record as a person's game."""
        return self._run.record()

    def _values(self, action: NDArray[np.int64]) -> dict[str, int]:
        try:
            chosen = zip(self.controls.items(), np.asarray(action).tolist(), strict=True)
            return {name: values[range(len(values)).index(at)] for (name, values), at in chosen}
        except (TypeError, ValueError):
            entries = (f"{name} (0 to {len(values) - 1})" for name, values in self.controls.items())
            raise InputError(
                f"an action is a whole number for each of {', '.join(entries)}"
            ) from None

    def _observation(self) -> Observation:
        game = self._run.game
        on_screen, readouts, camera = game.scene(Audience.PLAYER)
        left, top = camera[:2] if camera else (0, 0)
        sprites = np.zeros(self._sprites_shape, np.float32)
        counts = dict.fromkeys(self._rows, 0)
        for shape, x, y, angle, vx, vy, age in on_screen:
            if shape in counts and counts[shape] < self._sprites_shape[1]:
                sprites[self._rows[shape], counts[shape]] = 1, x - left, y - top, angle, vx, vy, age
                counts[shape] += 1
        seen = {
            "sprites": sprites,
            "readouts": np.array(readouts, np.float32),
            "time_left": np.array([1 - game.tick / self._last_tick], np.float32),
        }
        return {name: seen[name] for name in self._parts}


for _rules in ALL_RULES:
    gymnasium.register(
        f"hexlab/{_rules.name}-v{_rules.version}",
        f"{__name__}:GameEnvironment",
        kwargs={"game": _rules.name, "rules_version": _rules.version},
    )
