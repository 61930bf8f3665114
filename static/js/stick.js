// Reads a game's axes from a gamepad or a joystick.

const DEAD_ZONE = 0.15;

export class Stick {
  /** Called when any button goes down. */
  onButton = () => {};
  #axes;
  // The pad whose button was pressed last. Pedals and headsets are listed as pads too, with axes
  // that rest far from 0, so being plugged in is not enough.
  #chosen = -1;
  /** @type {string[]} */
  #heldButtons = [];

  /** @param {Axis[]} axes */
  constructor(axes) {
    this.#axes = axes;
    if (axes.length) this.#watchButtons();
  }

  /**
   * The value of each axis now. With no pad, all are at rest.
   * @returns {[control: string, value: number][]}
   */
  read() {
    return this.#axes.map(([name, , least, most, step, place, sign]) => {
      const tilt = sign * (pads()[this.#chosen]?.axes[place] ?? 0);
      const share = Math.min(1, Math.max(0, Math.abs(tilt) - DEAD_ZONE) / (1 - DEAD_ZONE));
      const end = tilt < 0 ? least : most;
      return [name, Math.sign(end) * step * Math.round((share * Math.abs(end)) / step) || 0];
    });
  }

  #watchButtons() {
    requestAnimationFrame(() => this.#watchButtons());
    const heldBefore = this.#heldButtons;
    this.#heldButtons = [];
    for (const pad of pads()) {
      pad?.buttons.forEach(({ pressed }, button) => {
        const name = `${pad.index}:${button}`;
        if (pressed) this.#heldButtons.push(name);
        if (!pressed || heldBefore.includes(name) || !document.hasFocus()) return;
        this.#chosen = pad.index;
        this.onButton();
      });
    }
  }
}

// Some browsers give pads to secure pages only.
const pads = () => navigator.getGamepads?.() ?? [];
