// One side of a replay: a game's picture and trail, its keys, and a model's workings.

import { find, sleep } from "../page.js";
import { drift, Painter } from "../stage/painter.js";
import { ControlLane } from "./lanes.js";
import { Mind } from "./mind.js";
import { Trail } from "./trail.js";

const POLL_MS = 150;

/**
 * Resolves when the game is here, or with null when its figure says why it is not.
 * @param {HTMLElement} figure
 */
export async function loadScreen(figure) {
  const status = find(".overlay", HTMLElement, figure);
  try {
    const screen = new Screen(figure, await fetchReel(figure.id, status));
    status.hidden = true;
    return screen;
  } catch (error) {
    status.textContent = `This game could not be shown: ${/** @type {Error} */ (error).message}`;
    return null;
  }
}

/**
 * @param {string} side
 * @param {HTMLElement} status
 * @returns {Promise<Reel>}
 */
async function fetchReel(side, status) {
  for (;;) {
    const response = await fetch(`${location.pathname}/${encodeURIComponent(side)}`);
    const body = await response.json().catch(() => ({ error: "reload the page to try again" }));
    if (body.error) throw new Error(body.error);
    if (response.status === 200) return body;
    if (body.status === "cancelled") throw new Error("its job was cancelled");
    const doing = side.startsWith("twin:") ? "Searching for the twin" : "The model is practising";
    status.textContent =
      body.status === "waiting"
        ? "Waiting for the job worker…"
        : `${doing}… ${Math.round(body.progress * 100)}%`;
    await sleep(POLL_MS);
  }
}

export class Screen {
  reel;
  name;
  #painter;
  #trail;
  /** @type {{show(time: number): void}[]} */
  #gauges;

  /**
   * @param {HTMLElement} figure
   * @param {Reel} reel
   */
  constructor(figure, reel) {
    this.reel = reel;
    this.name = figure.dataset.name ?? `${reel.kind}: ${reel.name}`;
    const { stage, measures } = reel;
    const canvas = find("canvas", HTMLCanvasElement, figure);
    canvas.ariaLabel = `${this.name}: the game`;
    figure.style.setProperty("--aspect", `${stage.width_px / stage.height_px}`);
    find(".who", HTMLElement, figure).textContent = this.name;
    const detail = `${reel.title}, ${reel.detail}`;
    Object.assign(find(".detail", HTMLElement, figure), { textContent: reel.detail, title: detail });
    Object.assign(find(".final", HTMLElement, figure), {
      textContent: `${measures.points} point${measures.points === 1 ? "" : "s"}`,
      title: Object.entries(reel.highlights)
        .map(([name, label]) => `${label}: ${measures[name] ?? "–"}`)
        .join("\n"),
    });
    find(".mismatch", HTMLElement, figure).hidden = reel.verified;
    this.#painter = new Painter(canvas, stage);
    this.#trail = new Trail(find(".trail", SVGElement, figure), reel);
    const lanes = find(".lanes", HTMLElement, figure);
    this.#gauges = reel.lanes.map((lane) => new ControlLane(lanes, lane));
    if (reel.workings) this.#gauges.push(new Mind(figure, reel.workings));
  }

  get lastTick() {
    return this.reel.scenes.length - 1;
  }

  /**
   * A game that has ended stays as it was left.
   * @param {number} time In ticks, with a fraction.
   * @param {number} trailTicks
   */
  show(time, trailTicks) {
    const tick = Math.min(Math.ceil(time), this.lastTick);
    const early = Math.min(0, time - tick);
    const [sprites, values, view] = this.reel.scenes[tick];
    /** @type {Camera | null} */
    const camera = view && [view[0] + view[2] * early, view[1] + view[3] * early, 0, 0];
    this.#painter.draw([drift(sprites, early), values, camera]);
    this.#trail.show(Math.floor(tick + early), trailTicks, camera);
    for (const gauge of this.#gauges) gauge.show(time);
  }
}
