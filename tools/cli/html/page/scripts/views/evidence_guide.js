// Findings and stages, and the way from each to its place on the charts.

import { html } from "../base/dom.js";
import { formatWhen } from "../base/figure_text.js";
import { card, placeLink, prose } from "../base/widgets.js";
import { placeOf } from "../charts/chart_points.js";

/** @import { Board } from "../charts/chart_board.js" */
/** @import { Chart } from "../charts/time_chart.js" */
/** @import { Choice, NumberedStage, RunEvent } from "../page_types.js" */
/** @import { Finding, Moment, Run, Tone } from "../report_types.js" */

const POINTS_AROUND = 25;
const MARGIN_SHARE = 0.05;

/**
 * The chart that shows a finding best, for those whose evidence is not a pause.
 * @type {Record<string, string>}
 */
const FINDING_CHARTS = {
  "heap-exhausted": "heap",
  "heap-leak": "heap",
  "heap-rising": "heap",
  "other-oom": "heap",
  "log-gap": "heap",
  "messages-dropped": "heap",
  fragmentation: "heap",
  "humongous-leak": "pools",
  "humongous-churn": "pools",
  "metaspace-exhausted": "metaspace",
  "metaspace-leak": "metaspace",
  "premature-promotion": "promotion",
};

/** @type {Record<string, Tone>} */
const STAGE_TONES = {
  "full-storm": "critical",
  "last-resort": "critical",
  error: "critical",
  recovered: "good",
};

/**
 * A span with the choice, and the chart's nearest events on both sides of it.
 * @param {Choice} choice
 * @param {Chart} chart
 */
function spanAround({ x, event }, chart) {
  const points = chart.targets(chart.axis.log).flatMap(({ point }) => (point.event ? point : []));
  const place = placeOf(points, x);
  const near = points.slice(Math.max(place - POINTS_AROUND, 0), place + POINTS_AROUND + 1);
  return {
    from: Math.min(near[0]?.x ?? chart.axis.log.from, x),
    to: Math.max(near.at(-1)?.x ?? chart.axis.log.to, event?.endX ?? x),
  };
}

/** Takes the reader from a moment in the report to the same moment on the charts. */
export class Guide {
  /** @type {Board | null} */
  board = null;

  /**
   * @param {Run} run
   * @param {RunEvent[]} events
   */
  constructor(run, events) {
    this.run = run;
    this.events = events;
  }

  /** @param {Moment} moment */
  eventAt({ file, line }) {
    return this.events.findLast((event) => event.line === line && event.file === file);
  }

  /**
   * Without a clock, the next event of the file stands in.
   * @param {Moment} moment
   */
  xOf({ time_s, file, line }) {
    if (time_s != null) return time_s;
    const inFile = this.events.filter((event) => event.file === file);
    return (inFile.find((event) => event.line >= (line ?? 0)) ?? inFile.at(-1))?.x;
  }

  /**
   * What a click should do, or null if the charts cannot show the moment.
   * @param {Moment & {text: string}} citation
   * @param {string} chartId The chart that is best for it, if it draws that event.
   * @param {number} [from] Shows all from here on, rather than what lies around the moment.
   */
  to(citation, chartId, from) {
    const x = citation.line && this.events.length > 0 ? this.xOf(citation) : null;
    if (x == null) return null;
    const event = this.eventAt(citation);
    return () => this.#show({ x: event?.x ?? x, event, citation }, chartId, from);
  }

  /**
   * @param {Choice} choice
   * @param {string} chartId
   * @param {number} [from]
   */
  #show(choice, chartId, from) {
    const { board } = this;
    if (!board) return;
    const charts = board.charts.toSorted(
      (a, b) => Number(b.plan.id === chartId) - Number(a.plan.id === chartId),
    );
    /** @param {Chart} chart */
    const targetIn = (chart) => chart.targetOf(choice.event, chart.plan.layers);
    const chart = charts.find(targetIn) ?? charts[0];
    const layer = targetIn(chart)?.layer;
    if (layer?.hidden) chart.showLayers(layer.label, true);
    const { axis } = board;
    const span = from == null ? spanAround(choice, chart) : { from, to: axis.home.to };
    const margin = MARGIN_SHARE * (span.to - span.from);
    axis.show({
      from: Math.max(span.from - margin, axis.reach.from),
      to: Math.min(span.to + margin, Math.max(axis.home.to, choice.x)),
    });
    board.choose(chart, choice);
    chart.frame.focus({ preventScroll: true });
    chart.element.scrollIntoView({ block: "nearest" });
  }

  /**
   * The evidence of a leak is the whole climb.
   * @param {Finding} finding
   */
  toFinding(finding) {
    const chartId = FINDING_CHARTS[finding.id] ?? "pauses";
    const { began } = this.run.oom[chartId === "metaspace" ? "metaspace" : "heap"];
    const climbs = began?.time_s != null && /-(leak|rising)$/.test(finding.id);
    const from = climbs ? Math.min(began.time_s ?? 0, finding.time_s ?? Infinity) : undefined;
    return this.to({ ...finding, text: finding.title }, chartId, from);
  }
}

/**
 * @param {Run} run
 * @param {Guide} guide
 * @returns {NumberedStage[]}
 */
export function stagesOf(run, guide) {
  const { area, stages } = run.oom;
  return stages.map((stage, i) => ({
    ...stage,
    tone: STAGE_TONES[stage.stage] ?? "warning",
    area,
    number: i + 1,
    x: guide.xOf(stage),
    show: guide.to(stage, area),
  }));
}

/**
 * @param {Finding} finding
 * @param {(() => void) | null} [show]
 */
export function findingItem(finding, show) {
  return html(
    "li.finding",
    { "data-tone": finding.severity, "data-id": finding.id },
    html("h3", html("span.severity", finding.severity), finding.title),
    html("p", prose(finding.evidence)),
    finding.advice && html("p.advice", prose(finding.advice)),
    placeLink(finding, show),
  );
}

/**
 * @param {Run} run
 * @param {Guide} guide
 */
export function findingsCard(run, guide) {
  const items = run.findings.map((finding) => findingItem(finding, guide.toFinding(finding)));
  if (items.length === 0 && run.oom.verdict === "stable")
    return card("Findings", html("p.all-clear", "Nothing in this log needs attention."));
  if (items.length === 0) return card("Findings", html("p", "None beyond the verdict."));
  return card(["Findings", html("span.count", items.length)], html("ul.findings", items));
}

/** @param {NumberedStage[]} stages */
export function stagesCard(stages) {
  if (stages.length === 0) return null;
  const items = stages.map((stage) => {
    const [title, ...figures] = stage.text.split(": ");
    return html(
      "li",
      html("span.pin", { "data-tone": stage.tone }, stage.number),
      html("h3", title),
      html("p", stage.time_s != null && html("time", formatWhen(stage)), prose(figures.join(": "))),
      placeLink(stage, stage.show),
    );
  });
  return card("The way to OutOfMemoryError", html("ol.stages", items));
}
