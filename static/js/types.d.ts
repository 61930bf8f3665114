// The shapes of what the server sends: see simulation/games/scene.py and docs/live-play.md.

type Point = [x: number, y: number];
type Sprite = [shape: string, x: number, y: number, deg: number, vx: number, vy: number, age: number];
type Camera = [x: number, y: number, vx: number, vy: number];
type Scene = [sprites: Sprite[], values: number[], camera: Camera | null];

interface Shape {
  colour: string;
  lines: Point[][];
  width_px: number;
  fill: string | null;
  growth_per_tick: number;
  fade_ticks: number | null;
  texts: { words: string; x: number; y: number; size_px: number }[];
}

interface Bar {
  left: number;
  top: number;
  width_px: number;
  height_px: number;
  full_at: number;
  upright: boolean;
  alert: [from: number, to: number] | null;
}

interface Readout {
  label: string;
  x: number;
  y: number;
  bar: Bar | null;
  printed: boolean;
}

interface Sound {
  wave: OscillatorType | "noise";
  from_hz: number;
  to_hz: number;
  duration_ms: number;
  volume: number;
}

interface Stage {
  width_px: number;
  height_px: number;
  last_tick: number;
  shapes: Record<string, Shape>;
  scenery: string[];
  readouts: Readout[];
  sounds: Record<string, Sound>;
  predictor: { name: string; constants: any } | null;
  avatar: string;
}

type Axis = [
  name: string,
  label: string,
  least: number,
  most: number,
  step: number,
  gamepadAxis: number,
  gamepadSign: number,
];

type Edge = [tick: number, control: string, value: number, ms: number, moved: boolean];
type Progress = [settledTick: number, savedTick: number, motion: any, serverMs: number];
type Frame = [tick: number, scene: Scene, events: string[], progress?: Progress];
type Measures = Record<string, number | null>;

interface Leftover {
  resume_number: number;
  tick: number;
  edges: Edge[];
  cause: string;
}

interface Start {
  resume_number: number;
  tick: number;
  scene: Scene;
  motion: any;
  start_ms: number;
}

interface Predictor {
  /** Events that the predictor announces itself, sooner than the server can. */
  ownEvents: string[];
  /** The live sprites, with the player's own brought forward to a fractional tick. */
  predict(
    settled: { tick: number; motion: any },
    edges: Edge[],
    live: Sprite[],
    time: number,
  ): { sprites: Sprite[]; events: [tick: number, name: string][] };
}

interface Navigator {
  keyboard?: { getLayoutMap(): Promise<Map<string, string>> };
}
