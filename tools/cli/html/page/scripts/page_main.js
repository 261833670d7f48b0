// Reads the report, and shows the view that the address names: "#run-2", or else the first.

import { byId, html, nodesOf, present } from "./base/dom.js";
import { baseName, counted, formatCount } from "./base/figure_text.js";
import { classesView } from "./views/classes_view.js";
import { comparisonView } from "./views/compare_view.js";
import { fleetView } from "./views/fleet_view.js";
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

/** @param {Report} report */
function overviewFor({ changes, runs }) {
  if (changes) return { name: "Comparison", view: comparisonView };
  return runs.length > 0
    ? { name: "All runs", view: fleetView }
    : { name: "Class histograms", view: classesView };
}

class Page {
  /** @type {Report} */
  #report = JSON.parse(byId("report").textContent);
  /** @type {View | null} */
  #view = null;

  constructor() {
    byId("colophon").textContent = colophonOf(this.#report);
    const themeButton = byId("theme");
    const prefersDark = matchMedia("(prefers-color-scheme: dark)");
    themeButton.addEventListener("click", () => this.#setTheme(themeButton.ariaPressed !== "true"));
    prefersDark.addEventListener("change", () => this.#setTheme(prefersDark.matches));
    addEventListener("hashchange", () => {
      this.#show();
      byId("view").focus();
      scrollTo(0, 0);
    });
    this.#setTheme(prefersDark.matches);
    this.#show();
  }

  /** @param {boolean} dark */
  #setTheme(dark) {
    document.documentElement.dataset.theme = dark ? "dark" : "light";
    byId("theme").setAttribute("aria-pressed", String(dark));
    this.#view?.board?.draw();
  }

  #show() {
    const report = this.#report;
    const several = report.runs.length > 1;
    const run = report.runs[several ? Number(location.hash.replace("#run-", "")) - 1 : 0];
    const overview = overviewFor(report);
    this.#view?.board?.destroy();
    this.#view = run
      ? runView(run, report, document.body.dataset.command ?? "")
      : overview.view(report);
    const trail = [
      run && several && html("a", { href: "#" }, overview.name),
      html("span", run ? baseName(run.name) : overview.name),
    ];
    document.title = `${this.#view.title} · gclog`;
    byId("trail").replaceChildren(...nodesOf(trail));
    byId("view").replaceChildren(...nodesOf(this.#view.content));
    this.#view.board?.draw();
  }
}

new Page();
