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
      if (!socket.active) return reject(new Error("Please reload this page."));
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
   * The median round trip, and how far the server's clock is ahead. Null if the connection fails.
   * @param {number} samples
   */
  async timing(samples) {
    const echoes = [];
    while (echoes.length < samples) {
      const sentMs = performance.now();
      const serverMs = await this.ask("echo");
      if (serverMs === null) return null;
      const tripMs = performance.now() - sentMs;
      echoes.push({ tripMs, aheadMs: serverMs - sentMs - tripMs / 2 });
    }
    // The quickest echo had the least room to be held up in one direction.
    const [quickest] = echoes.sort((one, other) => one.tripMs - other.tripMs);
    return { roundTripMs: median(echoes.map((echo) => echo.tripMs)), aheadMs: quickest.aheadMs };
  }
}
