// Saved class histograms, without a log.

visit({
  namesTheSuspect() {
    expectText("h1", "Leak$Order grows fastest");
    expectText(".suspects", "272,000 objects");
    expectWellFormed();
  },
});
