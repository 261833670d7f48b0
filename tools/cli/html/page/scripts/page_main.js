// Reads the report, and shows the view that the address names: a run, or else the overview.

import { byId, html, nodesOf, present } from "./base/dom.js";
import { counted, formatCount } from "./base/figure_text.js";
import { fileName } from "./base/widgets.js";
import { followTheme } from "./page_theme.js";
import { classesView } from "./views/classes_view.js";
import { comparisonView } from "./views/compare_view.js";
import { fleetView } from "./views/fleet_view.js";
import { OVERVIEW_ADDRESS, RunLinks } from "./views/run_links.js";
import { runView } from "./views/run_view.js";

/** @import { View } from "./page_types.js" */
/** @import { Report } from "./report_types.js" */

/** @param {Report} report */
function colophonOf({ version, input }) {
  const lines =
    input &&
    `${counted(input.lines, "line")} in ${counted(input.files, "file")}, ${formatCount(input.unrecognized_lines)} not recognized.`;
  return present([
    lines,
    `Made by gclog${version ? ` ${version}` : ""}.`,
    "This page loads nothing and sends nothing.",
  ]).join(" ");
}

/**
 * @param {Report} report
 * @param {RunLinks} links
 * @param {string} command
 * @returns {View}
 */
function firstViewOf(report, links, command) {
  if (report.changes) return comparisonView(report, links);
  if (report.runs.length > 1) return fleetView(report, links);
  const [run] = report.runs;
  return run ? runView(run, report, links, command) : classesView(report);
}

/** @param {View} view */
function elementOf(view) {
  return html("div.view", view.content);
}

class Page {
  /** @type {Report} */
  #report = JSON.parse(byId("report").textContent);
  #command = document.body.dataset.command ?? "";
  #links = new RunLinks(this.#report);
  #overview = firstViewOf(this.#report, this.#links, this.#command);
  /** It is kept while a run is shown, and with it its filter, order and zoom. */
  #overviewElement = elementOf(this.#overview);
  /** @type {{scrollY: number, focus: HTMLElement | null}} How the overview was left. */
  #left = { scrollY: 0, focus: null };
  /** @type {View | null} */
  #view = null;
  #notice = html(
    "p.card.notice",
    { role: "alert", "data-tone": "warning" },
    "The link that you followed is to a run that this page does not have.",
  );

  constructor() {
    byId("colophon").textContent = colophonOf(this.#report);
    followTheme((printing) => this.#view?.board?.draw(printing));
    // A browser would restore the position too early, while the other view is still there.
    history.scrollRestoration = "manual";
    this.#overviewElement.addEventListener("click", ({ target }) => {
      if (target instanceof Element) this.#left.focus = target.closest("a");
    });
    addEventListener("hashchange", () => this.#navigate());
    this.#show();
  }

  #navigate() {
    if (this.#view === this.#overview) this.#left.scrollY = scrollY;
    this.#show();
    const back = this.#view === this.#overview;
    const focus = (back && this.#left.focus) || byId("view");
    focus.focus({ preventScroll: true });
    scrollTo(0, back ? this.#left.scrollY : 0);
  }

  #show() {
    const { hash } = location;
    const run = this.#links.runAt(hash);
    const apart = run && this.#report.runs.length > 1;
    if (this.#view !== this.#overview) this.#view?.board?.destroy();
    const view = apart ? runView(run, this.#report, this.#links, this.#command) : this.#overview;
    this.#view = view;
    this.#notice.hidden = run != null || !hash.startsWith("#run-");
    const trail = [
      apart && html("a", { href: OVERVIEW_ADDRESS }, this.#overview.name),
      html("span", fileName(view.name)),
    ];
    document.title = `${view.title} · gclog`;
    byId("trail").replaceChildren(...nodesOf(trail));
    byId("view").replaceChildren(this.#notice, apart ? elementOf(view) : this.#overviewElement);
    view.board?.draw();
  }
}

new Page();
