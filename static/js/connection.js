// The socket to the server. It reconnects by itself.

import { io } from "../vendor/socket.io.esm.min.js";
import { median } from "./page.js";

const ANSWER_WITHIN_MS = 12000;

export class Connection {
  /** @param {{token: string, game_id?: string}} auth */
  constructor(auth) {
    this.socket = io({
      auth,
      transports: ["websocket"],
      reconnectionDelay: 300,
      reconnectionDelayMax: 2000,
    });
  }

  /**
   * Resolves once connected. Rejects, with the reason, if the server will not have us.
   * @returns {Promise<void>}
   */
  ready() {
    const { socket } = this;
    return new Promise((resolve, reject) => {
      if (socket.connected) return resolve();
      /** @param {Error} [error] */
      const decide = (error) => {
        if (error && socket.active) return;
        socket.off("connect", decide);
        socket.off("connect_error", decide);
        if (error) reject(error);
        else resolve();
      };
      socket.on("connect", decide);
      socket.on("connect_error", decide);
    });
  }

  /**
   * The server's answer, or null if none came.
   * @param {string} event
   * @param {unknown[]} values
   */
  async ask(event, ...values) {
    const { socket } = this;
    // The client would keep the message, and send it when it is out of date.
    if (!socket.connected) return null;
    try {
      return (await socket.timeout(ANSWER_WITHIN_MS).emitWithAck(event, ...values)) ?? {};
    } catch {
      // A connection can die without closing. Hanging up starts a new one.
      if (socket.connected) socket.io.engine.close();
      return null;
    }
  }

  /**
   * The median round trip, or null if the connection fails.
   * @param {number} samples
   */
  async roundTripMs(samples) {
    const times = [];
    while (times.length < samples) {
      const sent = performance.now();
      if (!(await this.ask("echo"))) return null;
      times.push(performance.now() - sent);
    }
    return median(times);
  }
}
