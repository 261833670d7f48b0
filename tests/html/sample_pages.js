// The pages that the visits open. Each is made when it is first asked for.

import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

import { shell, SOURCE } from "./gclog_build.js";
import { clockFrom, g1Log, leak, save, steady } from "./sample_logs.js";

export const SCRATCH = mkdtempSync(join(tmpdir(), "gclog-page-"));
process.on("exit", () => rmSync(SCRATCH, { recursive: true }));

const FIXTURES = `'${SOURCE}/fixtures'`;
export const MARKUP_CAUSE = "</script><script>ran=1</script><!--";
export const MARKUP_FILE = "a</script><img src=x onerror=ran=1>.log";

/**
 * @param {string} command
 * @param {() => Record<string, string>} [logs] The text of each file that the command reads.
 * @returns {() => string} Gives the page's path.
 */
function page(command, logs = () => ({})) {
  let folder = "";
  return () => {
    if (!folder) {
      folder = mkdtempSync(join(SCRATCH, "page-"));
      for (const [name, text] of Object.entries(logs())) save(join(folder, name), text);
      shell(`${command} --format html -o page.html`, folder);
    }
    return join(folder, "page.html");
  };
}

/** Twelve pods each of three services. One leaks, one stands still, and one restarted twice. */
function fleetLogs() {
  /** @type {Record<string, string>} */
  const logs = {};
  for (const [s, service] of ["billing", "cart", "search"].entries())
    for (let pod = 1; pod <= 12; pod++) {
      const clock = clockFrom(`2027-01-02T10:${10 + pod}:0${s}`);
      logs[`${service}-${pod}.log`] = g1Log(steady(10 + pod + s / 4), clock);
    }
  logs["cart-7.log"] = g1Log(leak(), clockFrom("2027-01-02T10:05:00"));
  logs["billing-3.log"] = g1Log(steady(9000), clockFrom("2027-01-02T10:06:00"));
  logs["search-2.log"] = ["10:00", "10:11", "10:22"]
    .map((time, i) => g1Log(steady(5 + i), clockFrom(`2027-01-02T${time}:30`)))
    .join("");
  return logs;
}

/** GC(n) starts at n.6 s, less its length: 1 to 3 ms, or 500 ms for every 10,007th. */
export const manyPausesMs = (/** @type {number} */ id) =>
  id && id % 10007 === 0 ? 500 : 1 + (id % 3);

export const pages = {
  leak: page("gclog report gc.log.3", () => ({ "gc.log.3": g1Log(leak()) })),
  slowLeak: page("gclog report --max-heap 3g gc.log", () => ({ "gc.log": g1Log(leak()) })),
  verySlowLeak: page("gclog report --max-heap 5g gc.log", () => ({ "gc.log": g1Log(leak()) })),
  exhausted: page(`gclog report ${FIXTURES}/jdk17-g1-leak.log`),
  longName: page("gclog report *.3", () => ({
    [`${"a-service-with-a-long-name-".repeat(4)}gc.log.3`]: g1Log(
      leak(),
      clockFrom("2027-01-02T23:50:00"),
    ),
  })),
  summerTime: page("gclog report gc.log", () => {
    const [winter, summer] = [
      clockFrom("2027-03-28T01:50:00", "+0100"),
      clockFrom("2027-03-28T02:50:00", "+0200"),
    ];
    return { "gc.log": g1Log(leak(), (s) => (s < 600 ? winter(s) : summer(s))) };
  }),
  gap: page("gclog pauses gc.log", () => ({
    "gc.log": g1Log(steady(10, 100)).replace(/^.*GC\([3-6]\d\).*\n/gm, ""),
  })),
  markup: page("gclog report a?/*.log", () => ({
    [MARKUP_FILE]: g1Log([{ startS: 1, ms: 5, old: 9, title: `Full (${MARKUP_CAUSE})` }]),
  })),
  million: page("gclog report gc.log", () => ({
    "gc.log":
      g1Log([]) +
      Array.from(
        { length: 1e6 },
        (_, id) =>
          `[${id}.600s][info][gc] GC(${id}) Pause Young (Normal) (G1 Evacuation Pause) ${700 + (id % 97)}M->${200 + (id % 89)}M(1000M) ${manyPausesMs(id)}.000ms\n`,
      ).join(""),
  })),
  collectors: page(
    `gclog report *.log ${FIXTURES}/jdk[12]*.log* ${FIXTURES}/jdk8/*.xz ${FIXTURES}/classes/jdk17-g1.log.xz`,
    () => ({
      "empty.log": g1Log([]),
      [`${"untimed".repeat(12)}.log`]:
        "[GC 8704K->834K(31680K), 0.0063 secs]\n[GC 9538K->910K(31680K), 0.0022 secs]\n" +
        "[Full GC 9614K->808K(31680K), 0.0790 secs]\n",
    }),
  ),
  fleet: page("gclog report *.log", fleetLogs),
  largerFleet: page("gclog report *.log", () => ({
    "auth-1.log": g1Log(steady(3), clockFrom("2027-01-01T10:00:00")),
    ...fleetLogs(),
  })),
  stalledFleet: page("gclog report *.log", () => ({
    "a.log": g1Log(steady(6200)),
    "b.log": g1Log(steady(9000)),
  })),
  compared: page("gclog compare before/gc.log after/gc.log", () => ({
    "before/gc.log": g1Log(steady(10)),
    "after/gc.log": g1Log(steady(8000)),
  })),
  comparedWithNothing: page("gclog compare a.log b.log", () => ({
    "a.log": g1Log(steady(10)),
    "b.log": g1Log([]),
  })),
  histograms: page(`gclog classes ${FIXTURES}/classes/jcmd-*.txt`),
  unorderedHistograms: page(
    `cp ${FIXTURES}/classes/jcmd-8.txt morning.txt; sed 1s/.*/77:/ ${FIXTURES}/classes/jcmd-10.txt >evening.txt; ` +
      "touch -r morning.txt evening.txt; gclog classes *.txt",
  ),
};
