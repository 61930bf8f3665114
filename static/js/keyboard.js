// Reports both edges of the game's keys, by physical position and with the event's own time.

export class Keyboard {
  /** @type {Set<string>} */
  held = new Set();
  /** @type {(control: string, value: number, timeStamp: number) => void} */
  onEdge = () => {};
  /** Called when releases may no longer reach the page. */
  onLost = () => {};
  #controls;
  /** @type {Set<string>} */
  #heldCodes = new Set();

  /** @param {Record<string, string>} controls The control for each `KeyboardEvent.code`. */
  constructor(controls) {
    this.#controls = new Map(Object.entries(controls));
    addEventListener("keydown", (event) => this.#take(event, 1), { capture: true });
    addEventListener("keyup", (event) => this.#take(event, 0), { capture: true });
    addEventListener("blur", () => this.#lose());
    addEventListener("contextmenu", () => this.#lose());
  }

  /**
   * @param {KeyboardEvent} event
   * @param {number} value
   */
  #take(event, value) {
    // While Command is down, macOS reports no other key's release.
    if (event.key === "Meta" && value) this.#lose();
    const control = this.#controls.get(event.code);
    if (!control || (value && (event.ctrlKey || event.metaKey))) return;
    // Space must neither scroll the page nor press whichever button has the focus.
    event.preventDefault();
    if (event.repeat) return;
    if (value) this.#heldCodes.add(event.code);
    else this.#heldCodes.delete(event.code);
    // A control with two keys is down while either is.
    const down = [...this.#heldCodes].some((code) => this.#controls.get(code) === control);
    if (this.held.has(control) === down) return;
    if (value) this.held.add(control);
    else this.held.delete(control);
    this.onEdge(control, value, event.timeStamp);
  }

  #lose() {
    this.held.clear();
    this.#heldCodes.clear();
    this.onLost();
  }
}
