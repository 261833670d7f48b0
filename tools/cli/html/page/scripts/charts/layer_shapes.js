// Layers as uPlot series.

import { clamp } from "../base/numbers.js";
import { envelopeOf, placeOf, pointsWithin } from "./chart_points.js";

/** @import { Layer, Point, Shape } from "../page_types.js" */
/** @import { Gap } from "../report_types.js" */
/** @import { SharedAxis } from "./shared_axis.js" */
/** @import { Chart } from "./time_chart.js" */

/** @typedef {import("uplot")} Plot */

const CROWDED_PIXELS = 2; // For each point.
const ENVELOPE_PIXELS = 3;

/**
 * @typedef {object} ShapeStyle
 * @property {number} width
 * @property {number[]} [dash]
 * @property {number[]} [fade] The fill's opacity at the top and at the bottom.
 * @property {number} [fillAlpha]
 * @property {number} [strokeAlpha]
 * @property {boolean} [envelope] Crowded points are drawn by their highs and lows.
 */

/** @type {Record<Shape, ShapeStyle>} */
const SHAPE_STYLES = {
  line: { width: 1.5 },
  trace: { width: 1.25, fillAlpha: 0.35, envelope: true },
  bold: { width: 2.5 },
  dashed: { width: 2, dash: [6, 4] },
  dotted: { width: 1, dash: [2, 3] },
  area: { width: 1.25, fade: [0.3, 0.03] },
  wash: { width: 1, strokeAlpha: 0.45, fade: [0.26, 0.08], envelope: true },
  band: { width: 1.25, fillAlpha: 0.45, envelope: true },
  cone: { width: 0, fillAlpha: 0.22 },
  // Dots have no outline. uPlot clips by the width, and so leaves those on an edge whole.
  dots: { width: 8, fillAlpha: 0.8 },
};

const ALARMING_COLORS = ["full", "degenerated", "stall"];

/**
 * @param {string} name
 * @param {number} alpha
 */
export function themeColor(name, alpha = 1) {
  const hex = getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
  return (
    hex +
    Math.round(alpha * 255)
      .toString(16)
      .padStart(2, "0")
  );
}

/**
 * @param {Plot} plot
 * @param {number} x
 */
function canvasX(plot, x) {
  return plot.valToPos(x, "x", true);
}

/**
 * A logarithmic scale has no place for 0.
 * @param {Plot} plot
 * @param {number} y
 * @param {boolean} onCanvas
 */
export function placeY(plot, y, onCanvas) {
  return plot.valToPos(Math.max(y, plot.scales.y.min ?? 0), "y", onCanvas);
}

/**
 * No line is drawn across a part of the log that is missing.
 * @param {Point[]} points
 * @param {Gap[]} gaps
 */
function splitAtGaps(points, gaps) {
  const cuts = [
    ...gaps.map((gap) => placeOf(points, (gap.from_s + gap.to_s) / 2)),
    ...[...points.keys()].filter((place) => points[place].resumes),
  ].sort((a, b) => a - b);
  const stretches = [0, ...cuts].map((start, i) => points.slice(start, cuts[i]));
  return stretches.filter((stretch) => stretch.length > 0);
}

/**
 * @param {Path2D} path
 * @param {Plot} plot
 * @param {Point} point
 * @param {number} radius
 */
function addDot(path, plot, point, radius) {
  const [x, y] = [canvasX(plot, point.x), placeY(plot, point.y, true)];
  path.moveTo(x + radius * uPlot.pxRatio, y);
  path.arc(x, y, radius * uPlot.pxRatio, 0, 2 * Math.PI);
}

/**
 * Dots shrink as a chart fills, but for the few that tell of trouble.
 * @param {Layer} layer
 * @param {Chart} chart
 * @param {number} pixels
 */
function dotRadius(layer, { axis, shownLayers }, pixels) {
  const peers = ALARMING_COLORS.includes(layer.color)
    ? [layer]
    : shownLayers.filter(({ shape }) => shape === "dots");
  const count = peers.flatMap(({ points }) => pointsWithin(points, axis)).length;
  return count > 1.5 * pixels ? 1.5 : count > pixels / 5 ? 2.2 : 3.2;
}

/**
 * @param {Plot} plot
 * @param {Point[]} points
 * @param {number} radius
 */
function dotPaths(plot, points, radius) {
  const fill = new Path2D();
  for (const point of points) addDot(fill, plot, point, radius);
  return { fill };
}

/**
 * @param {Plot} plot
 * @param {Point[][]} stretches
 */
function linePaths(plot, stretches) {
  const paths = { stroke: new Path2D(), fill: new Path2D() };
  for (const points of stretches) {
    const path = new Path2D();
    for (const { x, y } of points) path.lineTo(canvasX(plot, x), placeY(plot, y, true));
    if (points.length === 1) addDot(path, plot, points[0], 1.5);
    paths.stroke.addPath(path);
    for (const { x, low } of points.reverse())
      path.lineTo(canvasX(plot, x), placeY(plot, low ?? 0, true));
    paths.fill.addPath(path);
  }
  return paths;
}

/**
 * @param {Plot} plot
 * @param {string} color
 * @param {number[]} alphas
 */
function fadingFill(plot, color, [topAlpha, bottomAlpha]) {
  const { top, height } = plot.bbox;
  const gradient = plot.ctx.createLinearGradient(0, top, 0, top + height);
  gradient.addColorStop(0, themeColor(color, topAlpha));
  gradient.addColorStop(1, themeColor(color, bottomAlpha));
  return gradient;
}

/**
 * Too many points would be a scribble, so then a layer is drawn by its highs and lows.
 * @param {Layer} layer
 * @param {SharedAxis} axis
 * @param {number} pixels
 */
function outlineOf(layer, axis, pixels) {
  const shown = pointsWithin(layer.points, axis, layer.shape === "dots" ? 0 : 1);
  if (!SHAPE_STYLES[layer.shape].envelope) return shown;
  const spread = (shown[shown.length - 1].x - shown[0].x) / axis.width;
  const crowded = shown.length > (clamp(spread, 0.25, 1) * pixels) / CROWDED_PIXELS;
  const whole = axis.from >= axis.wholeFrom;
  if (!crowded && whole && layer.detail) return pointsWithin(layer.detail, axis, 1);
  const pixelWidth = (ENVELOPE_PIXELS * axis.width) / pixels;
  const width = whole ? pixelWidth : clamp(axis.grain, pixelWidth, 3 * pixelWidth);
  const points = crowded ? envelopeOf(shown, width) : shown;
  return layer.shape === "trace"
    ? points.map((point) => ({ ...point, low: point.least ?? point.y }))
    : points;
}

/**
 * @param {Layer} layer
 * @param {Chart} chart
 * @returns {import("uplot").Series}
 */
export function seriesOf(layer, chart) {
  const { axis } = chart;
  const { width, dash, fade, fillAlpha, strokeAlpha } = SHAPE_STYLES[layer.shape];
  /** @param {Plot} plot */
  const paths = (plot) => {
    const pixels = plot.bbox.width / uPlot.pxRatio;
    const points = outlineOf(layer, axis, pixels);
    if (layer.shape === "dots") return dotPaths(plot, points, dotRadius(layer, chart, pixels));
    return linePaths(plot, splitAtGaps(points, layer.gaps ?? axis.gaps));
  };
  return {
    facets: [
      { scale: "x", auto: false },
      { scale: "y", auto: false },
    ],
    show: !layer.hidden,
    width,
    dash: dash?.map((length) => length * uPlot.pxRatio),
    stroke: themeColor(layer.color, strokeAlpha),
    fill: (plot) =>
      fade ? fadingFill(plot, layer.color, fade) : themeColor(layer.color, fillAlpha ?? 0),
    paths,
  };
}
