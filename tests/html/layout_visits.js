// Where things land: on a phone, and on paper.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";

import { PHONE } from "./browser_visit.js";
import { shell } from "./gclog_build.js";
import { pages, SCRATCH } from "./sample_pages.js";

/** @import { Visit } from "./browser_visit.js" */

/** The light theme's. */
const INK = {
  floor: [0x1b, 0x2a, 0x6b],
  forecast: [0xd5, 0x46, 0x1c],
  warning: [0xa8, 0x5b, 0x00],
};

/** @param {Visit} visit */
async function labelsStandClear(visit) {
  const labels = await visit.boxes(".marks .label, .marks .pin");
  for (const [i, a] of labels.entries()) {
    assert.ok(a.left >= 0 && a.right <= PHONE.width, `${a.text} is off the screen`);
    for (const b of labels.slice(i + 1)) {
      const apart =
        a.right <= b.left || b.right <= a.left || a.bottom <= b.top || b.bottom <= a.top;
      assert.ok(apart, `${a.text} overprints ${b.text}`);
    }
  }
}

/** @param {Visit} visit */
async function evidenceIsShown(visit) {
  const shown = await visit.page.$$eval("button.place", async (places) => {
    const results = [];
    for (const place of places) {
      place.click();
      await new Promise((done) => setTimeout(done));
      const inspector = document.querySelector(".inspector");
      results.push({
        wanted: place.textContent,
        line: inspector?.querySelector(".source code")?.textContent.split("/").pop(),
        marked: Boolean(
          inspector?.parentElement?.querySelector(
            inspector.querySelector(".heading") ? ".ring.chosen" : ".evidence",
          ),
        ),
      });
    }
    return results;
  });
  for (const { wanted, line, marked } of shown) assert.deepEqual([line, marked], [wanted, true]);
}

/**
 * The sheets of the page on A4, as pixels at 192 to the inch.
 * @param {Visit} visit
 */
async function printedSheets({ page }) {
  await page.pdf({
    path: join(SCRATCH, "printed.pdf"),
    format: "A4",
    margin: { left: "1cm", right: "1cm" },
  });
  const names = shell("rm -f sheet-*; pdftoppm -r 192 -l 3 printed.pdf sheet; ls sheet-*", SCRATCH);
  return names
    .trimEnd()
    .split("\n")
    .map((name) => {
      const bytes = readFileSync(join(SCRATCH, name));
      const [width, height] = bytes.toString("latin1", 2, 20).trim().split(/\s/).map(Number);
      return { width, pixels: bytes.subarray(-3 * width * height) };
    });
}

/**
 * The column of each pixel that is the middle of a square of one ink, `radius` pixels each way.
 * @param {{width: number, pixels: Buffer}} sheet
 * @param {number[]} ink
 * @param {number} radius
 */
function columnsOf({ width, pixels }, ink, radius) {
  /** @param {number} at */
  const inked = (at) => ink.every((level, i) => Math.abs(pixels[3 * at + i] - level) < 12);
  const around = [0, 1, -1, width, -width, width + 1, width - 1, 1 - width, -1 - width];
  const columns = [];
  for (let at = 0; at < pixels.length / 3; at++)
    if (around.every((step) => inked(at + radius * step))) columns.push(at % width);
  return columns.sort((a, b) => a - b);
}

/** @type {Record<string, (visit: Visit) => Promise<void>>} */
export const layoutVisits = {
  async "on a phone, every run opens, resets whole, and shows the evidence that it cites"(visit) {
    await visit.open(pages.collectors(), PHONE);
    await visit.isWellFormed();
    for (const verdict of await visit.boxes(".fleet .badge"))
      assert.ok(verdict.right <= PHONE.width);
    for (const run of (await visit.report()).runs) {
      await visit.click(`.fleet a[href="#run-${run.key}"]`);
      await visit.page.waitForSelector(".tiles");
      await visit.shows(".asides", run.name);
      if (run.name === "empty.log") await visit.shows(".charts", "no collections to draw");
      else {
        assert.ok(
          (await visit.pixelsIn("heap", "heap")) + (await visit.pixelsIn("heap", "floor")) > 0,
          run.name,
        );
        const home = await visit.span();
        await labelsStandClear(visit);
        await evidenceIsShown(visit);
        await visit.isWellFormed();
        await visit.pressButton("Reset");
        assert.deepEqual(await visit.span(), home, run.name);
        assert.equal(
          (await visit.facts(".range-figures")).Pauses,
          run.pauses.count?.toLocaleString("en-US") ?? "–",
        );
      }
      await visit.click("#trail a");
      await visit.page.waitForSelector(".fleet");
    }
  },

  async "on a phone, tooltips and the end of a long file name stay on the screen"(visit) {
    await visit.open(pages.longName(), PHONE);
    await labelsStandClear(visit);
    await visit.isWellFormed();
    const holders = await visit.boxes("#trail, .place");
    for (const [i, end] of (await visit.boxes(":is(#trail, .place) .file > :last-child")).entries())
      assert.ok(end.text.endsWith("gc.log.3") && end.right <= holders[i].right + 0.5);
    for (const chart of ["heap", "pauses", "promotion"])
      for (const x of [20, 400, 800, 1190]) {
        await visit.pointAt(chart, x, 0.9);
        const [{ left, right, top, bottom }] = await visit.boxes(".tooltip");
        assert.ok(left >= 0 && right <= PHONE.width && top >= 0 && bottom <= PHONE.height);
      }
  },

  async "on paper, the marks stand at their times, and the dark theme is light"(visit) {
    await visit.open(pages.leak());
    await visit.pressButton("Dark");
    const sheets = await printedSheets(visit);
    for (const { pixels } of sheets)
      assert.ok(pixels.reduce((sum, level) => sum + level, 0) / pixels.length > 220, "it is light");

    // The floor is on the canvas, and so gives the scale by which to check the marks above it.
    const [{ oom, end_s }] = (await visit.report()).runs;
    const sheet = sheets.find((sheet) => columnsOf(sheet, INK.forecast, 4).length > 0);
    assert.ok(sheet, "the point where the heap is full is printed");
    // The legend's sample of the floor is beyond the end of the line.
    const floor = columnsOf(sheet, INK.floor, 0);
    const end = floor.find((column, i) => !(floor[i + 1] - column < 20)) ?? NaN;
    const [first, last] = [oom.heap.floor[0].time_s ?? NaN, oom.heap.floor.at(-1)?.time_s ?? NaN];
    /** @type {(columns: number[], seconds: number) => boolean} */
    const standsAt = (columns, seconds) => {
      const wanted = floor[0] + ((end - floor[0]) * (seconds - first)) / (last - first);
      return columns.some((column) => Math.abs(column - wanted) < 8);
    };
    assert.ok(
      standsAt(columnsOf(sheet, INK.forecast, 4), (end_s ?? NaN) + (oom.remaining_s ?? NaN)),
    );
    assert.ok(oom.stages.length > 0);
    for (const { time_s } of oom.stages)
      assert.ok(standsAt(columnsOf(sheet, INK.warning, 10), time_s ?? NaN));

    await visit.settled();
    assert.equal(await visit.page.$eval("html", ({ dataset }) => dataset.theme), "dark");
    const [[canvas], [plot]] = [await visit.boxes("canvas"), await visit.boxes(".plot")];
    assert.equal(Math.round(canvas.width), Math.round(plot.width));
  },
};
