// The table of many runs, which can be sorted, filtered and grouped by service.

import { button, html, present, toggle } from "../base/dom.js";
import {
  counted,
  formatCount,
  formatDate,
  formatMs,
  formatPercent,
  formatSeconds,
} from "../base/figure_text.js";
import { groupsOf } from "../base/numbers.js";
import { healthBadge, prose, sparkline, tableHead, tableRow } from "../base/widgets.js";

/** @import { Column } from "../page_types.js" */
/** @import { Figure, Run } from "../report_types.js" */
/** @import { RunLinks } from "./run_links.js" */

/** @typedef {Column<Run> & {rank?: (run: Run) => Figure | string, descending?: boolean}} RunColumn */

/**
 * A column's first order puts the worst on top.
 * @param {RunLinks} links
 * @returns {RunColumn[]}
 */
function runColumns(links) {
  return [
    {
      title: "Log",
      text: true,
      cell: (run) => [
        links.linkTo(run),
        html("span.cause", present([`run ${run.id}`, run.source, run.collector_title]).join(" · ")),
      ],
      rank: (run) => links.nameOf(run),
    },
    {
      title: "Health",
      text: true,
      cell: (run) => [healthBadge(run), html("span.cause", prose(run.findings[0]?.title ?? null))],
      rank: (run) => run.urgency,
    },
    {
      title: "Heap after GC",
      text: true,
      minor: true,
      cell: (run) => sparkline(run.heap.after_bytes_series, "heap", run.oom.heap.limit_bytes),
      rank: ({ heap, oom }) =>
        heap.after_bytes && oom.heap.limit_bytes && heap.after_bytes / oom.heap.limit_bytes,
      descending: true,
    },
    {
      title: "Time left",
      cell: ({ oom }) =>
        oom.verdict === "rising" && oom.remaining_s != null
          ? [formatSeconds(oom.remaining_s), html("span.cause", "if a leak")]
          : formatSeconds(oom.remaining_s),
      rank: (run) => run.oom.remaining_s,
    },
    {
      title: "Throughput",
      minor: true,
      cell: (run) => formatPercent(run.pauses.throughput_percent),
      rank: (run) => run.pauses.throughput_percent,
    },
    {
      title: "Max pause",
      minor: true,
      cell: (run) => formatMs(run.pauses.max_ms),
      rank: (run) => run.pauses.max_ms,
      descending: true,
    },
    {
      title: "Start",
      minor: true,
      cell: (run) => html("time", formatDate(run.start_date).slice(0, 16)),
      rank: (run) => (run.start_date ? Date.parse(run.start_date) : null),
      descending: true,
    },
    {
      title: "Length",
      minor: true,
      cell: (run) => formatSeconds(run.covered_s),
      rank: (run) => run.covered_s,
      descending: true,
    },
  ];
}

/**
 * What is unknown comes last in either direction.
 * @param {Run[]} runs
 * @param {RunColumn} column
 * @param {boolean} descending
 */
function sortedRuns(runs, { rank = () => null }, descending) {
  const names = new Intl.Collator("en", { numeric: true });
  return runs.toSorted((first, second) => {
    const [a, b] = [rank(first), rank(second)];
    if (a == null || b == null) return Number(a == null) - Number(b == null);
    const order = typeof a === "string" ? names.compare(a, String(b)) : a - Number(b);
    return descending ? -order : order;
  });
}

/** @param {Run} run */
function searchedText(run) {
  const { name, service, source, jvm, oom, health, findings, classes } = run;
  const words = [name, service, source, jvm.host, jvm.jdk && `JDK ${jvm.jdk}`, run.collector_title];
  words.push(oom.verdict, health.status, ...findings.map(({ title }) => title));
  words.push(...classes.suspects.map((suspect) => suspect.name));
  return present(words).join(" ").toLowerCase();
}

export class FleetTable {
  #runs;
  #links;
  #columns;
  #sorted;
  #descending = false;
  #grouped;
  #rows;
  #table;
  #count = html("output.count");
  #search = /** @type {HTMLInputElement} */ (
    html("input", {
      type: "search",
      placeholder: "Filter",
      "aria-label": "Filter the runs",
      oninput: () => this.#arrange(),
    })
  );

  /**
   * @param {Run[]} runs The most urgent first.
   * @param {RunLinks} links
   */
  constructor(runs, links) {
    this.#runs = runs;
    this.#links = links;
    this.#columns = runColumns(links);
    this.#sorted = this.#columns[1];
    this.#rows = new Map(runs.map((run) => [run, tableRow(this.#columns, run)]));
    const services = groupsOf(runs, (run) => links.serviceOf(run)).size;
    const groupable = services > 1 && services < runs.length;
    this.#grouped = groupable;
    const titles = this.#columns.map((column) => ({
      ...column,
      title: button(column.title, () => this.#sortBy(column)),
    }));
    this.#table = html("table", tableHead(titles));
    /** @param {boolean} grouped */
    const group = (grouped) => {
      this.#grouped = grouped;
      this.#arrange();
    };
    this.element = html(
      "section.card.fleet",
      html(
        "header",
        html("h2", "Runs ", this.#count),
        groupable && toggle("By service", true, group),
        this.#search,
      ),
      this.#table,
    );
    this.#arrange();
  }

  /** @param {RunColumn} column */
  #sortBy(column) {
    this.#descending = column === this.#sorted ? !this.#descending : (column.descending ?? false);
    this.#sorted = column;
    this.#arrange();
  }

  /** A service stands where the first of its runs would. */
  #arrange() {
    const words = this.#search.value.toLowerCase().split(/\s+/);
    const matching = this.#runs.filter((run) =>
      words.every((word) => searchedText(run).includes(word)),
    );
    const runs = sortedRuns(matching, this.#sorted, this.#descending);
    const groups = groupsOf(runs, (run) => (this.#grouped ? this.#links.serviceOf(run) : null));
    const bodies = [...groups].map(([service, members]) =>
      html(
        "tbody",
        this.#grouped &&
          html(
            "tr.service",
            html(
              "th",
              { scope: "rowgroup", colspan: 3 },
              service,
              html("span.cause", counted(members.length, "run")),
            ),
          ),
        members.map((run) => this.#rows.get(run)),
      ),
    );
    for (const body of this.#table.querySelectorAll("tbody")) body.remove();
    this.#table.append(...bodies);
    const all = formatCount(this.#runs.length);
    this.#count.textContent = runs.length < this.#runs.length ? `${runs.length} of ${all}` : all;
    this.#table.querySelectorAll("thead th").forEach((heading, i) => {
      const order = this.#descending ? "descending" : "ascending";
      heading.setAttribute("aria-sort", this.#columns[i] === this.#sorted ? order : "none");
    });
  }
}
