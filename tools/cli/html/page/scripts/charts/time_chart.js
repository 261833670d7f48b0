// One chart on a shared axis.

import { html, nodesOf, toggle } from "../base/dom.js";
import { withoutZeros } from "../base/figure_text.js";
import { clamp, greatest, percentAlong } from "../base/numbers.js";
import { swatch } from "../base/widgets.js";
import { listenToKeys, listenToPointer } from "./chart_gestures.js";
import { keepLabelsApart, marksOf } from "./chart_marks.js";
import { pointsWithin } from "./chart_points.js";
import { placeY, seriesOf, themeColor } from "./layer_shapes.js";
import { tooltipOf } from "./tooltip.js";
import { logarithmicScale } from "./vertical_scales.js";

/** @import { ChartPlan, Point, RunEvent, Scale, Span, Target } from "../page_types.js" */
/** @import { Board } from "./chart_board.js" */

const Y_AXIS_WIDTH = 72;
const RIGHT_PADDING = 18;
const FAR_LIMIT = 5; // A limit so many times the data would flatten it, and is left off the scale.

export class Chart {
  /** @type {import("uplot") | null} */
  #plot = null;
  /** @type {Scale} */
  #scale = { min: 0, max: 1, ticks: [] };
  #width = 0;
  /** @type {Map<string, HTMLElement>} */
  #switches = new Map();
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
   * @param {Board} board
   */
  constructor(plan, board) {
    const { axis } = board;
    this.board = board;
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
    for (const { label, color, shape, hidden, unlisted } of this.plan.layers) {
      /** @param {boolean} shown */
      const show = (shown) => this.showLayers(label, shown);
      if (!unlisted)
        this.#switches.set(label, toggle([swatch(color, shape), label], !hidden, show));
    }
    const entries = [...this.#switches.values()];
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
    const pixels = Math.max(this.#width - Y_AXIS_WIDTH - RIGHT_PADDING, 1);
    /** @param {import("uplot")} plot */
    const xTicks = ({ ctx }) => {
      /** @param {string} label */
      const widthOf = (label) => {
        ctx.save();
        const { width } = Object.assign(ctx, { font }).measureText(label);
        ctx.restore();
        return width;
      };
      /** @param {{x: number, label: string}} tick */
      const fits = ({ x, label }) =>
        (percentAlong(this.axis, x) / 100) * pixels + widthOf(label) / 2 <= pixels + RIGHT_PADDING;
      return this.axis.ticks(pixels, widthOf).filter(fits);
    };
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
        splits: (plot) => xTicks(plot).map(({ x }) => x),
        values: (plot) => xTicks(plot).map(({ label }) => label),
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
  draw(width = this.#width) {
    this.#width = width;
    this.#plot?.destroy();
    this.#scale = this.#fitScale();
    /** @type {import("uplot").Options} */
    const options = {
      mode: 2,
      width,
      height: this.plan.height,
      padding: [this.plan.stages?.length ? 26 : 10, RIGHT_PADDING, 0, 0],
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
    // Left alone, uPlot draws a moment later, and by then Firefox has taken its copy for printing.
    this.#plot.batch(() => {});
  }

  /** @param {import("uplot")} plot */
  #placeMarks(plot) {
    const pixels = plot.bbox.width / uPlot.pxRatio;
    const chosen = this.targetOf(this.axis.choice?.event);
    const ring =
      chosen &&
      this.axis.shows(chosen.point.x) &&
      html("div.ring.chosen", { style: this.#ringStyle(chosen) });
    this.#marks.replaceChildren(
      ...nodesOf([marksOf(this.plan, this.axis, this.#scale, pixels), ring]),
    );
    keepLabelsApart(this.#marks);
  }

  #update() {
    this.pick(null);
    for (const layer of this.plan.layers)
      layer.points = layer.resample?.(this.axis) ?? layer.points;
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
  targets(range = this.axis, layers = this.shownLayers) {
    const targets = layers
      .filter((layer) => !layer.inert)
      .flatMap((layer) => pointsWithin(layer.points, range).map((point) => ({ point, layer })));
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
    this.#ring.style.cssText = this.#ringStyle(target);
    this.#tooltip.replaceChildren(...nodesOf(tooltipOf(target, this.plan.unit, this.axis)));
    this.#placeTooltip(this.pixelOf(target.point));
  }

  /** @param {Target} target */
  #ringStyle({ point, layer }) {
    const { left, top } = this.pixelOf(point);
    return `left:${left}px;top:${top}px;color:var(--${layer.color})`;
  }

  /**
   * Beside the point if there is room, or else below it, and always within the window.
   * @param {{left: number, top: number}} point
   */
  #placeTooltip({ left, top }) {
    const GAP = 16;
    const MARGIN = 4;
    const { offsetWidth: width, offsetHeight: height, style } = this.#tooltip;
    const plot = this.overlay.getBoundingClientRect();
    const { clientWidth, clientHeight } = document.documentElement;
    const beside = left + GAP + width <= plot.width ? left + GAP : left - GAP - width;
    const x = clamp(beside, MARGIN - plot.left, clientWidth - MARGIN - plot.left - width);
    const y =
      x === beside ? Math.min(Math.max(top - height / 2, 0), plot.height - height) : top + GAP;
    style.left = `${x}px`;
    style.top = `${clamp(y, MARGIN - plot.top, clientHeight - MARGIN - plot.top - height)}px`;
  }

  /**
   * The point of an event, on the topmost of some layers that has one.
   * @param {RunEvent | undefined} event
   * @returns {Target | undefined}
   */
  targetOf(event, layers = this.shownLayers) {
    return (
      event &&
      this.targets({ from: event.x, to: event.endX }, layers).findLast(
        ({ point }) => point.event === event,
      )
    );
  }

  /** Opens the inspector on the picked event. */
  choosePicked() {
    const event = this.picked?.point.event;
    if (event) this.board.choose(this, { x: event.x, event });
  }

  /**
   * @param {string} label
   * @param {boolean} shown
   */
  showLayers(label, shown) {
    for (const layer of this.plan.layers) if (layer.label === label) layer.hidden = !shown;
    this.#switches.get(label)?.setAttribute("aria-pressed", String(shown));
    this.draw();
  }
}
