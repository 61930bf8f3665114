"""Watches what a page draws, and compares it with the game as it was stored."""

import math
import random

from app.store import games
from simulation.games.record import Run

WATCH = """async () => {
  const { Painter } = await import("/static/js/stage/painter.js");
  const { View } = await import("/static/js/play/view.js");
  const { draw } = Painter.prototype;
  const { showPlay } = View.prototype;
  let ship;
  window.drawn = [];
  Painter.prototype.draw = function (scene) {
    ship = scene[0].find(([shape]) => shape === "ship") ?? null;
    draw.call(this, scene);
  };
  View.prototype.showPlay = function (stretch, nowMs) {
    showPlay.call(this, stretch, nowMs);
    drawn.push([performance.now(), stretch.timeAt(nowMs), ship]);
  };
}"""


class PredictionWatch:
    def __init__(self, person):
        self.person = person
        person.page.evaluate(WATCH)

    def play(self):
        person, chance = self.person, random.Random(1)
        person.start()
        while not person.page.locator("#score").is_visible():
            person.tap(chance.choice(["KeyA", "KeyD"]), chance.randint(70, 250), 100)
            person.tap(chance.choice(["KeyW", "Space"]), chance.randint(20, 150), 100)
        self.drawn, self.keys = person.page.evaluate("[drawn, keyLog]")

    def figures(self, server, study):
        [game] = server.export(study)["games"]
        record = server.database.read(games.record, game["game_id"])
        run = Run(record.setup)
        states = {tick: run.game.state() for tick in run.follow(record.inputs)}
        errors_px = []
        for _, time, ship in self.drawn:
            tick = math.floor(time) + 1
            if ship and tick in states and (state := states[tick])["ship_alive"]:
                early = tick - time
                x = state["ship_x"] - state["ship_vx"] * early
                y = state["ship_y"] - state["ship_vy"] * early
                errors_px.append(math.dist(ship[1:3], (x, y)))
        turns = list(self._turns(len(states)))
        return {
            "frames_compared": len(errors_px),
            "share_within_1_px": sum(error <= 1 for error in errors_px) / len(errors_px),
            "largest_error_px": max(errors_px),
            "turns_timed": len(turns),
            "most_frames_to_show_a_turn": max(frames for frames, _ in turns),
            "most_ms_to_show_a_turn": max(ms for _, ms in turns),
        }

    def _turns(self, last_tick):
        """For each press of a turn key, the frames and ms until the drawn ship had turned."""
        for code, action, pressed_ms in self.keys:
            if code not in ("KeyA", "KeyD") or action != "down":
                continue
            before = [ship for ms, _, ship in self.drawn if ms <= pressed_ms][-1:]
            after = [frame for frame in self.drawn if frame[0] > pressed_ms][:20]
            ships = before + [ship for *_, ship in after]
            if len(ships) == 21 and all(ships) and after[-1][1] < last_tick:
                frames = next(n for n, ship in enumerate(ships) if ship[3] != ships[0][3])
                yield frames, after[frames - 1][0] - pressed_ms
