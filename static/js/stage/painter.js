// Draws scenes on a canvas, at the screen's own resolution. It knows no game.

const FONT = "ui-monospace, SFMono-Regular, Menlo, Consolas, 'DejaVu Sans Mono', monospace";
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
    context.globalAlpha = opacity;
    for (const text of shape.texts) {
      this.#write(text.words, x + text.x, y + text.y, `${text.size_px}px`, shape.colour);
    }
    context.globalAlpha = 1;
  }

  /**
   * @param {Readout} readout
   * @param {number} value
   */
  #drawReadout({ label, x, y, bar, printed }, value) {
    const context = this.#context;
    const alert = bar?.alert && bar.alert[0] <= value && value <= bar.alert[1];
    if (printed) {
      this.#write(label.toUpperCase(), x, y, "13px", "#8fa398");
      this.#write(String(value), x, y + 33, "bold 30px", alert ? "#ffe14d" : "#f2f7f4");
    }
    if (!bar) return;
    const { left, top, width_px: width, height_px: height } = bar;
    const share = Math.max(0, Math.min(1, value / bar.full_at));
    context.fillStyle = "#1c2a22";
    context.fillRect(left, top, width, height);
    context.fillStyle = alert ? "#ffe14d" : "#35e06f";
    if (bar.upright) context.fillRect(left, top + height * (1 - share), width, height * share);
    else context.fillRect(left, top, width * share, height);
  }

  /**
   * @param {string} words
   * @param {number} x
   * @param {number} y
   * @param {string} style
   * @param {string} colour
   */
  #write(words, x, y, style, colour) {
    const context = this.#context;
    context.textAlign = "center";
    context.fillStyle = colour;
    context.font = `${style} ${FONT}`;
    context.fillText(words, x, y);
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
