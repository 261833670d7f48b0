// One chart on a shared axis.

import { html, nodesOf, toggle } from "../base/dom.js";
import { withoutZeros } from "../base/figure_text.js";
import { greatest, percentAlong } from "../base/numbers.js";
import { swatch } from "../base/widgets.js";
import { listenToKeys, listenToPointer } from "./chart_gestures.js";
import { marksOf } from "./chart_marks.js";
import { pointsWithin } from "./chart_points.js";
import { placeY, seriesOf, themeColor } from "./layer_shapes.js";
import { tooltipOf } from "./tooltip.js";
import { logarithmicScale } from "./vertical_scales.js";

/** @import { ChartPlan, Point, Scale, Span, Target } from "../page_types.js" */
/** @import { SharedAxis } from "./shared_axis.js" */

const Y_AXIS_WIDTH = 72;
const X_LABEL_WIDTH = 96;
const FAR_LIMIT = 5; // A limit so many times the data would flatten it, and is left off the scale.

export class Chart {
  /** @type {import("uplot") | null} */
  #plot = null;
  /** @type {Scale} */
  #scale = { min: 0, max: 1, ticks: [] };
  #marks = html("div.marks");
  #crosshair = html("div.crosshair", { hidden: "" });
  #ring = html("div.ring", { hidden: "" });
  #tooltip = html("div.tooltip", { hidden: "", role: "status" });
  selection = html("div.selection", { hidden: "" });
  overlay = html(
    "div.overlay",
    this.#marks,
    this.selection,
    this.#crosshair,
    this.#ring,
    this.#tooltip,
  );
  /** @type {Target | null | undefined} */
  picked = null;

  /**
   * @param {ChartPlan} plan
   * @param {SharedAxis} axis
   */
  constructor(plan, axis) {
    this.plan = plan;
    this.axis = axis;
    this.frame = html("div.plot", {
      tabindex: 0,
      role: "application",
      "aria-label": `${this.plan.title} chart`,
      "aria-describedby": "chart-keys",
      style: `height:${this.plan.height}px`,
    });
    const heading = html("div", html("h3", this.plan.title), html("p.caption", this.plan.caption));
    this.element = html(
      "section.chart",
      { id: `chart-${this.plan.id}` },
      html("header", heading, this.#legend()),
      this.frame,
    );
    axis.onChange(() => this.#update());
    axis.onPointer.push((x) => this.#moveCrosshair(x));
    listenToPointer(this);
    listenToKeys(this);
  }

  #legend() {
    const entries = this.plan.layers
      .filter((layer) => !layer.unlisted)
      .map(({ label, color, shape, hidden }) =>
        toggle([swatch(color, shape), label], !hidden, (shown) => {
          for (const layer of this.plan.layers) if (layer.label === label) layer.hidden = !shown;
          this.draw();
        }),
      );
    /** @param {boolean} logarithmic */
    const setScale = (logarithmic) => {
      this.plan.logarithmic = logarithmic;
      this.draw();
    };
    const scale =
      this.plan.logarithmic != null &&
      toggle("Log scale", this.plan.logarithmic, setScale, { class: "switch" });
    return html("div.legend", entries.length > 1 && entries, scale);
  }

  get shownLayers() {
    return this.plan.layers.filter((layer) => !layer.hidden);
  }

  #fitScale() {
    const values = this.shownLayers
      .filter((layer) => layer.shape !== "cone")
      .flatMap((layer) => pointsWithin(layer.points, this.axis, layer.shape === "dots" ? 0 : 1))
      .map(({ y }) => y);
    let most = Math.max(greatest(values), 0);
    const { limit } = this.plan;
    if (limit && limit.bytes < FAR_LIMIT * most) most = Math.max(most, limit.bytes);
    const least = -greatest(values.filter((y) => y > 0).map((y) => -y));
    return (this.plan.logarithmic ? logarithmicScale : this.plan.unit.scale)(least, most);
  }

  /** @returns {import("uplot").Axis[]} */
  #axes() {
    const font = `11px ${getComputedStyle(document.body).fontFamily}`;
    /** @type {import("uplot").Axis} */
    const common = {
      font,
      stroke: themeColor("muted"),
      ticks: { show: false },
      filter: (_, all) => all,
    };
    const count = () => Math.max((this.frame.clientWidth - Y_AXIS_WIDTH) / X_LABEL_WIDTH, 4);
    /** @param {number} alpha */
    const grid = (alpha) => ({
      stroke: themeColor("line", alpha),
      width: 1,
      filter: common.filter,
    });
    return [
      {
        ...common,
        size: 26,
        space: 1,
        grid: grid(0.5),
        splits: () => this.axis.ticks(count()),
        values: (_, ticks) => ticks.map((x) => this.axis.tickLabel(x, count())),
      },
      {
        ...common,
        size: Y_AXIS_WIDTH,
        space: 1,
        grid: grid(1),
        splits: () => this.#scale.ticks,
        values: (_, ticks) => ticks.map((y) => (y ? withoutZeros(this.plan.unit.tick(y)) : "0")),
      },
    ];
  }

  /** Draws it afresh: at first, and for another size, theme or choice of layers. */
  draw() {
    this.#plot?.destroy();
    this.#scale = this.#fitScale();
    /** @type {import("uplot").Options} */
    const options = {
      mode: 2,
      width: this.frame.clientWidth,
      height: this.plan.height,
      padding: [this.plan.stages?.length ? 26 : 10, 18, 0, 0],
      pxAlign: 0,
      legend: { show: false },
      cursor: { show: false },
      scales: {
        x: { time: false, range: () => [this.axis.from, this.axis.to] },
        y: {
          distr: this.plan.logarithmic ? 3 : 1,
          range: () => [this.#scale.min, this.#scale.max],
        },
      },
      axes: this.#axes(),
      series: [{}, ...this.plan.layers.map((layer) => seriesOf(layer, this))],
      hooks: { draw: [(plot) => this.#placeMarks(plot)] },
    };
    const data = this.plan.layers.map(({ points }) => [
      points.map(({ x }) => x),
      points.map(({ y }) => y),
    ]);
    // uPlot's types do not know the shape that mode 2 takes.
    const facets = /** @type {import("uplot").AlignedData} */ (
      /** @type {unknown} */ ([null, ...data])
    );
    this.#plot = new uPlot(options, facets, this.frame);
    this.#plot.over.append(this.overlay);
  }

  /** @param {import("uplot")} plot */
  #placeMarks(plot) {
    this.#marks.replaceChildren(
      ...marksOf(this.plan, this.axis, this.#scale, plot.bbox.width / uPlot.pxRatio),
    );
  }

  #update() {
    this.pick(null);
    this.#scale = this.#fitScale();
    const plot = this.#plot;
    plot?.batch(() => {
      plot.setScale("x", { min: this.axis.from, max: this.axis.to });
      plot.setScale("y", { min: this.#scale.min, max: this.#scale.max });
    });
  }

  destroy() {
    this.#plot?.destroy();
  }

  /** @param {number} [x] */
  #moveCrosshair(x) {
    this.#crosshair.hidden = x == null;
    this.#crosshair.style.left = `${percentAlong(this.axis, x ?? 0)}%`;
  }

  /**
   * Every {point, layer} that can be pointed at within a range, from left to right.
   * @param {Span} range
   * @returns {Target[]}
   */
  targets(range = this.axis) {
    const layers = this.shownLayers.filter((layer) => !layer.inert);
    const targets = layers.flatMap((layer) =>
      pointsWithin(layer.points, range).map((point) => ({ point, layer })),
    );
    return targets.sort((a, b) => a.point.x - b.point.x);
  }

  /**
   * Where a point lies in the overlay, in pixels.
   * @param {Point} point
   */
  pixelOf({ x, y }) {
    if (!this.#plot) return { left: 0, top: 0 };
    return { left: this.#plot.valToPos(x, "x"), top: placeY(this.#plot, y, false) };
  }

  /**
   * Rings a target and tells of it; null lets go.
   * @param {Target | null | undefined} target
   */
  pick(target) {
    if (!target && !this.picked) return;
    this.picked = target;
    this.#ring.hidden = this.#tooltip.hidden = !target;
    this.axis.pointAt(target?.point.x);
    if (!target) return;
    const { left, top } = this.pixelOf(target.point);
    this.#ring.style.cssText = `left:${left}px;top:${top}px;color:var(--${target.layer.color})`;
    this.#tooltip.replaceChildren(...nodesOf(tooltipOf(target, this.plan.unit, this.axis)));
    this.#placeTooltip(left, top);
  }

  /**
   * @param {number} left
   * @param {number} top
   */
  #placeTooltip(left, top) {
    const GAP = 16;
    const { offsetWidth: width, offsetHeight: height, style } = this.#tooltip;
    const { clientWidth, clientHeight } = this.overlay;
    const beside = left + GAP + width <= clientWidth ? left + GAP : left - GAP - width;
    const fits = beside >= -Y_AXIS_WIDTH;
    style.left = `${Math.max(beside, -Y_AXIS_WIDTH)}px`;
    style.top = `${fits ? Math.min(Math.max(top - height / 2, 0), clientHeight - height) : top + GAP}px`;
  }

  /** Puts the file and line of the picked event on the clipboard. */
  async copyPlace() {
    const event = this.picked?.point.event;
    const hint = this.#tooltip.querySelector(".source span");
    if (!event || !hint) return;
    try {
      await navigator.clipboard.writeText(`${event.file}:${event.line}`);
      hint.textContent = "copied";
    } catch {
      hint.textContent = "the browser refused to copy";
    }
  }
}
