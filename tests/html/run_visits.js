// The view of one run: its charts, the chosen event, and the figures of a range.

import assert from "node:assert/strict";
import { readFileSync, statSync } from "node:fs";
import { dirname, join } from "node:path";

import { formatMs, formatRate } from "../../tools/cli/html/page/scripts/base/figure_text.js";
import { manyPausesMs, MARKUP_CAUSE, MARKUP_FILE, pages } from "./sample_pages.js";

/** @import { Visit } from "./browser_visit.js" */

/**
 * Puts a clipboard of its own in the page, and gives the way to read what is written to it.
 * @param {Visit} visit
 */
async function watchClipboard({ page }) {
  const written = await page.evaluateHandle(() => {
    /** @type {string[]} */
    const texts = [];
    navigator.clipboard.writeText = async (text) => void texts.push(text);
    return texts;
  });
  return () => written.jsonValue();
}

/** @type {Record<string, (visit: Visit) => Promise<void>>} */
export const runVisits = {
  async "a leak opens with its verdict, floor, limit and forecast"(visit) {
    await visit.open(pages.leak());
    await visit.shows("h1", "leaking");
    await visit.shows(".finding", "The heap leaks");
    assert.deepEqual(await visit.texts(".chart h3"), [
      "Heap",
      "Pauses",
      "Allocation",
      "Promotion",
      "Regions",
    ]);
    for (const [chart, color] of [
      ["heap", "floor"],
      ["heap", "forecast"],
      ["pools", "humongous"],
    ])
      assert.ok((await visit.pixelsIn(chart, color)) > 100, color);
    await visit.shows("#chart-heap .limit", "Limit 1000 MiB");
    await visit.isWellFormed();
  },

  async "the opening view has the point where the heap is full, or leads to it"(visit) {
    await visit.open(pages.slowLeak());
    assert.equal((await visit.boxes(".full-point")).length, 1);
    await visit.open(pages.verySlowLeak());
    await visit.shows(".full button", "Full in 2h", "if it goes on");
    await visit.click(".full button");
    assert.equal((await visit.boxes(".full-point")).length, 1);
  },

  async "pointing tells of an event on every chart, until the pointer leaves"(visit) {
    await visit.open(pages.leak());
    await visit.pointAt("pauses", 600, 0.05);
    await visit.shows(
      "#chart-pauses .tooltip",
      "GC(59) Full",
      "System.gc()",
      "2.50 s",
      "605 MiB → 510 MiB",
    );
    assert.equal((await visit.boxes(".crosshair")).length, 5);
    await visit.page.mouse.move(1, 1);
    assert.deepEqual(await visit.boxes(".tooltip"), []);
  },

  async "a chosen pause shows its phases, CPU times, cause and line"(visit) {
    await visit.open(pages.leak());
    await visit.page.mouse.click(...(await visit.pointAt("pauses", 830, 0.35)));
    await visit.shows(".inspector h4", "GC(82) Young");
    assert.deepEqual(await visit.texts(".inspector .bars li"), [
      "Merge Heap Roots391 ms",
      "Evacuate Collection Set8.00 ms",
    ]);
    const facts = await visit.facts(".inspector");
    assert.deepEqual([facts["User CPU"], facts["System CPU"]], ["750 ms", "20.0 ms"]);
    assert.match(
      await visit.text(".inspector .why"),
      /remembered sets.*39\d ms longer than usual/i,
    );
    const [file, line] = (await visit.text(".inspector .source code")).split(":");
    const lines = readFileSync(join(dirname(pages.leak()), file), "utf8").split("\n");
    assert.match(lines[Number(line) - 1], /GC\(82\) Pause Young/);
    assert.match((await visit.texts(".losses summary")).join("\n"), /remembered sets.*39\d ms/i);
  },

  async "only the Copy button copies, and it copies the chosen event"(visit) {
    await visit.open(pages.exhausted());
    const copied = await watchClipboard(visit);
    await visit.click(".stages li:nth-child(4) .place");
    const place = await visit.text(".stages li:nth-child(4) .place");
    await visit.pointAt("heap", (await visit.span()).to - 0.01);
    await visit.pressButton("Copy");
    await visit.shows(".inspector .source", "Copied");
    const spot = await visit.pointAt("pauses", (await visit.span()).from + 0.1);
    await visit.page.mouse.click(...spot, { count: 2 });
    assert.equal((await visit.span()).from, 0);
    assert.deepEqual(
      (await copied()).map((text) => text.split("/").pop()),
      [place],
    );
  },

  async "a zoomed range has its own figures, and the whole log those of the tiles"(visit) {
    await visit.open(pages.leak());
    const [, throughput, , allocation, promotion] = await visit.texts(".tile .value");
    const whole = await visit.facts(".range-figures");
    assert.deepEqual(
      [whole.Pauses, whole.Throughput, whole.Allocation, whole.Promotion],
      ["120", throughput, allocation, promotion],
    );
    assert.ok(Math.abs(parseInt(promotion) - 512) <= 5, promotion); // 5 MiB in 10 s
    await visit.pointAt("promotion", 305);
    await visit.shows("#chart-promotion .tooltip", "512 KiB/s");

    await visit.drag("heap", 555, 655);
    const { from, to } = await visit.span();
    const zoomed = await visit.facts(".range-figures");
    assert.deepEqual(
      [zoomed.Pauses, zoomed.Paused, zoomed.Allocation],
      ["10", "2.59 s", "10 MiB/s"],
    );
    assert.equal(zoomed.Throughput, `${(100 - 259 / (to - from)).toFixed(1)}%`);
    assert.equal(await visit.pixelsIn("heap", "forecast"), 0);

    await visit.pressKeys("pauses", "m", "Enter", ...Array(8).fill("+"));
    await visit.page.keyboard.down("Shift");
    await visit.pressKeys("pauses", ...Array(4).fill("ArrowRight"));
    await visit.page.keyboard.up("Shift");
    const inside = await visit.facts(".range-figures");
    assert.deepEqual([inside.Pauses, inside.Throughput], ["1", "0%"]);
  },

  async "a thinned page keeps every spike, and counts what it leaves out"(visit) {
    assert.ok(statSync(pages.million()).size < 3e6);
    await visit.open(pages.million());
    await visit.shows(".thinned", "of 1,000,000 events are drawn");
    const { gc_id, duration_ms } = (await visit.report()).runs[0].timeline.events;
    assert.deepEqual(
      gc_id?.filter((_, row) => duration_ms?.[row] === 500),
      Array.from({ length: 99 }, (_, i) => (i + 1) * 10007),
    );
    assert.equal((await visit.facts(".range-figures")).Pauses, "1,000,000");

    await visit.pointAt("pauses", 500350, 0.02);
    await visit.shows("#chart-pauses .tooltip", "GC(500350)", "gc.log:500355");
    await visit.pressKeys("pauses", ...Array(11).fill("+"));
    const [shown, counted] = [await visit.span(), await visit.span(".range-figures")];
    assert.ok(Math.abs(counted.from - shown.from) < 140 && Math.abs(counted.to - shown.to) < 140);
    await visit.shows(".range-figures .moved", "Counted for 5d");
    const first = Math.round(counted.from - 0.6) + 1;
    const ids = Array.from({ length: Math.round(counted.to - counted.from) }, (_, i) => first + i);
    const ms = ids.reduce((sum, id) => sum + manyPausesMs(id), 0);
    const mib = ids.reduce((sum, id) => sum + 500 + (id % 97) - ((id - 1) % 89), 0);
    const facts = await visit.facts(".range-figures");
    assert.deepEqual(
      [facts.Pauses, facts.Paused, facts.Allocation],
      [ids.length.toLocaleString("en-US"), formatMs(ms), formatRate((mib / ids.length) * 2 ** 20)],
    );
    assert.ok((await visit.pixelsIn("allocation", "allocation")) > 100, "allocation is drawn");
  },

  async "keys step, zoom, choose and reset"(visit) {
    await visit.open(pages.leak());
    const home = await visit.span();
    await visit.pressKeys("pauses", "m", "ArrowRight");
    await visit.shows("#chart-pauses .tooltip", "GC(60)");
    await visit.pressKeys("pauses", "Enter", "+");
    await visit.shows("#chart-pauses .inspector", "GC(60)");
    const { from, to } = await visit.span();
    assert.ok(Math.abs(2 * (to - from) - (home.to - home.from)) < 1e-6);
    await visit.pressKeys("pauses", "0", "Home");
    assert.deepEqual([await visit.span(), await visit.boxes(".inspector")], [home, []]);
    await visit.shows("#chart-pauses .tooltip", "GC(0)");
  },

  async "the legend hides a layer, and the other theme redraws the charts"(visit) {
    await visit.open(pages.leak());
    await visit.pressButton("Floor");
    assert.equal(await visit.pixelsIn("heap", "floor"), 0);
    await visit.pressButton("Floor");
    await visit.pressButton("Dark");
    assert.equal(await visit.page.$eval("html", ({ dataset }) => dataset.theme), "dark");
    assert.ok((await visit.pixelsIn("heap", "floor")) > 100);
  },

  async "dates are those of the log's lines on both sides of a change to summer time"(visit) {
    await visit.open(pages.summerTime());
    await visit.pressKeys("pauses", "Home");
    await visit.shows("#chart-pauses .tooltip", "2027-03-28 01:50:10.000");
    await visit.pressKeys("pauses", "End");
    await visit.shows("#chart-pauses .tooltip", "2027-03-28 03:10:00.000");
    await visit.shows(".range", "2027-03-28 01:50:00 to 03:");
  },

  async "a command opens with its own chart, and missing log is marked and not counted"(visit) {
    await visit.open(pages.gap());
    assert.equal(await visit.text(".chart h3"), "Pauses");
    const [[plot], [gap]] = [
      await visit.boxes("#chart-heap .overlay"),
      await visit.boxes("#chart-heap .gap"),
    ];
    assert.deepEqual(
      [gap.left - plot.left, gap.width].map((pixels) => Math.round((100 * pixels) / plot.width)),
      [30, 41],
    );
    assert.equal(
      (await visit.facts(".range-figures")).Throughput,
      (await visit.texts(".tile .value"))[1],
    );
  },

  async "markup in a cause and a file name stays text"(visit) {
    await visit.open(pages.markup());
    await visit.pressKeys("pauses", "m", "Enter");
    await visit.shows("#chart-pauses .inspector", MARKUP_CAUSE, MARKUP_FILE);
    await visit.shows(".asides", MARKUP_FILE);
    assert.deepEqual(await visit.texts("img"), []);
    assert.equal(await visit.page.evaluate(() => "ran" in window), false);
  },
};
