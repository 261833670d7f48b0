// What both the page and the text reports put into words must read the same.

import assert from "node:assert/strict";
import { test } from "node:test";

import { formatByName } from "../../tools/cli/html/page/scripts/base/figure_text.js";
import { shell } from "./gclog_build.js";

test("sizes, rates, times and percentages read as in the text reports", () => {
  const lines = shell("print_figures").trimEnd().split("\n");
  assert.ok(lines.length > 50000);
  for (const [unit, value, text] of lines.map((line) => line.split("\t")))
    assert.equal(formatByName(unit, Number(value)), text, `${value} as ${unit}`);
});
