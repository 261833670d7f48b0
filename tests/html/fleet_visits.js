// The views of many runs, of a comparison, and of saved histograms.

import assert from "node:assert/strict";

import { DESKTOP } from "./browser_visit.js";
import { pages } from "./sample_pages.js";

/** @import { Visit } from "./browser_visit.js" */

const LINKS = ".fleet a.run";

/** @param {Visit} visit */
const toneOfBanner = ({ page }) =>
  page.$eval(".verdict", (banner) => banner.getAttribute("data-tone"));

/** @param {Visit} visit */
function readersPlace({ page }) {
  return page.evaluate(() => ({
    scrollY,
    focus: document.activeElement?.getAttribute("href"),
    filter: document.querySelector("input")?.value,
    order: [...document.querySelectorAll(".fleet a")].map((link) => link.textContent),
  }));
}

/** @type {Record<string, (visit: Visit) => Promise<void>>} */
export const fleetVisits = {
  async "JVMs that stand still are not green, though their memory is level"(visit) {
    await visit.open(pages.stalledFleet());
    assert.equal(await toneOfBanner(visit), "critical");
    assert.deepEqual(await visit.texts('[data-tone="good"]'), []);
    await visit.click(LINKS);
    await visit.page.waitForSelector(".tiles");
    assert.equal(await toneOfBanner(visit), "critical");
    assert.doesNotMatch(await visit.text("h1"), /stable/);
  },

  async "runs are grouped by service, and can be sorted and filtered by several words"(visit) {
    await visit.open(pages.fleet());
    assert.deepEqual((await visit.texts(".service")).sort(), [
      "billing.log12 runs",
      "cart.log12 runs",
      "search.log14 runs",
    ]);
    await visit.pressButton("By service");
    assert.deepEqual((await visit.texts(LINKS)).slice(0, 2).sort(), [
      "billing-3.log",
      "cart-7.log",
    ]);
    await visit.pressButton("Max pause");
    assert.deepEqual((await visit.texts(LINKS)).slice(0, 3), [
      "billing-3.log",
      "cart-7.log",
      "search-12.log",
    ]);
    await visit.pressButton("Max pause");
    assert.equal(await visit.text(LINKS), "search-2.log");
    await visit.pressButton("Log");
    assert.deepEqual((await visit.texts(LINKS)).slice(8, 10), ["billing-9.log", "billing-10.log"]);
    await visit.page.type(".fleet input", "LEAKING  cart");
    assert.deepEqual(
      [await visit.texts(LINKS), await visit.text(".fleet .count")],
      [["cart-7.log"], "1 of 38"],
    );
    await visit.page.setViewport({ width: 720, height: 900 });
    await visit.isWellFormed();
  },

  async "the table's heading stays in view"(visit) {
    await visit.open(pages.fleet());
    await visit.page.evaluate(() => scrollTo(0, 900));
    assert.equal(Math.round((await visit.boxes(".fleet thead th"))[0].top), 0);
  },

  async "restarts follow each other on the time line"(visit) {
    await visit.open(pages.fleet());
    const bars = await visit.boxes('.lane a[title^="search-2.log"]');
    const [{ left, width }] = await visit.boxes(".lane");
    // The fleet's logs run from 10:00:30 for 32 minutes.
    assert.deepEqual(
      bars.map((bar) => Math.round((32 * (bar.left - left)) / width)),
      [0, 11, 22],
    );
    assert.equal(new Set(bars.map(({ top }) => top)).size, 1);
  },

  async "Back finds the scroll position, filter, order and focus, every time"(visit) {
    await visit.open(pages.fleet(), { ...DESKTOP, height: 600 });
    await visit.page.type(".fleet input", "g1 log");
    await visit.pressButton("Max pause");
    const links = await visit.page.$$(LINKS);
    for (let round = 0; round < 42; round++) {
      const link = links[(round * 7) % links.length];
      await link.evaluate((element) => element.scrollIntoView({ block: "center" }));
      const focus = await link.evaluate((element) => element.getAttribute("href"));
      const left = { ...(await readersPlace(visit)), focus };
      await link.click();
      await visit.page.waitForSelector(".tiles");
      assert.equal(await visit.page.evaluate(() => scrollY), 0);
      if (round % 6 === 5) await visit.page.click("#trail a");
      else await visit.page.evaluate((y) => (scrollTo(0, y), history.back()), 40 * round);
      await visit.page.waitForSelector(".fleet");
      await visit.settled();
      assert.deepEqual(await readersPlace(visit), left, `round ${round}`);
    }
  },

  async "a link leads to the same JVM once a log is added, and never to another"(visit) {
    await visit.open(pages.largerFleet());
    const [cart, auth] = await Promise.all(
      ["cart-7.log", "auth-1.log"].map((name) =>
        visit.page.$eval(`${LINKS}[title="${name}"]`, (link) => link.getAttribute("href") ?? ""),
      ),
    );
    await visit.open(pages.fleet(), DESKTOP, cart);
    await visit.shows("#trail", "cart-7.log");
    await visit.open(pages.fleet(), DESKTOP, auth);
    assert.match((await visit.boxes(".notice"))[0].text, /a run that this page does not have/);
  },

  async "a page of several logs names the class that grows"(visit) {
    await visit.open(pages.collectors());
    await visit.shows(".growing", "Leak$Order grows fastest");
  },

  async "a comparison tells its sides apart, and gives a large change as a ratio"(visit) {
    await visit.open(pages.compared());
    assert.deepEqual(await visit.texts(".side a"), ["before/gc.log", "after/gc.log"]);
    assert.match(
      (await visit.texts("tbody tr")).join("\n"),
      /^Median pause10\.0 ms8\.00 s.*800.*worse$/m,
    );
    assert.notEqual(await toneOfBanner(visit), "good");
    assert.ok(
      (await visit.pixelsIn("pauses", "side-a")) > 0 &&
        (await visit.pixelsIn("pauses", "side-b")) > 0,
    );
    await visit.isWellFormed();
    await visit.click('.side a[href="#b"]');
    await visit.page.waitForSelector(".tiles");
    await visit.shows("#trail", "after/gc.log");
  },

  async "a comparison with a log that has no figures judges nothing"(visit) {
    await visit.open(pages.comparedWithNothing());
    assert.doesNotMatch(await visit.text("h1"), /better|worse/);
    assert.deepEqual(await visit.texts("td .badge"), []);
    await visit.isWellFormed();
  },

  async "saved histograms show their suspect and their order"(visit) {
    await visit.open(pages.histograms());
    await visit.shows("h1", "Leak$Order grows fastest");
    await visit.shows(".suspects", "272,000 objects");
    assert.deepEqual(await visit.texts(".order code"), [
      "jcmd-8.txt:4",
      "jcmd-9.txt:4",
      "jcmd-10.txt:4",
    ]);
    await visit.isWellFormed();
  },

  async "saved histograms say when their order is unknown, or their processes differ"(visit) {
    await visit.open(pages.unorderedHistograms());
    await visit.shows("h1", "order", "unknown");
    await visit.shows("main", "Leak$Order", "more than one process");
  },
};
