// The path that the player's own shape has taken, laid over the picture.

import { find } from "../page.js";

export class Trail {
  #svg;
  #stage;
  /** For each tick, a step of an SVG path. It breaks off while the shape is not there. */
  #steps;

  /**
   * @param {SVGElement} svg
   * @param {Reel} reel
   */
  constructor(svg, { stage, scenes }) {
    this.#svg = svg;
    this.#stage = stage;
    const avatars = scenes.map(([sprites]) => sprites.find(([shape]) => shape === stage.avatar));
    this.#steps = avatars.map((at, tick) =>
      at ? `${avatars[tick - 1] ? "L" : "M"}${at[1].toFixed(1)} ${at[2].toFixed(1)}` : "",
    );
  }

  /**
   * @param {number} tick
   * @param {number} lengthTicks
   * @param {Camera | null} camera
   */
  show(tick, lengthTicks, camera) {
    const box = [camera?.[0] ?? 0, camera?.[1] ?? 0, this.#stage.width_px, this.#stage.height_px];
    const path = this.#steps.slice(Math.max(0, tick - lengthTicks), tick + 1).join("");
    this.#svg.setAttribute("viewBox", box.join(" "));
    find("path", SVGElement, this.#svg).setAttribute("d", path.replace(/^L/, "M"));
  }
}
