// Runs one stretch of play, from its countdown until something stops it.

import * as overlay from "./overlay.js";

/** @type {(hz: number, ms: number) => Sound} */
const beep = (hz, ms) => ({ wave: "sine", from_hz: hz, to_hz: hz, duration_ms: ms, volume: 0.25 });

// The server may know a better cause; these are the ones that a browser can vouch for.
const OWN_CAUSES = ["requested", "hidden", "blur", "reload", "frozen"];

/**
 * @typedef {object} Parts
 * @property {import("../../vendor/socket.io.esm.min.js").Socket} socket
 * @property {import("../keyboard.js").Keyboard} keyboard
 * @property {import("../stick.js").Stick} stick
 * @property {import("../stage/speaker.js").Speaker} speaker
 * @property {import("./keepsake.js").Keepsake} keepsake
 * @property {import("./view.js").View} view
 */

/**
 * Resolves with the cause of the stop. The keepsake then holds what must be handed in.
 * @param {import("./stretch.js").Stretch} stretch
 * @param {Parts} parts
 * @returns {Promise<string>}
 */
export function playRound(stretch, { socket, keyboard, stick, speaker, keepsake, view }) {
  return new Promise((resolve) => {
    const running = new AbortController();
    const { signal } = running;
    // Taps during the countdown are ignored, but a key still held when it ends takes effect.
    const heldEarly = new Map([...keyboard.held].map((control) => [control, performance.now()]));
    let begun = false;
    let countdownS = 0;
    /** @type {Map<string, number>} */
    const axisValues = new Map();
    let polledTick = -1;

    /** @param {string} cause */
    function stop(cause) {
      if (signal.aborted) return;
      running.abort();
      keyboard.onEdge = keyboard.onLost = () => {};
      keepsake.keep(stretch.leftover(OWN_CAUSES.includes(cause) ? cause : "network"));
      resolve(cause);
    }

    /**
     * Whether the game is running at this moment.
     * @param {number} nowMs
     */
    function inPlay(nowMs) {
      if (!begun && nowMs < stretch.startMs) return false;
      const stall = stretch.stallCause(nowMs);
      if (stall) stop(stall);
      else if (!begun) {
        begun = true;
        overlay.hide();
        speaker.play(beep(880, 250));
        for (const [control, timeStamp] of heldEarly) stretch.press(control, 1, timeStamp);
      }
      return !stall;
    }

    /**
     * Once a tick, however fast the screen is. A stretch begins with every axis at rest.
     * @param {number} nowMs
     */
    function pollStick(nowMs) {
      const tick = Math.floor(stretch.timeAt(nowMs));
      if (tick === polledTick) return;
      polledTick = tick;
      for (const [control, value] of stick.read()) {
        if (value !== (axisValues.get(control) ?? 0)) stretch.press(control, value, nowMs);
        axisValues.set(control, value);
      }
    }

    /** @param {number} nowMs */
    function animate(nowMs) {
      if (signal.aborted) return;
      requestAnimationFrame(animate);
      if (inPlay(nowMs)) {
        pollStick(nowMs);
        stretch.drew(nowMs);
        keepsake.keep(stretch.leftover("reload"));
        view.showPlay(stretch, Math.max(nowMs, stretch.startMs));
        return;
      }
      const seconds = Math.min(3, Math.ceil((stretch.startMs - nowMs) / 1000));
      if (seconds > 0 && seconds !== countdownS) {
        countdownS = seconds;
        overlay.showCountdown(seconds);
        speaker.play(beep(440, 120));
      }
    }

    /** @type {(event: string, listener: (value: any) => void) => void} */
    function onSocket(event, listener) {
      socket.on(event, listener);
      signal.addEventListener("abort", () => socket.off(event, listener));
    }

    keyboard.onEdge = (control, value, timeStamp) => {
      if (inPlay(timeStamp)) {
        stretch.press(control, value, timeStamp);
        keepsake.keep(stretch.leftover("reload"));
      } else if (value) heldEarly.set(control, timeStamp);
      else heldEarly.delete(control);
    };
    keyboard.onLost = () => stop("blur");
    onSocket("frame", (/** @type {Frame} */ frame) => {
      stretch.hear(frame);
      view.announce(frame[2]);
    });
    onSocket("stopped", stop);
    onSocket("fault", () => stop("fault"));
    onSocket("disconnect", () => stop("network"));
    addEventListener("keydown", (event) => event.key === "Escape" && stop("requested"), { signal });
    addEventListener("beforeunload", () => stop("reload"), { signal });
    addEventListener("visibilitychange", () => document.hidden && stop("hidden"), { signal });

    keepsake.keep(stretch.leftover("reload"));
    if (document.hidden || !document.hasFocus()) stop("blur");
    // The answer was held up for the whole countdown, so the player would miss the first ticks.
    if (performance.now() > stretch.startMs) stop("network");
    requestAnimationFrame(animate);
  });
}
