// Shows and sounds a stretch of play at the browser's present, which is ahead of the server's frames.

import { find } from "../page.js";
import { drift, Painter } from "../stage/painter.js";
import { clockText, TICKS_PER_S } from "../ticks.js";

// The camera eases after the server's, which hides uneven frames.
const CAMERA_EASE_TICKS = 2.5;

export class View {
  #stage;
  #speaker;
  #predictor;
  #painter;
  #clock = find("#time-left", HTMLElement);
  /** @type {Camera | null} */
  #camera = null;
  #shownTime = 0;
  #soundedTick = 0;

  /**
   * @param {Stage} stage
   * @param {import("../stage/speaker.js").Speaker} speaker
   * @param {Predictor | null} predictor
   */
  constructor(stage, speaker, predictor) {
    this.#stage = stage;
    this.#speaker = speaker;
    this.#predictor = predictor;
    this.#painter = new Painter(find("canvas", HTMLCanvasElement), stage);
  }

  /**
   * @param {Scene} scene
   * @param {number} tick
   */
  showStill(scene, tick) {
    this.#camera = scene[2];
    this.#soundedTick = tick;
    this.#show(scene, tick);
  }

  /**
   * @param {import("./stretch.js").Stretch} stretch
   * @param {number} nowMs
   */
  showPlay(stretch, nowMs) {
    // Just short of the end, so that the tick in progress is never one past the last.
    const time = Math.min(stretch.timeAt(nowMs), this.#stage.last_tick - 0.001);
    const [liveSprites, values, camera] = stretch.live.scene;
    let sprites = drift(liveSprites, time - stretch.live.tick);
    if (this.#predictor) {
      const predicted = this.#predictor.predict(stretch.settled, stretch.edges, sprites, time);
      sprites = predicted.sprites;
      for (const [tick, name] of predicted.events) {
        if (tick > this.#soundedTick) this.#speaker.play(this.#stage.sounds[name]);
        this.#soundedTick = Math.max(this.#soundedTick, tick);
      }
    }
    this.#camera = this.#follow(camera, time - this.#shownTime);
    this.#show([sprites, values, this.#camera], time);
  }

  /** @param {string[]} events */
  announce(events) {
    for (const name of events) {
      if (!this.#predictor?.ownEvents.includes(name)) this.#speaker.play(this.#stage.sounds[name]);
    }
  }

  /**
   * @param {Scene} scene
   * @param {number} time
   */
  #show(scene, time) {
    this.#shownTime = time;
    this.#painter.draw(scene);
    const text = clockText(Math.ceil((this.#stage.last_tick - Math.ceil(time)) / TICKS_PER_S));
    if (this.#clock.textContent !== text) this.#clock.textContent = text;
  }

  /**
   * @param {Camera | null} target
   * @param {number} elapsedTicks
   * @returns {Camera | null}
   */
  #follow(target, elapsedTicks) {
    if (!target || !this.#camera) return target;
    const share = 1 - Math.exp(-Math.max(0, elapsedTicks) / CAMERA_EASE_TICKS);
    const [x, y] = this.#camera;
    return [x + (target[0] - x) * share, y + (target[1] - y) * share, 0, 0];
  }
}
