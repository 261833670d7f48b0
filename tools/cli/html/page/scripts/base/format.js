// Figures as people read them, in the units of the text reports. What is unknown reads as a dash.

const UNKNOWN = "–";
const SIZE_UNITS = ["B", "KiB", "MiB", "GiB", "TiB", "PiB"];
const SLOW_BYTES_PER_S = 10240;
const MINUTE = 60;
const HOUR = 3600;
const DAY = 86400;

const COLLECTOR_TITLES = {
  serial: "Serial",
  parallel: "Parallel",
  cms: "CMS",
  g1: "G1",
  zgc: "ZGC",
  shenandoah: "Shenandoah",
  epsilon: "Epsilon",
};

function threeDigits(number) {
  const size = Math.abs(number);
  return number.toFixed(size === 0 || size >= 99.95 ? 0 : size >= 9.995 ? 1 : 2);
}

function formatCount(count) {
  return count?.toLocaleString("en-US") ?? UNKNOWN;
}

function counted(count, noun) {
  return `${formatCount(count)} ${noun}${count === 1 ? "" : "s"}`;
}

function formatSize(bytes) {
  if (bytes == null) return UNKNOWN;
  let unit = 0;
  for (; Math.abs(bytes) >= 1024 && unit + 1 < SIZE_UNITS.length; unit++) bytes /= 1024;
  return `${Number.isInteger(bytes) ? bytes : threeDigits(bytes)} ${SIZE_UNITS[unit]}`;
}

function formatRate(bytesPerSecond, hourly = false) {
  if (bytesPerSecond == null) return UNKNOWN;
  const slow = bytesPerSecond !== 0 && Math.abs(bytesPerSecond) < SLOW_BYTES_PER_S;
  return slow || hourly
    ? `${formatSize(bytesPerSecond * HOUR)}/h`
    : `${formatSize(bytesPerSecond)}/s`;
}

function twoUnits(smaller, perLarger, [largerName, smallerName]) {
  const whole = Math.round(smaller);
  return `${Math.floor(whole / perLarger)}${largerName} ${whole % perLarger}${smallerName}`;
}

function formatSeconds(seconds) {
  if (seconds == null) return UNKNOWN;
  if (seconds >= 2 * DAY) return twoUnits(seconds / HOUR, 24, "dh");
  if (seconds >= HOUR) return twoUnits(seconds / MINUTE, 60, "hm");
  if (seconds >= 2 * MINUTE) return twoUnits(seconds, 60, "ms");
  if (Math.abs(seconds) >= 0.9995 || seconds === 0) return `${threeDigits(seconds)} s`;
  if (Math.abs(seconds) >= 0.0001) return `${threeDigits(seconds * 1e3)} ms`;
  return `${threeDigits(seconds * 1e6)} µs`;
}

function formatMs(ms) {
  return formatSeconds(ms == null ? null : ms / 1000);
}

/** Near either end, the distance from it is what matters. */
function formatPercent(percent) {
  if (percent == null) return UNKNOWN;
  const distance = Math.min(Math.abs(percent), Math.abs(100 - percent));
  const decimals =
    distance === 0 || distance >= 20 ? 0 : distance >= 1 ? 1 : distance >= 0.01 ? 2 : 3;
  return `${percent.toFixed(decimals)}%`;
}

/** To the second, in the log's own zone. */
function formatDate(date) {
  return date?.slice(0, 19).replace("T", " ") ?? UNKNOWN;
}

function formatWhen(moment) {
  return moment.date ? formatDate(moment.date) : formatSeconds(moment.time_s);
}

function baseName(path) {
  return path.slice(path.lastIndexOf("/") + 1);
}

function formatPlace({ file, line }) {
  return file && line ? `${baseName(file)}:${line}` : UNKNOWN;
}

/** For a figure whose name ends in its unit. */
function formatByName(name, value) {
  if (name.endsWith("_bytes_per_s")) return formatRate(value);
  if (name.endsWith("_bytes")) return formatSize(value);
  if (name.endsWith("_percent")) return formatPercent(value);
  if (name.endsWith("_ms")) return formatMs(value);
  return name.endsWith("_s") ? formatSeconds(value) : formatCount(value);
}

/** "evacuation-fails" becomes "Evacuation fails". */
function capitalized(word) {
  return word[0].toUpperCase() + word.slice(1).replaceAll("-", " ");
}

function collectorTitle(run) {
  const title = COLLECTOR_TITLES[run.collector] ?? run.collector ?? "Unknown collector";
  return run.jvm.generational_mode ? `Generational ${title}` : title;
}
