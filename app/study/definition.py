"""What a study is: its games, its instructions and the devices that it accepts."""

import tomllib
from typing import Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from simulation.games.record import Setup, new_setup

MAX_GAMES_IN_A_BLOCK = 10_000


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Block(Section):
    """A number of games in a row with the same rules."""

    game: str
    count: int = Field(default=1, ge=1, le=MAX_GAMES_IN_A_BLOCK)
    parameters: dict[str, float] = {}

    @model_validator(mode="after")
    def _game_accepts_parameters(self) -> Self:
        self.setup(seed=0)
        return self

    def setup(self, seed: int) -> Setup:
        return new_setup(self.game, self.parameters, seed)


class DeviceLimits(Section):
    least_window_width_px: int = 600
    least_window_height_px: int = 500
    # A little under the game's 30 Hz, which is what laptops drop to when saving power.
    least_frame_rate_hz: float = 28
    # Under one tick, so that a key's time can tell ticks apart.
    most_clock_step_ms: float = 20
    most_round_trip_ms: float = 400


class StudyDefinition(Section):
    title: str
    # Markdown.
    instructions: str
    blocks: list[Block] = Field(min_length=1)
    device: DeviceLimits = DeviceLimits()
    # For demonstrations: players may go on playing the last block, and may watch their replays.
    play_again: bool = False
    players_see_replays: bool = False

    @classmethod
    def from_toml(cls, text: str) -> Self:
        return cls.model_validate(tomllib.loads(text))

    def block_for(self, game_number: int) -> Block | None:
        """The block that a player's nth game belongs to, or None if the study has ended."""
        for block in self.blocks:
            if game_number <= block.count:
                return block
            game_number -= block.count
        return self.blocks[-1] if self.play_again else None

    def with_game_length(self, ticks: int) -> Self:
        blocks = [
            Block(game=b.game, count=b.count, parameters={**b.parameters, "ticks": ticks})
            for b in self.blocks
        ]
        return self.model_copy(update={"blocks": blocks})
