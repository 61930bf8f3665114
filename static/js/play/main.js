// The game page: open the game, play until something stops it, hand in, and go round again.

import { Connection } from "../connection.js";
import { Keyboard } from "../keyboard.js";
import { showStanding } from "../journey.js";
import { find, pageData, sleep } from "../page.js";
import { Speaker } from "../stage/speaker.js";
import { Stick } from "../stick.js";
import { Keepsake } from "./keepsake.js";
import { nextEpisode } from "./onward.js";
import * as overlay from "./overlay.js";
import { playRound } from "./round.js";
import { Stretch } from "./stretch.js";
import { View } from "./view.js";

const RETRY_MS = 1000;

/** @type {{token: string, game_id: string, controls: Record<string, string>, axes: Axis[], episodic: boolean, stage: Stage, standing_url: string}} */
const { token, game_id, controls, axes, episodic, stage, standing_url } = pageData();
const keyboard = new Keyboard(controls);
const stick = new Stick(axes);
const speaker = new Speaker();
const view = new View(stage, speaker, await loadPredictor());

async function loadPredictor() {
  if (!stage.predictor) return null;
  const module = await import(`../predictors/${stage.predictor.name}.js`);
  return /** @type {Predictor} */ (new module.default(stage.predictor.constants));
}

/**
 * Hand in what we hold and learn how the game stands, however long that takes.
 * @param {Connection} connection
 * @param {Keepsake} keepsake
 */
async function openGame(connection, keepsake) {
  const { socket } = connection;
  // The server will never take a leftover that it has called faulty.
  const dropLeftover = () => keepsake.keep(null);
  for (;;) {
    if (!socket.connected) overlay.showWait(keepsake.leftover ? "offline" : "connecting");
    await connection.ready();
    socket.on("fault", dropLeftover);
    const answer = await connection.ask("open", keepsake.leftover);
    socket.off("fault", dropLeftover);
    if (answer && answer.status !== "not_saved") keepsake.keep(null);
    if (answer?.status === "ready" || answer?.status === "finished") return answer;
    if (answer?.status === "over") location.reload();
    overlay.showWait(answer?.status ?? "offline");
    await sleep(RETRY_MS);
  }
}

/**
 * Resolves with why play stopped, or null if it could not start.
 * @param {Connection} connection
 * @param {Keepsake} keepsake
 */
async function play(connection, keepsake) {
  const { socket } = connection;
  overlay.showWait("connecting");
  const clocks = await connection.timing(3);
  const start = clocks && (await connection.ask("resume"));
  if (!clocks || start?.status !== "playing") return null;
  const timing = { ...clocks, lastTick: stage.last_tick };
  const stretch = new Stretch(start, timing, (message) => socket.emit("keys", message));
  view.showStill(start.scene, start.tick);
  const cause = await playRound(stretch, { socket, keyboard, stick, speaker, keepsake, view });
  overlay.showWait({ storage: "not_saved", network: "offline" }[cause] ?? "saving");
  return cause;
}

/**
 * @param {string} id
 * @param {boolean} askedFor Whether the player has asked to start already.
 */
async function playGame(id, askedFor) {
  const connection = new Connection({ token, game_id: id });
  const keepsake = new Keepsake(id);
  let cause = keepsake.leftover?.cause ?? null;
  for (;;) {
    const game = await openGame(connection, keepsake);
    if (game.scene) view.showStill(game.scene, game.tick);
    if (game.status === "finished") {
      overlay.showScore(game.measures);
      connection.socket.disconnect();
      showStanding(standing_url);
      return;
    }
    if (!askedFor || game.tick > 0) {
      await overlay.offerStart(game.tick > 0, cause, game.pauses_left);
    }
    askedFor = false;
    speaker.wake();
    cause = await play(connection, keepsake);
  }
}

async function run() {
  await playGame(game_id, false);
  for (let id; episodic && (id = await nextEpisode()); ) await playGame(id, true);
}

stick.onButton = overlay.goOn;
addEventListener("keydown", (event) => {
  if (episodic && event.code === "Space" && !event.repeat) overlay.goOn();
});

const soundButton = find("#sound", HTMLButtonElement);
soundButton.onclick = () => {
  speaker.muted = !speaker.muted;
  soundButton.textContent = speaker.muted ? "Sound off" : "Sound on";
};

run().catch((error) => overlay.showDeadEnd(error.message));
