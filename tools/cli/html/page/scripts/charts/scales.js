// Vertical scales. Each gives {min, max, ticks} for values from `least` to `most`.

const TICK_COUNT = 4.5;
const HEADROOM = 1.06;
const SHORTEST_MS = 0.001;

function linearScale(most, step) {
  const max = most * HEADROOM;
  return { min: 0, max, ticks: multiplesWithin(0, max, step) };
}

function sizeScale(least, most) {
  most = Math.max(most, 1024);
  return linearScale(most, 2 ** Math.ceil(Math.log2(most / TICK_COUNT)));
}

function durationScale(least, most) {
  most = Math.max(most, SHORTEST_MS);
  return linearScale(most, roundStep(most / TICK_COUNT));
}

function logarithmicScale(least, most) {
  const lowest = Math.floor(Math.log10(clamp(least, SHORTEST_MS, Math.max(most, SHORTEST_MS))));
  const max = Math.max(most * 1.6, 10 ** (lowest + 1));
  const ticks = multiplesWithin(lowest, Math.log10(max), 1).map((power) => 10 ** power);
  return { min: 10 ** lowest, max, ticks };
}

/** "2.50 ms" becomes "2.5 ms". */
function withoutZeros(figure) {
  return figure.replace(/\.0+ |(\.\d*[1-9])0+ /, "$1 ");
}

const SIZES = { scale: sizeScale, format: formatSize, tick: formatSize };
const RATES = { scale: sizeScale, format: formatRate, tick: (bytes) => `${formatSize(bytes)}/s` };
const DURATIONS = { scale: durationScale, format: formatMs, tick: formatMs };
