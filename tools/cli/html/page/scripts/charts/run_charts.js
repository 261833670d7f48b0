// What each chart of a run shows. One that the log has nothing for is left out.

import { capitalized, formatSeconds, formatSize } from "../base/figure_text.js";
import { greatest } from "../base/numbers.js";
import { limitName } from "../base/widgets.js";
import { inAxisOrder, pointsOf } from "./chart_points.js";
import { ratePoints } from "./rate_intervals.js";
import { DURATIONS, RATES, SIZES } from "./vertical_scales.js";

/** @import { ChartPlan, Layer, NumberedStage, Point, RateName, RunEvent } from "../page_types.js" */
/** @import { ChartedArea, EventFigure, Rate, Run } from "../report_types.js" */

const WIDE_SPREAD = 20; // From so many times the median, the longest pause would flatten the rest.

/** The rarer and worse kinds come last, and so are drawn on top. */
const PAUSE_KINDS = [
  "young",
  "relocate",
  "cleanup",
  "initial-mark",
  "remark",
  "other",
  "mixed",
  "degenerated",
  "full",
];

/**
 * A sawtooth while its teeth can be told apart, and otherwise a line over their tips.
 * @param {RunEvent[]} events
 * @returns {Layer}
 */
function usedLayer(events) {
  const before = pointsOf(events, "heap_before_bytes", "x");
  const teeth = inAxisOrder([...before, ...pointsOf(events, "heap_after_bytes")]);
  const tips = before.filter(({ event }) => event.collects);
  return { label: "In use", color: "heap", shape: "wash", points: tips, detail: teeth };
}

/**
 * @param {ChartedArea} area
 * @returns {Layer}
 */
function floorLayer(area) {
  const points = area.floor.flatMap(({ time_s, bytes }) =>
    time_s == null ? [] : { x: time_s, y: bytes },
  );
  return { label: "Floor", color: "floor", shape: "bold", points, inert: true };
}

/**
 * Where the forecast ends. That is below the limit if not all of the area can be used.
 * @param {Run} run
 * @param {ChartedArea} area
 * @returns {ChartPlan["full"]}
 */
function fullPoint(run, { forecast, remaining_s, verdict }) {
  if (forecast.length === 0) return null;
  const x = (run.end_s ?? 0) + (remaining_s ?? 0);
  const before = forecast.findLast((step) => step.time_s <= x) ?? forecast[0];
  const after = forecast.find((step) => step.time_s > x) ?? before;
  const share = (x - before.time_s) / (after.time_s - before.time_s || 1);
  const y = before.bytes + share * (after.bytes - before.bytes);
  const left = formatSeconds(remaining_s) + (verdict === "rising" ? " if it goes on" : "");
  return { x, y, label: `Full in ${left}`, facts: [["Full in", left]] };
}

/**
 * @param {ChartedArea} area
 * @param {ChartPlan["full"]} full
 * @returns {Layer[]}
 */
function forecastLayers({ forecast }, full) {
  if (!full) return [];
  const common = { label: "Forecast", color: "forecast", gaps: [] };
  const cone = forecast.map((step) => ({
    x: step.time_s,
    y: step.high_bytes,
    low: step.low_bytes,
  }));
  /** @type {Point[]} */
  const likely = forecast
    .filter((step) => step.time_s < full.x)
    .map((step) => ({
      x: step.time_s,
      y: step.bytes,
      facts: [
        ["Likely", formatSize(step.bytes)],
        ["Range", `${formatSize(step.low_bytes)} to ${formatSize(step.high_bytes)}`],
      ],
    }));
  return [
    { ...common, shape: "cone", points: cone, inert: true, unlisted: true },
    { ...common, shape: "dashed", points: [...likely, full] },
  ];
}

/**
 * The parts of a chart that tell of an area's way to its limit.
 * @param {Run} run
 * @param {ChartedArea} area
 * @param {NumberedStage[]} stages
 */
function areaParts(run, area, stages) {
  const label = limitName(area);
  return {
    unit: SIZES,
    limit: area.limit_bytes ? { label, bytes: area.limit_bytes } : null,
    stages: stages.filter((stage) => stage.area === area.area),
    full: fullPoint(run, area),
  };
}

/**
 * @param {Run} run
 * @param {RunEvent[]} events
 * @param {NumberedStage[]} stages
 * @returns {ChartPlan}
 */
function heapChart(run, events, stages) {
  const area = run.oom.heap;
  const parts = areaParts(run, area, stages);
  const collections = events.filter((event) => event.collects);
  const committed = pointsOf(events, "heap_committed_bytes");
  const resized = committed.some(({ y }) => y < 0.9 * (area.limit_bytes ?? 0));
  return {
    ...parts,
    id: "heap",
    title: "Heap",
    caption: "The floor is what collections could not free",
    height: 320,
    layers: [
      usedLayer(events),
      {
        label: "Committed",
        color: "muted",
        shape: "dotted",
        points: resized ? committed : [],
        inert: true,
      },
      {
        label: "After GC",
        color: "heap",
        shape: "trace",
        points: pointsOf(collections, "heap_after_bytes"),
      },
      ...forecastLayers(area, parts.full),
      floorLayer(area),
    ],
  };
}

/**
 * @param {string} label
 * @param {string} color
 * @param {RunEvent[]} events
 * @returns {Layer}
 */
function durationLayer(label, color, events) {
  return { label, color, shape: "dots", points: pointsOf(events, "duration_ms", "x") };
}

/**
 * @param {Run} run
 * @param {RunEvent[]} events
 * @returns {ChartPlan}
 */
function pausesChart(run, events) {
  /** @param {RunEvent["type"]} type */
  const ofType = (type) => events.filter((event) => event.type === type);
  const kinds = PAUSE_KINDS.map((kind) =>
    durationLayer(
      capitalized(kind),
      kind,
      events.filter((event) => event.kind === kind),
    ),
  );
  const safepointsMatter = run.findings.some(({ id }) => id.endsWith("-safepoint"));
  const longest = greatest([run.pauses.max_ms, run.stalls?.max_ms]);
  return {
    id: "pauses",
    title: "Pauses",
    caption: run.timeline.thinned
      ? "The longest of each stretch, and all of the last ones"
      : "A dot for each time the application stood still",
    height: 240,
    unit: DURATIONS,
    logarithmic: longest > WIDE_SPREAD * (run.pauses.p50_ms ?? 0),
    layers: [
      {
        ...durationLayer("Safepoint", "muted", ofType("safepoint")),
        hidden: run.pauses.count > 0 && !safepointsMatter,
      },
      ...kinds,
      durationLayer("Stall", "stall", ofType("stall")),
    ],
  };
}

/** @param {Rate} rate */
function estimateNote({ estimated, unmeasured_count }) {
  if (estimated) return " (an estimate)";
  return unmeasured_count ? " (estimated for mixed and full collections)" : "";
}

/**
 * @param {Run} run
 * @param {RunEvent[]} events
 * @param {RateName} id
 * @param {string} caption
 * @returns {ChartPlan}
 */
function rateChart(run, events, id, caption) {
  /** @type {Layer} */
  const layer = {
    label: capitalized(id),
    color: id,
    shape: "area",
    ...ratePoints(events, id),
  };
  return {
    id,
    title: layer.label,
    caption: caption + estimateNote(run[id]),
    height: 130,
    unit: RATES,
    layers: [layer],
  };
}

/**
 * Each pool lies on those before it. An event that is silent on a pool leaves it as it was.
 * @param {RunEvent[]} events
 * @param {{label: string, color: string, key: EventFigure}[]} pools
 */
function stackedLayers(events, pools) {
  const latest = pools.map(() => 0);
  /** @type {Layer[]} */
  const layers = pools.map(({ label, color }) => ({ label, color, shape: "band", points: [] }));
  const having = events.filter((event) => pools.some(({ key }) => event[key] != null));
  for (const event of having.sort((a, b) => a.endX - b.endX)) {
    let low = 0;
    pools.forEach(({ key }, i) => (latest[i] = event[key] ?? latest[i]));
    const total = latest.reduce((sum, bytes) => sum + bytes);
    pools.forEach((_, i) => {
      layers[i].points.push({ x: event.endX, y: low + latest[i], low, total, event });
      low += latest[i];
    });
  }
  return layers.filter(({ points }) => points.some(({ y, low }) => y > (low ?? 0)));
}

/**
 * @param {Run} run
 * @param {RunEvent[]} events
 * @returns {ChartPlan}
 */
function poolsChart(run, events) {
  const regions = run.collector === "g1";
  const pools = stackedLayers(events, [
    { label: "Humongous", color: "humongous", key: "humongous_after_bytes" },
    { label: "Old", color: "old", key: "old_after_bytes" },
    { label: regions ? "Survivor" : "Young", color: "survivor", key: "young_after_bytes" },
  ]);
  const humongous = pointsOf(events, "humongous_before_bytes", "x").filter(
    ({ event, y }) => y > (event.humongous_after_bytes ?? 0),
  );
  return {
    id: "pools",
    title: regions ? "Regions" : "Generations",
    caption: "What each collection left, stacked",
    height: 190,
    unit: SIZES,
    layers: [
      ...pools.reverse(),
      { label: "Humongous before GC", color: "humongous", shape: "dots", points: humongous },
    ],
  };
}

/**
 * @param {RunEvent[]} events
 * @returns {ChartPlan}
 */
function cyclesChart(events) {
  const cycles = events.filter((event) => event.type === "cycle");
  const names = [...new Set(cycles.map(({ name }) => name))];
  const colors = ["cleanup", "remark", "mixed"];
  return {
    id: "cycles",
    title: "Concurrent cycles",
    caption: "How long each ran beside the application",
    height: 140,
    unit: DURATIONS,
    layers: names.map((name, i) =>
      durationLayer(
        name ?? "Cycle",
        colors[i % colors.length],
        cycles.filter((cycle) => cycle.name === name),
      ),
    ),
  };
}

/**
 * @param {Run} run
 * @param {RunEvent[]} events
 * @param {NumberedStage[]} stages
 * @returns {ChartPlan}
 */
function metaspaceChart(run, events, stages) {
  const area = run.oom.metaspace;
  const parts = areaParts(run, area, stages);
  /** @type {Layer} */
  const used = {
    label: "In use",
    color: "metaspace",
    shape: "area",
    points: pointsOf(events, "metaspace_bytes"),
  };
  return {
    ...parts,
    id: "metaspace",
    title: run.jvm.jdk && run.jvm.jdk < 8 ? "Permanent generation" : "Metaspace",
    caption: "Loaded classes",
    height: run.oom.area === "metaspace" ? 260 : 130,
    layers: [used, ...forecastLayers(area, parts.full)],
  };
}

/** @param {ChartPlan[]} charts */
export function withoutEmpty(charts) {
  for (const chart of charts) chart.layers = chart.layers.filter(({ points }) => points.length > 0);
  return charts.filter(({ layers }) => layers.length > 0);
}

/**
 * The chart named `first` leads, if the run has it.
 * @param {Run} run
 * @param {RunEvent[]} events
 * @param {NumberedStage[]} stages
 * @param {string} first
 */
export function chartsOfRun(run, events, stages, first) {
  const charts = withoutEmpty([
    heapChart(run, events, stages),
    pausesChart(run, events),
    rateChart(run, events, "allocation", "New objects"),
    rateChart(run, events, "promotion", "Moved to the old generation"),
    poolsChart(run, events),
    cyclesChart(events),
    metaspaceChart(run, events, stages),
  ]);
  return charts.sort((a, b) => Number(b.id === first) - Number(a.id === first));
}
