// The parts of the report's JSON that the page reads. docs/reports.md says what they mean.

/** Null where the log does not tell. */
export type Figure = number | null;
export type Tone = "good" | "neutral" | "info" | "warning" | "critical";
export type Verdict = "stable" | "unknown" | "rising" | "leaking" | "exhausted";

export interface Moment {
  time_s: Figure;
  date: string | null;
  file: string | null;
  line: Figure;
}

export interface Stage extends Moment {
  stage: string;
  text: string;
}

export interface Area {
  verdict: Verdict;
  area: "heap" | "metaspace";
  summary: string;
  advice: string | null;
  pattern: string | null;
  live_bytes: Figure;
  limit_bytes: Figure;
  limit_source: string | null;
  growth_bytes_per_s: Figure;
  hidden_growth_bytes_per_s: Figure;
  safe_s: Figure;
  began: Moment | null;
  exhausted_at: Moment | null;
  remaining_s: Figure;
  remaining_low_s: Figure;
  remaining_high_s: Figure;
  full_date: string | null;
  stages: Stage[];
}

export interface ChartedArea extends Area {
  floor: { time_s: Figure; bytes: number }[];
  forecast: { time_s: number; bytes: number; low_bytes: number; high_bytes: number }[];
}

export interface Finding extends Moment {
  id: string;
  severity: Tone;
  title: string;
  evidence: string;
  advice: string | null;
}

export interface Durations {
  count: number;
  total_ms: number;
  p50_ms: Figure;
  p90_ms: Figure;
  p99_ms: Figure;
  p999_ms: Figure;
  max_ms: Figure;
}

export interface NamedDurations {
  name: string | null;
  count: number;
  total_ms: number;
  max_ms: Figure;
}

export interface PauseKind {
  kind: string;
  cause: string | null;
}

export interface LongPause extends Moment, PauseKind {
  duration_ms: number;
  heap_before_bytes: Figure;
  heap_after_bytes: Figure;
}

export interface Pauses extends Durations {
  full_count: number;
  throughput_percent: Figure;
  by_cause: (Durations & PauseKind)[];
  worst: LongPause[];
  worst_windows: { length_s: number; throughput_percent: number }[];
  max_ms_series: Figure[];
  histogram: { up_to_ms: number; count: number }[];
  phases: NamedDurations[];
}

export interface Rate {
  bytes: Figure;
  bytes_per_s: Figure;
  estimated: boolean;
  unmeasured_count?: number;
  bytes_per_s_series: Figure[];
}

export interface ClassGrowth {
  name: string;
  growing: boolean;
  growth_bytes: Figure;
  growth_bytes_per_s: Figure;
  first_bytes: Figure;
  last_bytes: Figure;
  last_instances: Figure;
  series_bytes?: Figure[];
}

export interface Classes {
  histogram_count: number;
  summary: string;
  advice: string | null;
  suspects: ClassGrowth[];
  types: ClassGrowth[];
  histograms: (Moment & { bytes: number })[];
  /** Only saved histograms have these. */
  order?: "numbers" | "times" | "given" | "unknown";
  order_text?: string;
  cautions?: string[];
}

export interface Gap {
  from_s: number;
  to_s: number;
}

export interface EventTitle {
  type: "pause" | "cycle" | "phase" | "stall" | "safepoint" | "sample";
  kind: string | null;
  name: string | null;
  cause: string | null;
  failure: string | null;
  collects: boolean;
}

export type EventFigure =
  | "time_s"
  | "duration_ms"
  | "gc_id"
  | "heap_before_bytes"
  | "heap_after_bytes"
  | "heap_committed_bytes"
  | "young_after_bytes"
  | "old_after_bytes"
  | "humongous_before_bytes"
  | "humongous_after_bytes"
  | "metaspace_bytes"
  | "date_shift_ms"
  | "user_ms"
  | "sys_ms"
  | "real_ms"
  | "workers"
  | "lost_ms"
  | "pause_count"
  | "paused_ms"
  | "allocated_bytes"
  | "allocation_s"
  | "promoted_bytes"
  | "promotion_s";

export interface Timeline {
  event_count: number;
  thinned: boolean;
  gaps: Gap[];
  files: string[];
  titles: EventTitle[];
  phase_names: string[];
  causes: { id: string; title: string }[];
  events: Partial<Record<EventFigure, Figure[] | null>> &
    Partial<Record<"number" | "title" | "file" | "line", number[]>> & {
      phases?: (number[] | null)[] | null;
      why?: Figure[] | null;
    };
}

export interface Health {
  tone: Tone;
  status: string;
  headline: string;
}

export interface StopCause extends Moment {
  id: string;
  title: string;
  lost_ms: number;
  evidence: string | null;
  advice: string | null;
}

export interface Run {
  why: { summary: string | null; caveat: string | null; causes: StopCause[] };
  health: Health;
  service: string | null;
  source: string | null;
  id: number;
  key: string;
  name: string;
  collector: string | null;
  collector_title: string;
  jvm: {
    jdk: Figure;
    version: string | null;
    host: string | null;
    pid: Figure;
    cpus: Figure;
    memory_bytes: Figure;
    heap_initial_bytes: Figure;
    heap_max_bytes: Figure;
    region_bytes: Figure;
    format: string;
    starts_at_launch: boolean;
    exited: boolean;
  };
  start_s: Figure;
  end_s: Figure;
  start_date: string | null;
  end_date: string | null;
  covered_s: Figure;
  gap_count: number;
  series_step_s: Figure;
  oom: Area & { heap: ChartedArea; metaspace: ChartedArea };
  classes: Classes;
  pauses: Pauses;
  concurrent_phases: NamedDurations[] | null;
  safepoints: { operations: NamedDurations[] } | null;
  stalls: { max_ms: Figure } | null;
  heap: {
    max_bytes: Figure;
    peak_bytes: Figure;
    after_bytes: Figure;
    after_bytes_series: Figure[];
  };
  allocation: Rate;
  promotion: Rate & {
    percent_of_allocation: Figure;
    ages: { age: number; mean_bytes: number }[] | null;
  };
  humongous: {
    retained_bytes: Figure;
    peak_bytes: Figure;
    growing: boolean;
    growth_bytes_per_s: Figure;
    percent_of_allocation: Figure;
    sizes: { min_bytes: number; max_bytes: number } | null;
    pauses: { count: number } | null;
  };
  timeline: Timeline;
  findings: Finding[];
  severity: Tone;
  urgency: number;
}

export interface Change {
  figure: string;
  label: string;
  a: Figure;
  b: Figure;
  change_text: string | null;
  judgement: "better" | "worse" | null;
}

export interface Report {
  health: Health;
  version?: string;
  input?: { files: number; lines: number; unrecognized_lines: number };
  runs: Run[];
  saved_histograms?: Classes | null;
  /** Only `gclog compare` has these three. */
  changes?: Change[];
  new_findings?: Finding[];
  gone_findings?: Finding[];
}
