// Small logs of G1 whose every figure is known, in a heap of 1000 regions of 1 MiB.

import { mkdirSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";

/**
 * @typedef {object} SamplePause
 * @property {number} startS
 * @property {number} ms
 * @property {number} old Regions after it.
 * @property {number} [promoted]
 * @property {string} [title]
 * @property {Record<string, number>} [phases]
 * @property {string} [cpu]
 */

/**
 * A clock that was set to `start` at launch.
 * @param {string} start
 * @returns {(uptimeS: number) => string}
 */
export function clockFrom(start, zone = "+0000") {
  return (uptimeS) =>
    new Date(Date.parse(`${start}Z`) + Math.round(uptimeS * 1000)).toISOString().replace("Z", zone);
}

/**
 * Each pause empties 100 regions of eden.
 * @param {SamplePause[]} pauses
 * @param {(uptimeS: number) => string} [dateAt]
 */
export function g1Log(pauses, dateAt) {
  /** @type {(s: number, tags: string, text: string) => string} */
  const line = (s, tags, text) =>
    `${dateAt ? `[${dateAt(s)}]` : ""}[${s.toFixed(3)}s][info][${tags}] ${text}\n`;
  const lines = [
    line(0.002, "gc", "Using G1"),
    line(0.002, "gc,init", "Version: 21.0.1+8 (release)"),
    line(0.002, "gc,init", "Heap Region Size: 1M"),
    line(0.002, "gc,init", "Heap Max Capacity: 1000M"),
  ];
  for (const [id, pause] of pauses.entries()) {
    const { startS, ms, old, promoted = 0, title = "Young (Normal) (G1 Evacuation Pause)" } = pause;
    const seconds = (ms / 1000).toFixed(2);
    /** @type {(tags: string, text: string) => string} */
    const atEnd = (tags, text) => line(startS + ms / 1000, tags, `GC(${id}) ${text}`);
    lines.push(
      line(startS, "gc,start", `GC(${id}) Pause ${title}`),
      ...Object.entries(pause.phases ?? {}).map(([name, ms]) =>
        atEnd("gc,phases", `  ${name}: ${ms.toFixed(1)}ms`),
      ),
      atEnd("gc,heap", "Eden regions: 100->0(100)"),
      atEnd("gc,heap", "Survivor regions: 0->0(10)"),
      atEnd("gc,heap", `Old regions: ${old - promoted}->${old}`),
      atEnd("gc,heap", "Humongous regions: 20->20"),
      atEnd(
        "gc",
        `Pause ${title} ${old - promoted + 120}M->${old + 20}M(1000M) ${ms.toFixed(3)}ms`,
      ),
      atEnd("gc,cpu", pause.cpu ?? `User=${seconds}s Sys=0.00s Real=${seconds}s`),
    );
  }
  return lines.join("");
}

/**
 * A pause every 10 s, each of which adds 5 MiB. GC(59) is a long full collection, and GC(82) is
 * long for its remembered sets.
 * @returns {SamplePause[]}
 */
export function leak(youngMs = 10) {
  return Array.from({ length: 120 }, (_, id) => {
    const pause = { startS: 10 * (id + 1), ms: youngMs, old: 195 + 5 * id, promoted: 5 };
    if (id % 20 === 19) return { ...pause, title: "Full (System.gc())", ms: id === 59 ? 2500 : 50 };
    const phases = { "Merge Heap Roots": id === 82 ? 391 : 1, "Evacuate Collection Set": 8 };
    if (id === 82) return { ...pause, ms: 400, phases, cpu: "User=0.75s Sys=0.02s Real=0.40s" };
    return {
      ...pause,
      phases,
      title: id % 4 === 1 ? "Young (Mixed) (G1 Evacuation Pause)" : undefined,
    };
  });
}

/**
 * A level heap, with a pause every 10 s.
 * @returns {SamplePause[]}
 */
export function steady(ms = 10, count = 60) {
  return Array.from({ length: count }, (_, id) => ({
    startS: 10 * (id + 1),
    ms,
    old: 200,
    title: id % 4 === 1 ? "Young (Mixed) (G1 Evacuation Pause)" : undefined,
  }));
}

/**
 * @param {string} path
 * @param {string} text
 */
export function save(path, text) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
}
