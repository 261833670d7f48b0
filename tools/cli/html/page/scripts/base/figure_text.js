// Figures as people read them. What is unknown reads as a dash. Those that the text reports print
// too must read the same there, which tests/html/figure_text.test.js holds them to.

/** @import { Figure, Moment } from "../report_types.js" */

export const UNKNOWN = "–";
const SIZE_UNITS = ["B", "KiB", "MiB", "GiB", "TiB", "PiB"];
const SLOW_BYTES_PER_S = 10240;
export const MINUTE = 60;
export const HOUR = 3600;
export const DAY = 86400;

/**
 * Like printf, and unlike toFixed(), this rounds an exact half to the even digit.
 * @param {number} number
 * @param {number} decimals
 */
function fixed(number, decimals) {
  const exact = number.toFixed(100);
  const end = exact.indexOf(".") + 1 + decimals;
  const down = exact.slice(0, decimals ? end : end - 1);
  return /^50*$/.test(exact.slice(end)) && /[02468]$/.test(down) ? down : number.toFixed(decimals);
}

/** @param {number} number */
function threeDigits(number) {
  const size = Math.abs(number);
  return fixed(number, size === 0 || size >= 99.95 ? 0 : size >= 9.995 ? 1 : 2);
}

/** @param {Figure | undefined} count */
export function formatCount(count) {
  return count?.toLocaleString("en-US") ?? UNKNOWN;
}

/**
 * @param {number} count
 * @param {string} noun
 */
export function counted(count, noun) {
  return `${formatCount(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/** @param {Figure | undefined} bytes */
export function formatSize(bytes) {
  if (bytes == null) return UNKNOWN;
  let unit = 0;
  for (; Math.abs(bytes) >= 1024 && unit + 1 < SIZE_UNITS.length; unit++) bytes /= 1024;
  return `${Number.isInteger(bytes) ? bytes : threeDigits(bytes)} ${SIZE_UNITS[unit]}`;
}

/**
 * @param {Figure | undefined} bytesPerSecond
 * @param {boolean} hourly
 */
export function formatRate(bytesPerSecond, hourly = false) {
  if (bytesPerSecond == null) return UNKNOWN;
  const slow = bytesPerSecond !== 0 && Math.abs(bytesPerSecond) < SLOW_BYTES_PER_S;
  return slow || hourly
    ? `${formatSize(bytesPerSecond * HOUR)}/h`
    : `${formatSize(bytesPerSecond)}/s`;
}

/**
 * @param {number} smaller
 * @param {number} perLarger
 * @param {string} names
 */
function twoUnits(smaller, perLarger, names) {
  const whole = Math.round(smaller);
  return `${Math.floor(whole / perLarger)}${names[0]} ${whole % perLarger}${names[1]}`;
}

/** @param {Figure | undefined} seconds */
export function formatSeconds(seconds) {
  if (seconds == null) return UNKNOWN;
  if (seconds >= 2 * DAY) return twoUnits(seconds / HOUR, 24, "dh");
  if (seconds >= HOUR) return twoUnits(seconds / MINUTE, 60, "hm");
  if (seconds >= 2 * MINUTE) return twoUnits(seconds, 60, "ms");
  if (Math.abs(seconds) >= 0.9995 || seconds === 0) return `${threeDigits(seconds)} s`;
  if (Math.abs(seconds) >= 0.0001) return `${threeDigits(seconds * 1e3)} ms`;
  return `${threeDigits(seconds * 1e6)} us`;
}

/** @param {Figure | undefined} ms */
export function formatMs(ms) {
  return formatSeconds(ms == null ? null : ms / 1000);
}

/**
 * Near either end, the distance from it is what matters.
 * @param {Figure | undefined} percent
 */
export function formatPercent(percent) {
  if (percent == null) return UNKNOWN;
  const distance = Math.min(Math.abs(percent), Math.abs(100 - percent));
  const decimals =
    distance === 0 || distance >= 20 ? 0 : distance >= 1 ? 1 : distance >= 0.01 ? 2 : 3;
  return `${fixed(percent, decimals)}%`;
}

/**
 * To the second, in the log's own zone.
 * @param {string | null} date
 */
export function formatDate(date) {
  return date?.slice(0, 19).replace("T", " ") ?? UNKNOWN;
}

/** @param {Moment} moment */
export function formatWhen(moment) {
  return moment.date ? formatDate(moment.date) : formatSeconds(moment.time_s);
}

/** @param {string} path */
export function baseName(path) {
  return path.slice(path.lastIndexOf("/") + 1);
}

/** @param {Pick<Moment, "file" | "line">} moment */
export function formatPlace({ file, line }) {
  return file && line ? `${baseName(file)}:${line}` : UNKNOWN;
}

/**
 * For a figure whose name ends in its unit.
 * @param {string} name
 * @param {Figure} value
 */
export function formatByName(name, value) {
  if (name.endsWith("_bytes_per_s")) return formatRate(value);
  if (name.endsWith("_bytes")) return formatSize(value);
  if (name.endsWith("_percent")) return formatPercent(value);
  if (name.endsWith("_ms")) return formatMs(value);
  return name.endsWith("_s") ? formatSeconds(value) : formatCount(value);
}

/**
 * "evacuation-fails" becomes "Evacuation fails".
 * @param {string} word
 */
export function capitalized(word) {
  return word[0].toUpperCase() + word.slice(1).replaceAll("-", " ");
}

/**
 * @param {Figure | undefined} before
 * @param {Figure | undefined} after
 */
export function formatChange(before, after) {
  return before == null ? formatSize(after) : `${formatSize(before)} → ${formatSize(after)}`;
}

/**
 * "2.50 ms" becomes "2.5 ms".
 * @param {string} figure
 */
export function withoutZeros(figure) {
  return figure.replace(/\.0+ |(\.\d*[1-9])0+ /, "$1 ");
}

/**
 * Such as "1h 5m 2.5s", exact to the millisecond.
 * @param {number} seconds
 */
export function formatUptime(seconds) {
  let ms = Math.round(Math.max(seconds, 0) * 1000);
  const parts = [];
  for (const [name, length] of Object.entries({ d: DAY, h: HOUR, m: MINUTE })) {
    if (ms >= length * 1000) parts.push(Math.floor(ms / (length * 1000)) + name);
    ms %= length * 1000;
  }
  if (ms > 0 || parts.length === 0) parts.push(`${ms / 1000}s`);
  return parts.join(" ");
}
