// The view of one JVM run.

import { html } from "../base/dom.js";
import { formatCount } from "../base/figure_text.js";
import { greatest } from "../base/numbers.js";
import { card } from "../base/widgets.js";
import { Board } from "../charts/chart_board.js";
import { eventsOf } from "../charts/chart_points.js";
import { LogCalendar } from "../charts/log_calendar.js";
import { rangeFiguresOf } from "../charts/range_figures.js";
import { chartsOfRun } from "../charts/run_charts.js";
import { SharedAxis } from "../charts/shared_axis.js";
import { suspectsCard, typesCard } from "./classes_view.js";
import {
  agesCard,
  causesCard,
  histogramCard,
  humongousCard,
  jvmCard,
  longestCard,
  namedCard,
} from "./detail_cards.js";
import { findingsCard, Guide, stagesCard, stagesOf } from "./evidence_guide.js";
import { keyFigures, verdictPanel } from "./verdict_panel.js";
import { whyCard } from "./why_card.js";

/** @import { RunEvent, View } from "../page_types.js" */
/** @import { Report, Run } from "../report_types.js" */
/** @import { RunLinks } from "./run_links.js" */

// In lengths of the log. A forecast further off would crush the log, and starts out cut short.
const NEAR_FORECAST = 5;
const CUT_FORECAST = 0.4;
/** @type {Record<string, string>} */
const COMMAND_CHARTS = { pauses: "pauses", promotion: "promotion", humongous: "pools" };

/**
 * @param {Run} run
 * @param {RunEvent[]} events
 */
function logRange(run, events) {
  // An event's start is worked out from its end, and so can lie before the log's first stamp.
  const from = Math.min(run.start_s ?? 0, -greatest(events.map(({ x }) => -x)));
  const to = Math.max(run.end_s ?? 0, greatest(events.map(({ endX }) => endX)));
  return { from, to: to > from ? to : from + 1 };
}

/**
 * From where no event is left out.
 * @param {RunEvent[]} events
 */
function startOfEnding(events) {
  return events.findLast((event, i) => events[i - 1]?.number !== event.number - 1)?.x;
}

/**
 * @param {Run} run
 * @param {RunEvent[]} events
 */
function axisOfRun(run, events) {
  const log = logRange(run, events);
  const length = log.to - log.from;
  const remaining_s = run.oom.remaining_s ?? 0;
  const ahead = 1.04 * Math.max(remaining_s, run.oom.remaining_high_s ?? 0);
  const near = 1.1 * remaining_s <= NEAR_FORECAST * length;
  const shownAhead = near
    ? Math.min(ahead, 1.1 * remaining_s + (CUT_FORECAST * length) / 2)
    : CUT_FORECAST * length;
  return new SharedAxis({
    log,
    home: { from: log.from, to: log.to + shownAhead },
    reach: {
      from: log.from,
      to: log.to + Math.max(ahead, shownAhead),
    },
    timed: run.start_s != null,
    calendar: run.start_date ? new LogCalendar(run.start_s ?? 0, run.start_date, events) : null,
    gaps: run.timeline.gaps,
    wholeFrom: run.timeline.thinned ? startOfEnding(events) : -Infinity,
  });
}

/**
 * @param {Run} run
 * @param {boolean} severalRuns
 */
function thinningNote({ timeline, id }, severalRuns) {
  if (!timeline.thinned) return null;
  const drawn = `${formatCount(timeline.events.number?.length)} of ${formatCount(timeline.event_count)} events are drawn`;
  const more = severalRuns ? `--run ${id}, or --from and --to` : "--from and --to";
  return `${drawn}: the longest pauses, the highs and lows of each stretch, and the end in full. For more detail, use ${more}.`;
}

/**
 * @param {Run} run
 * @param {Report} report
 * @param {RunLinks} links
 * @param {string} command
 * @returns {View}
 */
export function runView(run, report, links, command) {
  const events = eventsOf(run);
  const guide = new Guide(run, events);
  const stages = stagesOf(run, guide);
  const charts = chartsOfRun(run, events, stages, COMMAND_CHARTS[command] ?? run.oom.area);
  const note = thinningNote(run, !report.changes && report.runs.length > 1);
  if (charts.length > 0)
    guide.board = new Board(axisOfRun(run, events), charts, {
      overviewValues: run.heap.after_bytes_series,
      note,
      figures: rangeFiguresOf(run, events, logRange(run, events)),
    });
  const classes = run.classes.histogram_count > 0 ? run.classes : report.saved_histograms;
  const content = [
    verdictPanel(run, classes),
    keyFigures(run),
    html(
      "div.columns",
      html("div.story", findingsCard(run, guide), suspectsCard(classes), stagesCard(stages)),
      html(
        "div.charts",
        guide.board?.element ?? card("Charts", html("p", "This log has no collections to draw.")),
        typesCard(classes),
        whyCard(run, guide),
        causesCard(run),
        longestCard(run, guide),
        html(
          "div.pairs",
          namedCard("Phases, summed over all pauses", run.pauses.phases),
          namedCard("Concurrent phases", run.concurrent_phases),
          namedCard("Safepoints", run.safepoints?.operations),
        ),
      ),
      html("div.asides", histogramCard(run), humongousCard(run), agesCard(run), jvmCard(run)),
    ),
  ];
  const name = links.nameOf(run);
  return { name, title: `${name}: ${run.health.status}`, content, board: guide.board };
}
