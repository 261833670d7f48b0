// The view of several runs: how they are as a whole, and a table that leads to each.

import { html } from "../base/dom.js";
import { groupsOf } from "../base/numbers.js";
import { banner, card, prose } from "../base/widgets.js";
import { suspectsCard } from "./classes_view.js";
import { FleetTable } from "./fleet_table.js";
import { restartsCard } from "./restart_timeline.js";

/** @import { View } from "../page_types.js" */
/** @import { Report, Run } from "../report_types.js" */
/** @import { RunLinks } from "./run_links.js" */

/** @param {Run[]} runs The most urgent first. */
function tallyOf(runs) {
  const parts = [...groupsOf(runs, ({ health }) => `${health.tone} ${health.status}`).values()].map(
    (alike) =>
      html(
        "li",
        { "data-tone": alike[0].health.tone, style: `flex-grow:${alike.length}` },
        html("strong", alike.length),
        ` ${alike[0].health.status}`,
      ),
  );
  return html("ul.tally", parts);
}

/**
 * @param {Run[]} runs
 * @param {RunLinks} links
 */
function growingClassesCard(runs, links) {
  const items = runs
    .filter(({ classes }) => classes.histogram_count > 0)
    .map((run) => html("li", links.linkTo(run), html("p", prose(run.classes.summary))));
  return items.length > 0 && card("Which classes grow in each run", html("ul.growing", items));
}

/**
 * @param {Report} report
 * @param {RunLinks} links
 * @returns {View}
 */
export function fleetView(report, links) {
  const runs = report.runs.toSorted((a, b) => a.urgency - b.urgency);
  const { tone, headline } = report.health;
  const content = [
    banner(tone, [html("h1", headline), tallyOf(runs)]),
    suspectsCard(report.saved_histograms),
    growingClassesCard(runs, links),
    new FleetTable(runs, links).element,
    restartsCard(runs, links),
  ];
  return { name: "All runs", title: `${runs.length} JVM runs`, content };
}
