// What both the page and the text reports put into words must read the same.

import assert from "node:assert/strict";
import { test } from "node:test";

import {
  collectorTitle,
  formatByName,
} from "../../tools/cli/html/page/scripts/base/figure_text.js";
import { shell } from "./gclog_build.js";

test("sizes, rates, times and percentages read as in the text reports", () => {
  const lines = shell("print_figures").trimEnd().split("\n");
  assert.ok(lines.length > 50000);
  for (const [unit, value, text] of lines.map((line) => line.split("\t")))
    assert.equal(formatByName(unit, Number(value)), text, `${value} as ${unit}`);
});

test("collectors are named as in the text reports", () => {
  const logs = "fixtures/jdk[12]*.log* fixtures/jdk8/cms*";
  const text = shell(`COLUMNS=500 gclog pauses ${logs}`);
  for (const run of JSON.parse(shell(`gclog pauses --format json ${logs}`)).runs)
    assert.match(text, new RegExp(`, run ${run.id}:\\s${collectorTitle(run)},`));
});
