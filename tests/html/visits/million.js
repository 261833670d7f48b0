// A million pauses of 1 to 3 ms, among which every 10,007th takes 500 ms.

visit({
  everySpikeCanBeReached() {
    expectText(".thinned", "of 1,000,000 events are drawn");
    const { gc_id, duration_ms } = report.runs[0].timeline.events;
    const spikes = Array.from({ length: 99 }, (_, i) => (i + 1) * 10007);
    expectEqual(
      gc_id.filter((_, row) => duration_ms[row] === 500),
      spikes,
    );
    point("pauses", "pointermove", 0.50035, 0);
    expectText("#chart-pauses .tooltip", "GC(500350)");
    expectText("#chart-pauses .tooltip", "gc.log:500355");
  },
});
