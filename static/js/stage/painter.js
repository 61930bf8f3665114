// Draws scenes on a canvas, at the screen's own resolution. It knows no game.

const FONT = "ui-monospace, SFMono-Regular, Menlo, Consolas, 'DejaVu Sans Mono', monospace";
const BAR_WIDTH_PX = 110;
const GLOW_WIDTH_PX = 5;

/**
 * Where sprites are some ticks later, or earlier, if they keep their velocity.
 * @param {Sprite[]} sprites
 * @param {number} ticks
 * @returns {Sprite[]}
 */
export function drift(sprites, ticks) {
  return sprites.map(([shape, x, y, deg, vx, vy, age]) => [
    shape,
    x + vx * ticks,
    y + vy * ticks,
    deg,
    vx,
    vy,
    Math.max(0, age + ticks),
  ]);
}

export class Painter {
  #context;
  #stage;
  #paths;
  /** @type {Scene} */
  #scene = [[], [], null];

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {Stage} stage
   */
  constructor(canvas, stage) {
    this.#context = /** @type {CanvasRenderingContext2D} */ (
      canvas.getContext("2d", { alpha: false })
    );
    this.#stage = stage;
    this.#paths = new Map(Object.entries(stage.shapes).map(([name, s]) => [name, pathOf(s)]));
    document.documentElement.style.setProperty("--aspect", `${stage.width_px / stage.height_px}`);
    new ResizeObserver(() => this.draw(this.#scene)).observe(canvas);
  }

  /** @param {Scene} scene */
  draw(scene) {
    this.#scene = scene;
    const [sprites, values, camera] = scene;
    const context = this.#context;
    this.#fitToScreen();
    context.fillStyle = "#000";
    context.fillRect(0, 0, this.#stage.width_px + 1, this.#stage.height_px + 1);
    context.save();
    context.lineCap = context.lineJoin = "round";
    if (camera) context.translate(-camera[0], -camera[1]);
    for (const name of this.#stage.scenery) this.#drawSprite([name, 0, 0, 0, 0, 0, 0]);
    for (const sprite of sprites) this.#drawSprite(sprite);
    context.restore();
    values.forEach((value, index) => this.#drawReadout(this.#stage.readouts[index], value));
  }

  // Checked at every draw, since a window can move to a screen of another density.
  #fitToScreen() {
    const { canvas } = this.#context;
    const width = Math.max(1, Math.round(canvas.clientWidth * devicePixelRatio));
    const scale = width / this.#stage.width_px;
    const height = Math.max(1, Math.round(this.#stage.height_px * scale));
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    this.#context.setTransform(scale, 0, 0, scale, 0, 0);
  }

  /** @param {Sprite} sprite */
  #drawSprite([name, x, y, deg, , , age]) {
    const context = this.#context;
    const shape = this.#stage.shapes[name];
    const path = /** @type {Path2D} */ (this.#paths.get(name));
    const scale = 1 + shape.growth_per_tick * age;
    const opacity = shape.fade_ticks ? Math.max(0, 1 - age / shape.fade_ticks) : 1;
    context.save();
    context.translate(x, y);
    context.rotate((deg * Math.PI) / 180);
    context.scale(scale, scale);
    context.strokeStyle = shape.colour;
    // A wide, faint stroke gives a glow for far less than a blurred shadow costs.
    context.globalAlpha = 0.16 * opacity;
    context.lineWidth = (shape.width_px + GLOW_WIDTH_PX) / scale;
    context.stroke(path);
    context.globalAlpha = opacity;
    if (shape.fill) {
      context.fillStyle = shape.fill;
      context.fill(path);
    }
    context.lineWidth = shape.width_px / scale;
    context.stroke(path);
    context.restore();
  }

  /**
   * @param {Readout} readout
   * @param {number} value
   */
  #drawReadout({ label, x, y, bar_full_at }, value) {
    const context = this.#context;
    const full = bar_full_at !== null && value >= bar_full_at;
    context.textAlign = "center";
    context.fillStyle = "#8fa398";
    context.font = `13px ${FONT}`;
    context.fillText(label.toUpperCase(), x, y);
    context.fillStyle = full ? "#ffe14d" : "#f2f7f4";
    context.font = `bold 30px ${FONT}`;
    context.fillText(String(value), x, y + 33);
    if (bar_full_at === null) return;
    const left = x - BAR_WIDTH_PX / 2;
    context.fillStyle = "#1c2a22";
    context.fillRect(left, y + 43, BAR_WIDTH_PX, 5);
    context.fillStyle = full ? "#ffe14d" : "#35e06f";
    context.fillRect(left, y + 43, BAR_WIDTH_PX * Math.min(1, value / bar_full_at), 5);
  }
}

/** @param {Shape} shape */
function pathOf(shape) {
  const path = new Path2D();
  for (const [first, ...rest] of shape.lines) {
    path.moveTo(...first);
    for (const point of rest) path.lineTo(...point);
  }
  return path;
}
