// The log of write_leak() in test_browser.c: 20 minutes of a leak, with one long pause half way.

visit({
  opensWithTheVerdict() {
    expectText("h1", "The heap is leaking");
    expectText(".finding", "The heap leaks");
    expectEqual(chartTitles(), ["Heap", "Pauses", "Allocation", "Promotion", "Regions"]);
    expectWellFormed();
  },

  drawsTheFloorTheLimitAndTheForecast() {
    expect(pixelsIn("heap", "floor") > 100, "the floor is drawn");
    expect(pixelsIn("heap", "forecast") > 100, "the forecast is drawn");
    expect(pixelsIn("pools", "humongous") > 100, "humongous regions are drawn");
    expectText("#chart-heap .limit", "Limit 1000 MiB");
    expectText("#chart-heap .full", "Full in");
    expect(shownRange().to > 1200 + report.runs[0].oom.remaining_s, "the axis reaches the limit");
  },

  hoveringTellsTheEventAndItsLine() {
    point("pauses", "pointermove", 600 / shownRange().to, 0);
    for (const part of ["GC(59) Full", "System.gc()", "2.50 s", "610 MiB → 510 MiB", "gc.log:423"])
      expectText("#chart-pauses .tooltip", part);
    expectEqual(all(".crosshair:not([hidden])").length, 5);
    point("pauses", "pointerleave", 0);
    expect(one("#chart-pauses .tooltip").hidden, "the tooltip goes with the pointer");
  },

  async draggingZoomsEveryChart() {
    const whole = shownRange();
    point("heap", "pointerdown", 0.01);
    point("heap", "pointermove", 0.06);
    point("heap", "pointerup", 0.06);
    await settled();
    expect(Math.abs(shownRange().width / whole.width - 0.05) < 0.005, "a twentieth is shown");
    expectEqual(pixelsIn("pauses", "full"), 0);
    click("Reset");
    await settled();
    expectEqual(shownRange(), whole);
    expect(pixelsIn("pauses", "full") > 0, "the full collection is back");
  },

  aFindingZoomsToItsEvidence() {
    one('[data-id="long-pause"] .place').click();
    const { from, to, width } = shownRange();
    expect(from < 600 && to > 600 && width < 600, `${from} to ${to} closes in on 600`);
    expectText("#chart-pauses .tooltip", "gc.log:423");
    expectEqual(document.activeElement.ariaLabel, "Pauses chart");
  },

  keysStepZoomAndPan() {
    press("pauses", "ArrowRight");
    expectText("#chart-pauses .tooltip", "GC(60)");
    press("pauses", "m");
    expectText("#chart-pauses .tooltip", "GC(59)");
    const { width } = shownRange();
    press("pauses", "+");
    expect(Math.abs(shownRange().width - width / 2) < 1e-6, "+ halves the range");
    const { from } = shownRange();
    press("pauses", "ArrowRight", true);
    expect(shownRange().from > from, "shift and an arrow pan");
    press("pauses", "0");
    press("pauses", "Home");
    expectText("#chart-pauses .tooltip", "GC(0)");
  },

  async theLegendHidesALayer() {
    click("Floor");
    await settled();
    expectEqual(pixelsIn("heap", "floor"), 0);
    click("Floor");
  },

  async theOtherThemeRedrawsTheCharts() {
    const before = getComputedStyle(document.body).backgroundColor;
    click("Dark");
    await settled();
    expect(getComputedStyle(document.body).backgroundColor !== before, "the page changes colour");
    expect(pixelsIn("heap", "floor") > 100, "the floor has the new theme's colour");
  },
});
