// A log whose cause and file name try to end the script element and run one of their own.

// Escaped, as this file is put in a script element too.
const CAUSE = "\x3c/script>\x3cscript>ran=1\x3c/script>\x3c!--";
const FILE = "a\x3c/script>\x3cimg src=x onerror=ran=1>.log";

visit({
  bothStayText() {
    press("pauses", "m");
    expectText("#chart-pauses .tooltip .cause", CAUSE);
    expectText("#chart-pauses .tooltip code", "script><img src=x onerror=ran=1>.log:");
    expectText("table", CAUSE);
    expectText(".asides", FILE);
    expectEqual(all("img").length, 0);
    expect(!("ran" in window), "no script of the log's has run");
  },
});
