// The view of `gclog compare`: two runs side by side, and their charts laid over each other.

import { html, present } from "../base/dom.js";
import { formatByName } from "../base/figure_text.js";
import { greatest } from "../base/numbers.js";
import { badge, banner, bar, card, healthBadge, prose, table } from "../base/widgets.js";
import { Board } from "../charts/chart_board.js";
import { eventsOf, pointsOf } from "../charts/chart_points.js";
import { ratePoints } from "../charts/rate_intervals.js";
import { withoutEmpty } from "../charts/run_charts.js";
import { SharedAxis } from "../charts/shared_axis.js";
import { DURATIONS, RATES, SIZES } from "../charts/vertical_scales.js";
import { findingItem } from "./evidence_guide.js";
import { runLine } from "./verdict_panel.js";

/** @import { Column, Layer, RunEvent, Shape, View } from "../page_types.js" */
/** @import { Change, Finding, Report, Run, Tone } from "../report_types.js" */
/** @import { RunLinks } from "./run_links.js" */

const SIDES = [
  { label: "A", color: "side-a" },
  { label: "B", color: "side-b" },
];
/** @type {Record<"better" | "worse", Tone>} */
const JUDGEMENT_TONES = { better: "good", worse: "critical" };

/**
 * @param {RunLinks} links
 * @param {Run} run
 * @param {{label: string, color: string}} side
 */
function sideCard(links, run, { label, color }) {
  return html(
    "section.card.side",
    html(
      "h2",
      html("span.letter", { style: `background:var(--${color})` }, label),
      links.linkTo(run),
      healthBadge(run),
    ),
    runLine(run),
    html("p", run.oom.summary),
  );
}

/** @param {Change} change */
function changeCell({ change_text, judgement }) {
  if (!judgement) return change_text;
  return badge(present([change_text, judgement]).join(",\u00a0"), JUDGEMENT_TONES[judgement]);
}

/** @param {Report} report */
function changesCard({ changes = [] }) {
  /** @param {Change} change */
  const bars = ({ a, b }) =>
    [a, b].map((value, i) => bar((value ?? 0) / greatest([a, b]), SIDES[i].color));
  /** @type {Column<Change>[]} */
  const columns = [
    { title: "Figure", text: true, cell: (row) => row.label },
    { title: "A", cell: (row) => formatByName(row.figure, row.a) },
    { title: "B", cell: (row) => formatByName(row.figure, row.b) },
    { title: "", text: true, minor: true, cell: bars },
    { title: "Change", cell: changeCell },
  ];
  return card(
    "What changed",
    table(
      columns,
      changes.filter(({ a, b }) => a || b),
    ),
  );
}

/**
 * @param {string} title
 * @param {Finding[]} findings
 */
function findingListCard(title, findings = []) {
  return (
    findings.length > 0 &&
    card(
      title,
      html(
        "ul.findings",
        findings.map((finding) => findingItem(finding)),
      ),
    )
  );
}

/**
 * Each run is drawn from its own start. Runs without a clock have no common axis.
 * @param {Run[]} runs
 */
function comparisonBoard(runs) {
  if (runs.some((run) => run.start_s == null)) return null;
  const events = runs.map((run) => eventsOf(run, run.start_s ?? 0));
  /** @type {(shape: Shape, of: (events: RunEvent[]) => Pick<Layer, "points">) => Layer[]} */
  const layersOf = (shape, of) =>
    runs.map(({ timeline, start_s }, i) => ({
      ...SIDES[i],
      ...of(events[i]),
      shape,
      gaps: timeline.gaps.map((gap) => ({
        from_s: gap.from_s - (start_s ?? 0),
        to_s: gap.to_s - (start_s ?? 0),
      })),
    }));
  const charts = withoutEmpty([
    {
      id: "heap",
      title: "Heap after GC",
      caption: "Each run from its own start",
      height: 240,
      unit: SIZES,
      layers: layersOf("trace", (all) => ({
        points: pointsOf(
          all.filter((event) => event.collects),
          "heap_after_bytes",
        ),
      })),
    },
    {
      id: "pauses",
      title: "Pauses",
      height: 220,
      unit: DURATIONS,
      logarithmic: true,
      layers: layersOf("dots", (all) => ({
        points: pointsOf(
          all.filter((event) => event.kind),
          "duration_ms",
          "x",
        ),
      })),
    },
    {
      id: "allocation",
      title: "Allocation",
      height: 130,
      unit: RATES,
      layers: layersOf("line", (all) => ratePoints(all, "allocation")),
    },
    {
      id: "promotion",
      title: "Promotion",
      height: 130,
      unit: RATES,
      layers: layersOf("line", (all) => ratePoints(all, "promotion")),
    },
    {
      id: "metaspace",
      title: "Metaspace",
      height: 130,
      unit: SIZES,
      layers: layersOf("line", (all) => ({ points: pointsOf(all, "metaspace_bytes") })),
    },
  ]);
  const log = {
    from: 0,
    to: greatest(runs.map((run) => (run.end_s ?? 0) - (run.start_s ?? 0))) || 1,
  };
  const note = runs.some((run) => run.timeline.thinned)
    ? "Of a long run, the longest pauses and the highs and lows of each stretch are drawn."
    : null;
  return charts.length > 0
    ? new Board(
        new SharedAxis({ log, timed: true, wholeFrom: note ? Infinity : -Infinity }),
        charts,
        {
          note,
        },
      )
    : null;
}

/**
 * @param {Report} report
 * @param {RunLinks} links
 * @returns {View}
 */
export function comparisonView(report, links) {
  const { runs } = report;
  const board = comparisonBoard(runs);
  const content = [
    banner(report.health.tone, html("h1", prose(report.health.headline))),
    html(
      "div.pairs",
      runs.map((run, i) => sideCard(links, run, SIDES[i])),
    ),
    html(
      "div.pairs.comparison",
      html(
        "div.story",
        changesCard(report),
        findingListCard("New in B", report.new_findings),
        findingListCard("Gone in B", report.gone_findings),
      ),
      board?.element,
    ),
  ];
  return {
    name: "Comparison",
    title: runs.map((run) => links.nameOf(run)).join(" and "),
    content,
    board,
  };
}
