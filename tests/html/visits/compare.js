// Two logs of write_leak(), of which B's young pauses take twice as long.

visit({
  showsWhatChanged() {
    const median = all("tbody tr").find((row) => row.textContent.startsWith("Median pause"));
    const cells = [...median.cells].map(({ textContent }) => textContent);
    expectEqual(cells, ["Median pause", "10.0 ms", "20.0 ms", "", "+100% worse"]);
    expect(pixelsIn("pauses", "side-a") > 0 && pixelsIn("pauses", "side-b") > 0, "both are drawn");
    expectWellFormed();
  },

  async eachSideOpens() {
    await go(all(".side a")[1]);
    expectText("#trail", "b.log");
    expectText("h1", "The heap is leaking");
  },
});
