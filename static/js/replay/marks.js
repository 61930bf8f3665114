// The events of every game along the timeline, and the legend that chooses among them.

import { find } from "../page.js";
import { append } from "./parts.js";

const COLOURS = ["#56b4e9", "#35e06f", "#e69f00", "#ffe14d", "#cc79a7", "#ff6b57", "#b39dff", "#e6efe9", "#2fd6c3"];
// A kind of event that is commoner than this would hide the others, so it starts unmarked.
const MOST_IN_A_GAME = 60;
const SNAP_PX = 6;

export class Marks {
  #rows = find("#marks", HTMLElement);
  #legend = find("#legend", HTMLElement);
  /** @type {Map<string, boolean>} */
  #chosen = new Map();
  /** @type {{name: string, reel: Reel}[]} */
  #sides = [];
  #lastTick = 0;
  #goTo;

  /** @param {(tick: number) => void} goTo */
  constructor(goTo) {
    this.#goTo = goTo;
  }

  /**
   * @param {{name: string, reel: Reel}[]} sides
   * @param {number} lastTick
   */
  show(sides, lastTick) {
    this.#sides = sides;
    this.#lastTick = lastTick;
    this.#legend.replaceChildren();
    const meanings = Object.assign({}, ...sides.map(({ reel }) => reel.event_meanings));
    for (const [name, meaning] of Object.entries(meanings)) {
      const counts = sides.map(({ reel }) => ticksOf(reel, name).length);
      if (!counts.some(Boolean)) continue;
      const entry = append("legend-entry", this.#legend);
      entry.title = `${meaning} (${counts.join(", ")})`;
      entry.style.color = COLOURS[Object.keys(meanings).indexOf(name) % COLOURS.length];
      find("span", HTMLElement, entry).textContent = name.replaceAll("_", " ");
      const box = find("input", HTMLInputElement, entry);
      box.name = name;
      box.checked = this.#chosen.get(name) ?? Math.max(...counts) <= MOST_IN_A_GAME;
      box.onchange = () => {
        this.#chosen.set(name, box.checked);
        this.#drawRows();
      };
    }
    this.#drawRows();
  }

  /**
   * The tick of the nearest marked event after a tick, or before it.
   * @param {number} tick
   * @param {number} direction 1 or -1.
   * @returns {number | undefined}
   */
  next(tick, direction) {
    const ticks = this.#sides.flatMap(({ reel }) => this.#markedTicks(reel));
    return ticks.filter((t) => (t - tick) * direction > 0).sort((a, b) => (a - b) * direction)[0];
  }

  #checkedBoxes() {
    return [...this.#legend.querySelectorAll("input")].filter((box) => box.checked);
  }

  /** @param {Reel} reel */
  #markedTicks(reel) {
    return this.#checkedBoxes().flatMap((box) => ticksOf(reel, box.name));
  }

  #drawRows() {
    this.#rows.replaceChildren();
    for (const { name, reel } of this.#sides) {
      const row = append("mark-row", this.#rows);
      find("span", HTMLElement, row).textContent = name;
      const svg = find("svg", SVGElement, row);
      svg.setAttribute("viewBox", `0 0 ${this.#lastTick} 1`);
      for (const box of this.#checkedBoxes()) {
        const path = svg.appendChild(document.createElementNS(svg.namespaceURI, "path"));
        path.setAttribute("d", ticksOf(reel, box.name).map((tick) => `M${tick} 0V1`).join(""));
        path.setAttribute("stroke", getComputedStyle(box.parentElement ?? box).color);
      }
      svg.onclick = ({ clientX }) => {
        const { left, width } = svg.getBoundingClientRect();
        const ticksPerPx = this.#lastTick / width;
        const clicked = (clientX - left) * ticksPerPx;
        const away = (/** @type {number} */ tick) => Math.abs(tick - clicked);
        const near = this.#markedTicks(reel).filter((tick) => away(tick) <= SNAP_PX * ticksPerPx);
        this.#goTo(near.sort((a, b) => away(a) - away(b))[0] ?? Math.round(clicked));
      };
    }
  }
}

/**
 * @param {Reel} reel
 * @param {string} name
 */
function ticksOf(reel, name) {
  return reel.events.filter((event) => event[1] === name).map(([tick]) => tick);
}
