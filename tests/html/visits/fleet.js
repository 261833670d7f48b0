// The recorded logs of every collector, and a few that are thin, in one page.

visit({
  listsTheRunsByUrgency() {
    expectEqual(all(".fleet tbody tr").length, report.runs.length);
    expectText(".fleet tbody tr", "exhausted");
    expectWellFormed();
  },

  filters() {
    Object.assign(one(".fleet input"), { value: "EPSILON" }).dispatchEvent(new Event("input"));
    expectEqual(all(".fleet tbody tr:not([hidden])").length, 1);
  },

  async everyRunOpensAndEveryLinkLeadsToTheCharts() {
    for (const [i, run] of report.runs.entries()) {
      await go(one(`a[href="#run-${i + 1}"]`));
      expectText(".asides", run.name);
      expectWellFormed();
      if (run.name.includes("classes/")) expectText(".suspects", "Leak$Order");
      if (run.name === "empty.log") expectText(".charts", "no collections to draw");
      else expect(pixelsIn("heap", "heap") + pixelsIn("heap", "floor") > 0, `${run.name} is drawn`);
      if (run.name === "untimed.log") expectText(".range", "Events 0 to 3");
      for (const link of all(".story button.place")) {
        link.click();
        expect(all(".evidence").length > 0, `${link.textContent} is marked`);
      }
      expectWellFormed();
      await go(one("#trail a"));
    }
  },
});
