// Flies the ship and its missiles from the last settled tick to now, so that a key shows at once.
// This repeats a little of simulation/games/flight.py, and a test holds the two together.
// It decides nothing: deaths, hits and points all come from the server.

/**
 * @typedef {[x: number, y: number, vx: number, vy: number, deg: number]} Pose
 * @typedef {{x: number, y: number, vx: number, vy: number, deg: number}} Body
 * @typedef {object} Constants
 * @property {number} thrust
 * @property {number} turn_deg
 * @property {number} respawn_ticks
 * @property {Point | null} faces The point that the ship turns to by itself.
 * @property {{target: Point, reach_px: number, missile_speed: number} | null} gun
 */

const RADIANS_PER_DEG = Math.PI / 180;
const OWN_SHAPES = ["ship", "flame", "missile"];

/** @implements {Predictor} */
export default class FlightPredictor {
  ownEvents = ["shot"];
  #rules;

  /** @param {Constants} constants */
  constructor(constants) {
    this.#rules = constants;
  }

  /** @type {Predictor["predict"]} */
  predict(settled, edges, live, time) {
    const flight = new Flight(this.#rules, settled.motion);
    // The live copy learns of a death before the settled copy does.
    const wreck = live.find(([shape]) => shape === "wreck");
    if (wreck) flight.respawnTick = Math.round(time - wreck[6]) + this.#rules.respawn_ticks;
    const present = Math.max(settled.tick, Math.floor(time) + 1);
    for (let tick = settled.tick + 1; tick <= present; tick++) {
      flight.step(
        tick,
        edges.filter((edge) => edge[0] === tick),
      );
    }
    const alive = flight.aliveAt(present);
    const others = live.filter(
      ([shape]) => !OWN_SHAPES.includes(shape) && !(alive && shape === "wreck"),
    );
    return {
      sprites: [...others, ...flight.sprites(alive, present - time)],
      events: flight.shotTicks.map((tick) => [tick, "shot"]),
    };
  }
}

class Flight {
  /** @type {number[]} */
  shotTicks = [];
  #turnedDeg = 0;

  /**
   * @param {Constants} rules
   * @param {[Pose, boolean[], number, Pose, [number, number, number][]]} motion
   */
  constructor(rules, [pose, [left, thrust, right, fire], respawnTick, start, missiles]) {
    this.rules = rules;
    this.ship = bodyOf(pose);
    /** @type {Record<string, boolean>} */
    this.held = { left, thrust, right, fire };
    this.respawnTick = respawnTick;
    this.start = start;
    this.missiles = missiles.map(([x, y, deg]) => this.#missile(x, y, deg));
  }

  /**
   * Whether the ship is alive at the end of a tick.
   * @param {number} tick
   */
  aliveAt(tick) {
    return tick >= this.respawnTick || tick < this.respawnTick - this.rules.respawn_ticks;
  }

  /**
   * @param {number} tick
   * @param {Edge[]} edges
   */
  step(tick, edges) {
    const { gun } = this.rules;
    for (const [, control, value] of edges) {
      if (gun && control === "fire" && value && !this.held.fire && this.aliveAt(tick - 1)) {
        this.missiles.push(this.#missile(this.ship.x, this.ship.y, this.ship.deg));
        this.shotTicks.push(tick);
      }
      this.held[control] = Boolean(value);
    }
    if (tick === this.respawnTick) this.ship = bodyOf(this.start);
    if (this.aliveAt(tick)) this.#fly();
    if (!gun) return;
    this.missiles.forEach(move);
    const [targetX, targetY] = gun.target;
    this.missiles = this.missiles.filter(
      ({ x, y }) => Math.hypot(x - targetX, y - targetY) > gun.reach_px,
    );
  }

  /**
   * @param {boolean} alive
   * @param {number} ticksAgo How much of the last step has yet to pass.
   */
  sprites(alive, ticksAgo) {
    /** @type {(shape: string, body: Body) => Sprite} */
    const sprite = (shape, { x, y, vx, vy, deg }) => [
      shape,
      x - vx * ticksAgo,
      y - vy * ticksAgo,
      deg,
      vx,
      vy,
      0,
    ];
    const sprites = this.missiles.map((missile) => sprite("missile", missile));
    const ship = { ...this.ship, deg: this.ship.deg - this.#turnedDeg * ticksAgo };
    if (alive) sprites.push(sprite("ship", ship));
    if (alive && this.held.thrust) sprites.push(sprite("flame", ship));
    return sprites;
  }

  #fly() {
    const { ship, held, rules } = this;
    const fromDeg = ship.deg;
    if (rules.faces) {
      const radians = Math.atan2(rules.faces[1] - ship.y, rules.faces[0] - ship.x);
      const deg = (radians * 180) / Math.PI;
      ship.deg = Math.ceil(deg < 0 ? deg + 360 : deg) % 360;
    } else {
      ship.deg = (ship.deg + (Number(held.right) - Number(held.left)) * rules.turn_deg + 360) % 360;
    }
    this.#turnedDeg = ((ship.deg - fromDeg + 540) % 360) - 180;
    if (held.thrust) {
      ship.vx += rules.thrust * Math.cos(ship.deg * RADIANS_PER_DEG);
      ship.vy += rules.thrust * Math.sin(ship.deg * RADIANS_PER_DEG);
    }
    move(ship);
  }

  /**
   * @param {number} x
   * @param {number} y
   * @param {number} deg
   */
  #missile(x, y, deg) {
    const speed = this.rules.gun?.missile_speed ?? 0;
    const radians = deg * RADIANS_PER_DEG;
    return bodyOf([x, y, speed * Math.cos(radians), speed * Math.sin(radians), deg]);
  }
}

/** @param {Pose} pose */
function bodyOf([x, y, vx, vy, deg]) {
  return { x, y, vx, vy, deg };
}

/** @param {Body} body */
function move(body) {
  body.x += body.vx;
  body.y += body.vy;
}
