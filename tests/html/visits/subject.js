// The page of `gclog pauses`, for a log with a gap in it.

visit({
  opensWithItsOwnChart() {
    expectEqual(chartTitles()[0], "Pauses");
  },

  marksTheGap() {
    const { left, width } = one("#chart-heap .gap").style;
    expectEqual(
      [left, width].map((share) => Math.round(parseFloat(share))),
      [30, 41],
    );
  },
});
