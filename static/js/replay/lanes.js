// A game's keys and axes: a lamp for now, and a strip that slides through the seconds around now.

import { find } from "../page.js";
import { TICKS_PER_S } from "../ticks.js";
import { append, latest, setText } from "./parts.js";

const HALF_WINDOW_TICKS = 3 * TICKS_PER_S;

export class Strip {
  lamp;
  #svg;
  #heights;

  /**
   * @param {Element} parent
   * @param {string} label
   * @param {number} least
   * @param {number} most
   * @param {Span[][]} layers The spans of the first colour, and of the second.
   */
  constructor(parent, label, least, most, layers) {
    const row = append("lane", parent);
    this.lamp = find("kbd", HTMLElement, row);
    find("span", HTMLElement, row).textContent = label;
    this.#svg = find("svg", SVGElement, row);
    this.#heights = [-most, most - least];
    layers.forEach((spans, index) => {
      const boxes = spans.map(([from, to, value]) => `M${from} 0V${-value}H${to}V0Z`);
      this.#svg.children[index].setAttribute("d", boxes.join(""));
    });
  }

  /** @param {number} time */
  show(time) {
    const [top, height] = this.#heights;
    const box = [time - HALF_WINDOW_TICKS, top, 2 * HALF_WINDOW_TICKS, height];
    this.#svg.setAttribute("viewBox", box.join(" "));
  }
}

export class ControlLane {
  #lane;
  #strip;

  /**
   * @param {Element} parent
   * @param {Lane} lane
   */
  constructor(parent, lane) {
    this.#lane = lane;
    this.#strip = new Strip(parent, lane.label, lane.least, lane.most, [lane.spans]);
    this.#strip.lamp.dataset.control = lane.name;
  }

  /** @param {number} time */
  show(time) {
    const tick = Math.ceil(time);
    const span = latest(this.#lane.spans, tick);
    const value = span && tick < span[1] ? span[2] : 0;
    this.#strip.show(time);
    this.#strip.lamp.classList.toggle("lit", value !== 0);
    setText(this.#strip.lamp, this.#lane.key ?? String(value));
  }
}
