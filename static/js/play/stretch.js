// One stretch of play as the browser keeps it: stamps edges with ticks, and confirms ticks.
// Times are on the clock of `performance.now()`.

import { TICK_MS } from "../ticks.js";

const CONFIRM_EVERY_TICKS = 6;
const STALL_MS = 1000;
const FROZEN_MS = 600;

export class Stretch {
  /**
   * Every edge that we have not heard is saved.
   * @type {Edge[]}
   */
  edges = [];
  #resumeNumber;
  #lastTick;
  #zeroMs;
  #roundTripMs;
  #send;
  #sequence = 0;
  #confirmedTick;
  #usedTick;
  #previousFrameMs;
  #drawing = { frames: 0, ms: 0, longestMs: 0 };
  /** @type {number | null} */
  #serverClockOffsetMs = null;

  /**
   * @param {Start} start
   * @param {{aheadMs: number, roundTripMs: number, lastTick: number}} timing
   * @param {(message: unknown[]) => void} send
   */
  constructor(start, { aheadMs, roundTripMs, lastTick }, send) {
    this.startMs = start.start_ms - aheadMs;
    this.settled = { tick: start.tick, motion: start.motion };
    this.live = { tick: start.tick, scene: start.scene };
    this.#resumeNumber = start.resume_number;
    this.#lastTick = lastTick;
    this.#zeroMs = this.startMs - start.tick * TICK_MS;
    this.#roundTripMs = roundTripMs;
    this.#send = send;
    this.#confirmedTick = this.#usedTick = start.tick;
    this.#previousFrameMs = this.startMs;
  }

  /**
   * The game's time in ticks. Tick n lasts from n - 1 to n.
   * @param {number} nowMs
   */
  timeAt(nowMs) {
    return (nowMs - this.#zeroMs) / TICK_MS;
  }

  /**
   * @param {string} control
   * @param {number} value
   * @param {number} timeStamp The event's own time, which a busy page does not delay.
   */
  press(control, value, timeStamp) {
    const ownTick = Math.floor(this.timeAt(timeStamp)) + 1;
    const tick = Math.max(ownTick, this.#confirmedTick + 1, this.edges.at(-1)?.[0] ?? 0);
    if (tick > this.#lastTick) return;
    const ms = Math.round((timeStamp - this.#zeroMs) * 10) / 10;
    /** @type {Edge} */
    const edge = [tick, control, value, ms, tick !== ownTick];
    this.edges.push(edge);
    this.#usedTick = Math.max(this.#usedTick, tick);
    this.#send([this.#resumeNumber, ++this.#sequence, this.#confirmedTick, [edge]]);
  }

  /**
   * Note an animation frame, and confirm ticks when it is time to.
   * @param {number} nowMs
   */
  drew(nowMs) {
    // Key events from before the previous frame have all been delivered; later ones may not have.
    const endedTick = Math.min(this.#lastTick, Math.floor(this.timeAt(this.#previousFrameMs)));
    const frameMs = Math.max(0, nowMs - this.#previousFrameMs);
    this.#previousFrameMs = nowMs;
    this.#drawing.frames += 1;
    this.#drawing.ms += frameMs;
    this.#drawing.longestMs = Math.max(this.#drawing.longestMs, frameMs);
    const drawnTick = Math.min(this.#lastTick, Math.floor(this.timeAt(nowMs)) + 1);
    this.#usedTick = Math.max(this.#usedTick, drawnTick);
    const newTicks = endedTick - this.#confirmedTick;
    if (newTicks >= CONFIRM_EVERY_TICKS || (newTicks > 0 && endedTick === this.#lastTick)) {
      this.#confirmedTick = endedTick;
      this.#send([this.#resumeNumber, ++this.#sequence, endedTick, [], this.#takeReport()]);
    }
  }

  /** @param {Frame} frame */
  hear([tick, scene, , progress]) {
    this.live = { tick, scene };
    if (!progress) return;
    const [settledTick, savedTick, motion, serverMs] = progress;
    this.settled = { tick: settledTick, motion };
    this.edges = this.edges.filter((edge) => edge[0] > savedTick);
    this.#serverClockOffsetMs = serverMs - performance.now();
  }

  /**
   * Why play cannot go on, if the settled tick has fallen too far behind.
   * @param {number} nowMs
   */
  stallCause(nowMs) {
    const behindMs = (this.timeAt(nowMs) - this.settled.tick) * TICK_MS;
    if (behindMs <= STALL_MS + this.#roundTripMs) return null;
    // If we ourselves are that late in confirming, the network is not to blame.
    const unconfirmedMs = (this.timeAt(nowMs) - this.#confirmedTick) * TICK_MS;
    return unconfirmedMs > FROZEN_MS ? "frozen" : "network";
  }

  /**
   * What to hand in if play stops now. It covers every tick drawn, so no death can be undone.
   * @param {string} cause
   * @returns {Leftover}
   */
  leftover(cause) {
    return { resume_number: this.#resumeNumber, tick: this.#usedTick, edges: this.edges, cause };
  }

  #takeReport() {
    const { frames, ms, longestMs } = this.#drawing;
    const offsetMs = this.#serverClockOffsetMs;
    this.#drawing = { frames: 0, ms: 0, longestMs: 0 };
    this.#serverClockOffsetMs = null;
    // The server's own time comes back to it one round trip slow.
    const echoMs = offsetMs === null ? null : Math.round(performance.now() + offsetMs);
    return [frames, Math.round(ms * 10) / 10, Math.round(longestMs * 10) / 10, echoMs];
  }
}
