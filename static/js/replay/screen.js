// One side of a replay: a game's picture, and its keys lit as they are held.

import { find, findAll, sleep } from "../page.js";
import { drift, Painter } from "../stage/painter.js";

const POLL_MS = 250;

export class Screen {
  /** @type {Reel | undefined} */
  reel;
  #painter;
  #figure;
  #status;
  /** @type {{key: HTMLElement, lit: Uint8Array}[]} */
  #lamps = [];

  /**
   * @param {HTMLElement} figure
   * @param {Stage} stage
   */
  constructor(figure, stage) {
    this.#figure = figure;
    this.#status = find(".overlay", HTMLElement, figure);
    this.#painter = new Painter(find("canvas", HTMLCanvasElement, figure), stage);
  }

  /** Resolves when the game is here, or the screen says why it is not. */
  async load() {
    try {
      const reel = (this.reel = await this.#fetchReel());
      this.#lamps = findAll("kbd[data-control]", this.#figure).map((key) => ({
        key,
        lit: litTicks(reel, key.dataset.control),
      }));
      const warning = reel.verified ? "" : " (does not match the stored result)";
      find(".final", HTMLElement, this.#figure).textContent =
        `${reel.measures.points} points${warning}`;
      this.#status.hidden = true;
    } catch (error) {
      this.#status.textContent = `This game could not be shown: ${/** @type {Error} */ (error).message}`;
    }
  }

  /** @param {number} time In ticks, with a fraction. */
  show(time) {
    if (!this.reel) return;
    const tick = Math.min(Math.ceil(time), this.reel.scenes.length - 1);
    const early = Math.min(0, time - tick);
    const [sprites, values, camera] = this.reel.scenes[tick];
    this.#painter.draw([
      drift(sprites, early),
      values,
      camera && [camera[0] + camera[2] * early, camera[1] + camera[3] * early, 0, 0],
    ]);
    for (const { key, lit } of this.#lamps) key.classList.toggle("lit", Boolean(lit[tick]));
  }

  /** @returns {Promise<Reel>} */
  async #fetchReel() {
    for (;;) {
      const response = await fetch(`${location.pathname}/${this.#figure.id}`);
      if (!response.ok) throw new Error(`the server answered ${response.status}`);
      const body = await response.json();
      if (response.status === 200) return body;
      if (body.error) throw new Error(body.error);
      this.#status.textContent =
        body.status === "waiting"
          ? "Waiting for the job worker…"
          : `The model is practising… ${Math.round(body.progress * 100)}%`;
      await sleep(POLL_MS);
    }
  }
}

/**
 * For each tick, whether the key was down in it. A tap within one tick counts.
 * @param {Reel} reel
 * @param {string | undefined} control
 */
function litTicks(reel, control) {
  const lit = new Uint8Array(reel.scenes.length);
  let downTick = null;
  for (const [tick, name, value] of reel.inputs) {
    if (name !== control) continue;
    if (value) downTick ??= tick;
    else if (downTick !== null) {
      lit.fill(1, downTick, Math.max(tick, downTick + 1));
      downTick = null;
    }
  }
  return downTick === null ? lit : lit.fill(1, downTick);
}
