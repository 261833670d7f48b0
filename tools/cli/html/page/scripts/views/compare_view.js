// The view of `gclog compare`: two runs side by side, and their charts laid over each other.

import { html } from "../base/dom.js";
import { baseName, counted, formatByName } from "../base/figure_text.js";
import { greatest } from "../base/numbers.js";
import { badge, banner, bar, card, table, VERDICT_TONES, verdictBadge } from "../base/widgets.js";
import { Board } from "../charts/chart_board.js";
import { eventsOf, pointsOf, pointsOfSteps } from "../charts/chart_points.js";
import { withoutEmpty } from "../charts/run_charts.js";
import { SharedAxis } from "../charts/shared_axis.js";
import { DURATIONS, RATES, SIZES } from "../charts/vertical_scales.js";
import { findingItem } from "./evidence_guide.js";
import { runLink } from "./fleet_view.js";
import { runLine } from "./verdict_panel.js";

/** @import { Column, Layer, Point, RunEvent, Shape, View } from "../page_types.js" */
/** @import { Change, Finding, Report, Run, Tone } from "../report_types.js" */

/** @typedef {(run: Run, events: RunEvent[]) => Point[]} SidePoints */

const SIDES = [
  { label: "A", color: "side-a" },
  { label: "B", color: "side-b" },
];
/** @type {Record<"better" | "worse", Tone>} */
const JUDGEMENT_TONES = { better: "good", worse: "critical" };

/** @param {Report} report */
function comparisonBanner({ changes = [], runs: [a, b] }) {
  /** @type {(tone: Tone, headline: string) => HTMLElement} */
  const titled = (tone, headline) => banner(tone, html("h1", headline));
  const [from, to] = [a.oom.verdict, b.oom.verdict];
  if (from !== to) return titled(VERDICT_TONES[to], `The verdict went from ${from} to ${to}`);
  /** @param {string} word */
  const count = (word) => changes.filter(({ judgement }) => judgement === word).length;
  const [better, worse] = [count("better"), count("worse")];
  if (better + worse === 0) return titled("neutral", "Nothing is notably better or worse");
  const tone = worse === 0 ? "good" : worse > better ? "warning" : "neutral";
  return titled(tone, `B is better on ${counted(better, "figure")} and worse on ${worse}`);
}

/**
 * @param {Report} report
 * @param {Run} run
 * @param {{label: string, color: string}} side
 */
function sideCard(report, run, { label, color }) {
  return html(
    "section.card.side",
    html(
      "h2",
      html("span.letter", { style: `background:var(--${color})` }, label),
      runLink(report, run, baseName(run.name)),
      verdictBadge(run),
    ),
    runLine(run),
    html("p", run.oom.summary),
  );
}

/** @param {Change} change */
function changeCell({ change_percent, judgement }) {
  if (change_percent == null) return judgement && badge(judgement, JUDGEMENT_TONES[judgement]);
  const digits = Math.abs(change_percent) < 10 ? 1 : 0;
  const figure = `${change_percent > 0 ? "+" : ""}${change_percent.toFixed(digits)}%`;
  return judgement ? badge(`${figure} ${judgement}`, JUDGEMENT_TONES[judgement]) : figure;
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
  const events = runs.map(eventsOf);
  /** @type {(shape: Shape, pointsOfSide: SidePoints) => Layer[]} */
  const layersOf = (shape, pointsOfSide) =>
    runs.map((run, i) => ({
      ...SIDES[i],
      shape,
      points: pointsOfSide(run, events[i]).map((point) => ({
        ...point,
        x: point.x - (run.start_s ?? 0),
      })),
      gaps: run.timeline.gaps.map((gap) => ({
        from_s: gap.from_s - (run.start_s ?? 0),
        to_s: gap.to_s - (run.start_s ?? 0),
      })),
    }));
  /** @type {SidePoints} */
  const after = (_, all) =>
    pointsOf(
      all.filter((event) => event.collects),
      "heap_after_bytes",
    );
  /** @type {SidePoints} */
  const pauses = (_, all) =>
    pointsOf(
      all.filter((event) => event.kind),
      "duration_ms",
      "x",
    );
  /** @type {SidePoints} */
  const metaspace = (_, all) => pointsOf(all, "metaspace_bytes");
  /** @param {"allocation" | "promotion"} id */
  const rateLayers = (id) =>
    layersOf("line", (run) => pointsOfSteps(run, run[id].bytes_per_s_series));
  const charts = withoutEmpty([
    {
      id: "heap",
      title: "Heap after GC",
      caption: "Each run from its own start",
      height: 240,
      unit: SIZES,
      layers: layersOf("trace", after),
    },
    {
      id: "pauses",
      title: "Pauses",
      height: 220,
      unit: DURATIONS,
      logarithmic: true,
      layers: layersOf("dots", pauses),
    },
    {
      id: "allocation",
      title: "Allocation",
      height: 130,
      unit: RATES,
      layers: rateLayers("allocation"),
    },
    {
      id: "promotion",
      title: "Promotion",
      height: 130,
      unit: RATES,
      layers: rateLayers("promotion"),
    },
    {
      id: "metaspace",
      title: "Metaspace",
      height: 130,
      unit: SIZES,
      layers: layersOf("line", metaspace),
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
 * @returns {View}
 */
export function comparisonView(report) {
  const { runs } = report;
  const board = comparisonBoard(runs);
  const content = [
    comparisonBanner(report),
    html(
      "div.pairs",
      runs.map((run, i) => sideCard(report, run, SIDES[i])),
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
  return { title: runs.map((run) => baseName(run.name)).join(" and "), content, board };
}
