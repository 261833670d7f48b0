// Opens reports in Chromium and Firefox, and works them with the mouse and keys as a reader does.

import assert from "node:assert/strict";
import { after, before, describe, test } from "node:test";
import { pathToFileURL } from "node:url";
import puppeteer from "puppeteer-core";

import { shell } from "./gclog_build.js";

/** @import { Browser, KeyInput, LaunchOptions, Page } from "puppeteer-core" */
/** @import { Report } from "../../tools/cli/html/page/scripts/report_types.js" */

export const DESKTOP = { width: 1400, height: 1000 };
export const PHONE = { width: 390, height: 844 };
const PATIENCE_MS = 300000;

/**
 * Each gets a profile of its own, and makes no traffic in the background.
 * @type {Record<string, LaunchOptions>}
 */
const BROWSERS = {
  chromium: {
    browser: "chrome",
    pipe: true,
    args: [
      "--disable-gpu",
      "--disable-quic",
      "--disable-sync",
      "--disable-background-networking",
      "--disable-component-update",
      ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []), // It refuses its sandbox to root.
    ],
  },
  "firefox-esr": {
    browser: "firefox",
    extraPrefsFirefox: {
      "network.dns.disabled": true,
      "network.captive-portal-service.enabled": false,
      "network.connectivity-service.enabled": false,
    },
  },
};

/** @param {string} name */
export function launch(name) {
  const executablePath = shell(`command -v ${name}`).trim();
  const patience = { timeout: PATIENCE_MS, protocolTimeout: PATIENCE_MS };
  return puppeteer.launch({ ...BROWSERS[name], ...patience, executablePath });
}

export class Visit {
  /** @type {string[]} */
  errors = [];

  /** @param {Page} page */
  constructor(page) {
    this.page = page;
    page.setDefaultTimeout(PATIENCE_MS);
    page.on("pageerror", (error) => this.errors.push(String(error)));
    page.on("console", (message) => message.type() === "error" && this.errors.push(message.text()));
  }

  /** @param {string} path */
  async open(path, size = DESKTOP, hash = "") {
    await this.page.setViewport(size);
    await this.page.goto(pathToFileURL(path) + hash);
    await this.settled();
  }

  /** Until what is due has been drawn. */
  settled() {
    return this.page.evaluate(
      () => new Promise((done) => requestAnimationFrame(() => setTimeout(done))),
    );
  }

  /** @returns {Promise<Report>} */
  async report() {
    return JSON.parse(await this.text("#report"));
  }

  /** @param {string} selector */
  texts(selector) {
    return this.page.$$eval(selector, (all) =>
      all.map(({ textContent }) => textContent.replaceAll("\u00a0", " ")),
    );
  }

  /** @param {string} selector */
  async text(selector) {
    const [text] = await this.texts(selector);
    assert.ok(text != null, `there is no ${selector}`);
    return text;
  }

  /**
   * @param {string} selector
   * @param {...string} parts
   */
  async shows(selector, ...parts) {
    const text = await this.text(selector);
    for (const part of parts) assert.ok(text.includes(part), `"${part}" is not in "${text}"`);
  }

  /**
   * The terms of a list, with their values.
   * @param {string} selector
   */
  async facts(selector) {
    const values = await this.texts(`${selector} dd`);
    const terms = await this.texts(`${selector} dt`);
    return Object.fromEntries(terms.map((term, i) => [term, values[i]]));
  }

  /**
   * Where the visible ones are in the window.
   * @param {string} selector
   */
  async boxes(selector) {
    const boxes = await this.page.$$eval(selector, (all) =>
      all.map((element) => {
        const { left, top, right, bottom, width, height } = element.getBoundingClientRect();
        return { left, top, right, bottom, width, height, text: element.textContent };
      }),
    );
    return boxes.filter(({ width }) => width > 0);
  }

  /** @param {string} selector */
  async click(selector) {
    await this.page.$eval(selector, (element) => element.scrollIntoView({ block: "center" }));
    await this.page.click(selector);
    await this.settled();
  }

  /** @param {string} label */
  async pressButton(label) {
    const buttons = await this.page.$$("button");
    const button = buttons[(await this.texts("button")).indexOf(label)];
    assert.ok(button, `there is no button "${label}"`);
    await button.evaluate((element) => element.scrollIntoView({ block: "center" }));
    await button.click();
    await this.settled();
  }

  /**
   * @param {string} chart
   * @param {...KeyInput} keys
   */
  async pressKeys(chart, ...keys) {
    await this.page.focus(`#chart-${chart} .plot`);
    for (const key of keys) await this.page.keyboard.press(key);
    await this.settled();
  }

  /** @param {string} selector */
  span(selector = ".range") {
    return this.page.$eval(selector, (element) => ({
      from: Number(element.getAttribute("data-from")),
      to: Number(element.getAttribute("data-to")),
    }));
  }

  /**
   * Scrolls to a chart, and moves the mouse to a time on it.
   * @param {string} chart
   * @param {number} x
   * @param {number} down As a share of its height.
   */
  async pointAt(chart, x, down = 0.5) {
    const overlay = `#chart-${chart} .overlay`;
    await this.page.$eval(overlay, (element) => element.scrollIntoView({ block: "center" }));
    const [{ left, top, width, height }] = await this.boxes(overlay);
    const { from, to } = await this.span();
    /** @type {[number, number]} */
    const place = [left + (width * (x - from)) / (to - from), top + down * height];
    await this.page.mouse.move(...place);
    return place;
  }

  /**
   * @param {string} chart
   * @param {number} from
   * @param {number} to
   */
  async drag(chart, from, to) {
    await this.pointAt(chart, from);
    await this.page.mouse.down();
    await this.pointAt(chart, to);
    await this.page.mouse.up();
    await this.settled();
  }

  /**
   * How many pixels of a chart are close to one of the theme's colours.
   * @param {string} chart
   * @param {string} color
   */
  pixelsIn(chart, color) {
    return this.page.$eval(
      `#chart-${chart} canvas`,
      (canvas, color) => {
        const hex = getComputedStyle(canvas).getPropertyValue(`--${color}`);
        const wanted = (hex.match(/\w\w/g) ?? []).map((pair) => parseInt(pair, 16));
        const data =
          canvas.getContext("2d")?.getImageData(0, 0, canvas.width, canvas.height).data ?? [];
        let count = 0;
        for (let at = 0; at < data.length; at += 4)
          if (data[at + 3] > 128 && wanted.every((level, i) => Math.abs(data[at + i] - level) < 6))
            count++;
        return count;
      },
      color,
    );
  }

  /** The page fits the window, and no unknown figure has slipped through as a word of JavaScript. */
  async isWellFormed() {
    const { markup, excess } = await this.page.$eval("main", (main) => ({
      markup: main.innerHTML,
      excess: document.documentElement.scrollWidth - document.documentElement.clientWidth,
    }));
    assert.equal(markup.match(/.{0,60}\b(NaN|undefined|null|Infinity)\b/)?.[0], undefined);
    assert.equal(excess, 0, "the page is wider than the window");
  }
}

/**
 * Runs each test in each browser, or in the one that GCLOG_BROWSER names, in a tab of its own.
 * @param {Record<string, (visit: Visit) => Promise<void>>} tests
 */
export function inEachBrowser(tests) {
  const { GCLOG_BROWSER } = process.env;
  for (const name of GCLOG_BROWSER ? [GCLOG_BROWSER] : Object.keys(BROWSERS))
    describe(name, () => {
      /** @type {Browser} */
      let browser;
      before(async () => {
        browser = await launch(name);
      });
      after(() => browser.close());
      for (const [title, steps] of Object.entries(tests))
        test(title, async () => {
          const visit = new Visit(await browser.newPage());
          try {
            await steps(visit);
          } finally {
            await visit.page.close();
            assert.deepEqual(visit.errors, []);
          }
        });
    });
}
