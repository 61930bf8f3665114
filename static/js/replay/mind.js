// Inside a model: the rule that is firing, and the control values that it is trying.

import { find } from "../page.js";
import { Strip } from "./lanes.js";
import { append, latest, setText } from "./parts.js";

export class Mind {
  #workings;
  #panel;
  #strip;
  #dials;

  /**
   * @param {HTMLElement} figure
   * @param {Workings} workings
   */
  constructor(figure, workings) {
    this.#workings = workings;
    this.#panel = find(".mind", HTMLElement, figure);
    this.#panel.hidden = false;
    /** @type {Span[][]} */
    const [interpreted, compiled] = [[], []];
    for (const [from, to, rule] of workings.firings) {
      (workings.rules[rule].compiled ? compiled : interpreted).push([from, to, 1]);
    }
    const lanes = find(".lanes", HTMLElement, figure);
    this.#strip = new Strip(lanes, "compiled", 0, 1, [interpreted, compiled]);
    const { lamp } = this.#strip;
    lamp.parentElement?.classList.add("rules");
    lamp.textContent = `${Math.round((100 * compiled.length) / (workings.firings.length || 1))}%`;
    lamp.title = "The share of this game's firings that were of compiled rules";
    this.#dials = workings.controls.map(({ name, least, most, changes }) => {
      const row = append("control", find("dl", HTMLElement, this.#panel));
      Object.assign(find("dt", HTMLElement, row), { textContent: name, title: name });
      const meter = find("meter", HTMLMeterElement, row);
      Object.assign(meter, { min: least, max: most, ariaLabel: name });
      return { changes, meter, number: find("span", HTMLElement, row) };
    });
  }

  /** @param {number} time */
  show(time) {
    this.#strip.show(time);
    const firing = latest(this.#workings.firings, time);
    const rule = firing && this.#workings.rules[firing[2]];
    const origin = rule ? (rule.compiled ? "compiled" : "interpreted") : "";
    // Between firings the last rule stays, dimmed, so that it can be read.
    Object.assign(this.#panel.dataset, { origin, firing: Boolean(firing && time <= firing[1]) });
    setText(find(".origin", HTMLElement, this.#panel), origin);
    setText(find(".rule", HTMLElement, this.#panel), rule?.name ?? "No rule has fired yet");
    setText(find("pre", HTMLElement, this.#panel), rule?.text ?? "");
    for (const { changes, meter, number } of this.#dials) {
      const [, setting] = latest(changes, time) ?? changes[0];
      meter.value = setting;
      setText(number, String(Number(setting.toPrecision(3))));
    }
  }
}
