// What the server sends for one side of a replay: see app/replay/reel.py.

type Span = [fromTick: number, untilTick: number, value: number];

interface Lane {
  name: string;
  label: string;
  key: string | null;
  least: number;
  most: number;
  spans: Span[];
}

interface Workings {
  rules: { name: string; text: string; compiled: boolean }[];
  firings: [selectedTick: number, firedTick: number, rule: number][];
  controls: { name: string; least: number; most: number; changes: [tick: number, to: number][] }[];
}

interface Reel {
  kind: string;
  name: string;
  detail: string;
  title: string;
  stage: Stage;
  scenes: Scene[];
  lanes: Lane[];
  events: [tick: number, name: string, value: number | null][];
  event_meanings: Record<string, string>;
  measures: Measures;
  highlights: Record<string, string>;
  workings: Workings | null;
  verified: boolean;
}
