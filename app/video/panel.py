"""One game's part of a video: who plays and their score, the picture, and the keys as held."""

from functools import lru_cache

from PIL import Image

from app.replay.lanes import Lane, lanes_of
from app.replay.showing import KIND_WORDS, Showing
from app.video.painter import GREEN, QUIET, TEXT, TROUGH, YELLOW, Painter
from app.video.stamps import font
from simulation.games.contract import TICKS_PER_S
from simulation.games.record import Run
from simulation.games.scene import Audience

GROUND = "#101814"
HEAD_PX, FOOT_PX, MARGIN_PX = 54, 40, 14
SCORE_ROOM_PX, CLOCK_ROOM_PX = 170, 70


class Panel:
    def __init__(self, showing: Showing, scale: float) -> None:
        record = showing.record
        stage = record.setup.stage(Audience.REVIEWER)
        self._showing = showing
        self._painter = Painter(stage, scale)
        self._run = Run(record.setup)
        self._ticks = self._run.follow(record.inputs)
        self._lanes = lanes_of(record, showing.outcome.ticks)
        self._width_px = stage.width_px
        width, height = self._painter.size
        self._head_size = (width, round(HEAD_PX * scale))
        self._foot_size = (width, round(FOOT_PX * scale))
        self.size = (width, self._head_size[1] + height + self._foot_size[1])
        self._head = lru_cache(1)(self._draw_head)
        self._foot = lru_cache(64)(self._draw_foot)

    def put(self, frame: Image.Image, left: int, top: int, tick: int) -> None:
        """Ticks must come in order. A game that has ended stays as it was left."""
        game = self._run.game
        while game.tick < tick and not game.finished:
            next(self._ticks)
        held = tuple(lane.value_at(tick) for lane in self._lanes)
        scene = self._painter.draw(game.scene(Audience.REVIEWER))
        for part in (self._head(game.points), scene, self._foot(held, game.tick // TICKS_PER_S)):
            frame.paste(part, (left, top))
            top += part.height

    def _draw_head(self, points: int) -> Image.Image:
        head, showing = Image.new("RGB", self._head_size, GROUND), self._showing
        write, room_px = self._painter.write, self._width_px - 2 * MARGIN_PX
        who = _fitted(f"{KIND_WORDS[showing.kind]}: {showing.name}", 18, room_px - SCORE_ROOM_PX)
        write(head, who, (MARGIN_PX, 25), 18, TEXT, bold=True, anchor="ls")
        detail = _fitted(f"{showing.record.setup.rules.title}, {showing.detail}", 13, room_px)
        write(head, detail, (MARGIN_PX, 44), 13, QUIET, anchor="ls")
        score = f"{points} point{'' if points == 1 else 's'}"
        write(head, score, (self._width_px - MARGIN_PX, 25), 18, YELLOW, bold=True, anchor="rs")
        return head

    def _draw_foot(self, held: tuple[int, ...], seconds: int) -> Image.Image:
        foot = Image.new("RGB", self._foot_size, GROUND)
        step_px = (self._width_px - 2 * MARGIN_PX - CLOCK_ROOM_PX) / max(4, len(held))
        for place, (lane, value) in enumerate(zip(self._lanes, held, strict=True)):
            self._put_lamp(foot, lane, value, MARGIN_PX + place * step_px, step_px - 6)
        clock, at = f"{seconds // 60}:{seconds % 60:02}", (self._width_px - MARGIN_PX, 26)
        self._painter.write(foot, clock, at, 16, TEXT, bold=True, anchor="rs")
        return foot

    def _put_lamp(self, foot: Image.Image, lane: Lane, value: int, x: float, room: float) -> None:
        cap = lane.key or str(value)
        width_px = 14 + font(14).getlength(lane.key or "-000")
        lit = GREEN if lane.key is None else YELLOW
        self._painter.box(foot, lit if value else TROUGH, x, 7, width_px, 26)
        ink = GROUND if value else TEXT
        self._painter.write(foot, cap, (x + width_px / 2, 25), 14, ink, bold=True)
        label = _fitted(lane.label, 12, room - width_px - 6)
        self._painter.write(foot, label, (x + width_px + 6, 25), 12, QUIET, anchor="ls")


def _fitted(words: str, size_px: float, room_px: float) -> str:
    fits = max(1, int(room_px / (font(100).getlength("0") * size_px / 100)))
    words = " ".join(words.split())
    return words if len(words) <= fits else words[: fits - 1] + "…"
