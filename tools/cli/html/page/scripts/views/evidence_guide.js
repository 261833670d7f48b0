// Findings and stages, and the way from each to its place on the charts.

import { html } from "../base/dom.js";
import { formatPlace, formatWhen } from "../base/figure_text.js";
import { card, placeLink, prose } from "../base/widgets.js";
import { inAxisOrder, placeOf } from "../charts/chart_points.js";

/** @import { Board } from "../charts/chart_board.js" */
/** @import { NumberedStage, RunEvent, Span, Target } from "../page_types.js" */
/** @import { Finding, Moment, Run, Tone } from "../report_types.js" */

const EVENTS_AROUND = 25;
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
    this.events = inAxisOrder([...events]);
  }

  /**
   * Without a clock, the nearest event that is charted stands in.
   * @param {Moment} moment
   */
  xOf({ time_s, file, line }) {
    if (time_s != null) return time_s;
    const inFile = this.events.filter((event) => event.file === file);
    return (inFile.find((event) => event.line >= (line ?? 0)) ?? inFile.at(-1))?.x;
  }

  /** @param {number} x */
  #around(x) {
    const { events } = this;
    const place = placeOf(events, x);
    const from = Math.min(events[Math.max(place - EVENTS_AROUND, 0)].x, x);
    const to = Math.max(events[Math.min(place + EVENTS_AROUND, events.length - 1)].endX, x);
    return { from, to };
  }

  /**
   * What a click should do, or null if the charts cannot show the moment.
   * @param {Moment} moment
   * @param {string} chartId
   * @param {Span} [range]
   */
  to(moment, chartId, range) {
    const x = moment?.line && this.events.length > 0 ? this.xOf(moment) : null;
    return x == null ? null : () => this.#show(moment, x, chartId, range ?? this.#around(x));
  }

  /**
   * @param {Moment} moment
   * @param {number} x
   * @param {string} chartId
   * @param {Span} range
   */
  #show(moment, x, chartId, range) {
    if (!this.board) return;
    const { axis, charts } = this.board;
    const chart = charts.find(({ plan }) => plan.id === chartId) ?? charts[0];
    axis.mark = { x, label: formatPlace(moment) };
    const to = Math.min(range.to, Math.max(axis.home.to, x));
    const margin = MARGIN_SHARE * (to - range.from);
    axis.show({ from: range.from - margin, to: to + margin });
    chart.frame.focus({ preventScroll: true });
    chart.element.scrollIntoView({ block: "nearest" });
    /** @param {Target} target */
    const isIt = ({ point: { event } }) =>
      event?.line === moment.line && event.file === moment.file;
    chart.pick(chart.targets().findLast(isIt));
  }

  /**
   * The evidence of a leak is the whole climb.
   * @param {Finding} finding
   */
  toFinding(finding) {
    const chartId = FINDING_CHARTS[finding.id] ?? "pauses";
    const { began } = this.run.oom[chartId === "metaspace" ? "metaspace" : "heap"];
    if (began?.time_s == null || !/-(leak|rising)$/.test(finding.id))
      return this.to(finding, chartId);
    const from = Math.min(began.time_s, finding.time_s ?? Infinity);
    return this.to(finding, chartId, { from, to: Infinity });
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
