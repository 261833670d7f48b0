// What the page's modules hand to each other.

import type { Board } from "./charts/chart_board.js";
import type { EventFigure, EventTitle, Figure, Gap, Moment, Stage, Tone } from "./report_types.js";

/** What an element can hold. Lists are flattened, and what is absent is left out. */
export type Content = Node | string | number | false | null | undefined | Content[];
export type Attributes = Record<string, unknown>;
export type Fact = [term: string, value: Content];

export type BarRow = [label: Content, shareOfLongest: number, figure: string];

export interface Column<Row> {
  title: string;
  cell: (row: Row) => Content;
  /** It is not a figure, and so is set on the left. */
  text?: boolean;
  /** Phones leave it out. */
  minor?: boolean;
}

export interface View {
  /** In the trail at the top; `title` is for the window. */
  name: string;
  title: string;
  content: Content[];
  board?: Board | null;
}

/** A part of the time axis: in seconds, or in event numbers for a log without a clock. */
export interface Span {
  from: number;
  to: number;
}

/** A row of a run's timeline, with where it begins and ends on the axis. */
export interface RunEvent extends EventTitle, Partial<Record<EventFigure, Figure>> {
  number: number;
  file: string;
  line: number;
  x: number;
  endX: number;
  /** Where the events begin that were left out just before it, and that its sums count too. */
  standsForFrom?: number;
  /** The costliest first. None includes another. */
  phases: { name: string; ms: number }[];
  why?: { id: string; title: string };
}

/** What the reader chose: an event, or a line that the report cites and no chart has a dot for. */
export interface Choice {
  x: number;
  event?: RunEvent;
  citation?: Moment & { text: string };
}

export type RateName = "allocation" | "promotion";

/** The figures of a span, and the span that they are exact for. */
export type RangeFigures = (shown: Span) => { span: Span; facts: Fact[] };

export interface ToolbarPlan {
  overviewValues?: Figure[];
  /** What a thinned page leaves out. */
  note: string | null;
  figures?: RangeFigures;
}

export interface Point {
  x: number;
  y: number;
  /** The lower edge of a band. */
  low?: number;
  /** The lowest of the points that this one stands for. */
  least?: number;
  /** The top of the stack that it is part of. */
  total?: number;
  /** No line leads to it. */
  resumes?: boolean;
  event?: RunEvent;
  facts?: Fact[];
}

export type Shape =
  "line" | "trace" | "bold" | "dashed" | "dotted" | "area" | "wash" | "band" | "cone" | "dots";

export interface Layer {
  label: string;
  color: string;
  shape: Shape;
  points: Point[];
  /** Finer points, to draw while there is room and none has been left out. */
  detail?: Point[];
  /** Makes its points anew for the span that is shown. */
  resample?: (span: Span) => Point[];
  /** Its own missing stretches, in place of those of the axis. */
  gaps?: Gap[];
  hidden?: boolean;
  /** It cannot be pointed at. */
  inert?: boolean;
  /** The legend leaves it out. */
  unlisted?: boolean;
}

export interface Target {
  point: Point;
  layer: Layer;
}

export interface Scale {
  min: number;
  max: number;
  ticks: number[];
}

export interface Unit {
  scale: (least: number, most: number) => Scale;
  format: (value: number) => string;
  tick: (value: number) => string;
}

export interface NumberedStage extends Stage {
  tone: Tone;
  area: string;
  number: number;
  x: number | undefined;
  show: (() => void) | null;
}

export interface ChartPlan {
  id: string;
  title: string;
  caption?: string;
  height: number;
  unit: Unit;
  layers: Layer[];
  limit?: { label: string; bytes: number } | null;
  full?: (Point & { label: string }) | null;
  stages?: NumberedStage[];
  /** If it is given, the legend has a switch for it. */
  logarithmic?: boolean;
}
