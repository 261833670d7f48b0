// One chart on a shared axis. It is made from a description:
// {id, title, caption, height, unit, layers, limit, full, stages, logarithmic}.

const Y_AXIS_WIDTH = 72;
const X_LABEL_WIDTH = 96;
const FAR_LIMIT = 5; // A limit so many times the data would flatten it, and is left off the scale.

class Chart {
  #plot = null;
  #scale = null;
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
  picked = null;

  constructor(description, axis) {
    Object.assign(this, description, { axis });
    this.frame = html("div.plot", {
      tabindex: 0,
      role: "application",
      "aria-label": `${this.title} chart`,
      "aria-describedby": "chart-keys",
      style: `height:${this.height}px`,
    });
    const heading = html("div", html("h3", this.title), html("p.caption", this.caption));
    this.element = html(
      "section.chart",
      { id: `chart-${this.id}` },
      html("header", heading, this.#legend()),
      this.frame,
    );
    axis.onChange(() => this.#update());
    axis.onPointer.push((x) => this.#moveCrosshair(x));
    listenToPointer(this);
    listenToKeys(this);
  }

  #legend() {
    const entries = this.layers
      .filter((layer) => !layer.unlisted)
      .map(({ label, color, shape, hidden }) =>
        toggle([swatch(color, shape), label], !hidden, (shown) => {
          for (const layer of this.layers) if (layer.label === label) layer.hidden = !shown;
          this.draw();
        }),
      );
    const setScale = (logarithmic) => Object.assign(this, { logarithmic }).draw();
    const scale =
      this.logarithmic != null &&
      toggle("Log scale", this.logarithmic, setScale, { class: "switch" });
    return html("div.legend", entries.length > 1 && entries, scale);
  }

  get shownLayers() {
    return this.layers.filter((layer) => !layer.hidden);
  }

  #fitScale() {
    const values = this.shownLayers
      .filter((layer) => layer.shape !== "cone")
      .flatMap((layer) => pointsWithin(layer.points, this.axis, layer.shape === "dots" ? 0 : 1))
      .map(({ y }) => y);
    let most = Math.max(greatest(values), 0);
    if (this.limit?.bytes < FAR_LIMIT * most) most = Math.max(most, this.limit.bytes);
    const least = -greatest(values.filter((y) => y > 0).map((y) => -y));
    return (this.logarithmic ? logarithmicScale : this.unit.scale)(least, most);
  }

  #axes() {
    const font = `11px ${getComputedStyle(document.body).fontFamily}`;
    const common = {
      font,
      stroke: themeColor("muted"),
      ticks: { show: false },
      filter: (_, all) => all,
    };
    const count = () => Math.max((this.frame.clientWidth - Y_AXIS_WIDTH) / X_LABEL_WIDTH, 4);
    const xLabels = (_, ticks) => ticks.map((x) => this.axis.tickLabel(x, count()));
    const yLabels = (_, ticks) => ticks.map((y) => (y ? withoutZeros(this.unit.tick(y)) : "0"));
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
        values: xLabels,
      },
      {
        ...common,
        size: Y_AXIS_WIDTH,
        space: 1,
        grid: grid(1),
        splits: () => this.#scale.ticks,
        values: yLabels,
      },
    ];
  }

  /** Draws it afresh: at first, and for another size, theme or choice of layers. */
  draw() {
    this.#plot?.destroy();
    this.#scale = this.#fitScale();
    const options = {
      mode: 2,
      width: this.frame.clientWidth,
      height: this.height,
      padding: [this.stages?.length ? 26 : 10, 18, 0, 0],
      pxAlign: 0,
      legend: { show: false },
      cursor: { show: false },
      scales: {
        x: { time: false, range: () => [this.axis.from, this.axis.to] },
        y: { distr: this.logarithmic ? 3 : 1, range: () => [this.#scale.min, this.#scale.max] },
      },
      axes: this.#axes(),
      series: [{}, ...this.layers.map((layer) => seriesOf(layer, this))],
      hooks: { draw: [(plot) => this.#placeMarks(plot)] },
    };
    const data = this.layers.map(({ points }) => [
      points.map(({ x }) => x),
      points.map(({ y }) => y),
    ]);
    this.#plot = new uPlot(options, [null, ...data], this.frame);
    this.#plot.over.append(this.overlay);
  }

  #placeMarks(plot) {
    this.#marks.replaceChildren(
      ...marksOf(this, this.axis, this.#scale, plot.bbox.width / uPlot.pxRatio),
    );
  }

  #update() {
    this.pick(null);
    this.#scale = this.#fitScale();
    this.#plot?.batch((plot) => {
      plot.setScale("x", { min: this.axis.from, max: this.axis.to });
      plot.setScale("y", { min: this.#scale.min, max: this.#scale.max });
    });
  }

  destroy() {
    this.#plot?.destroy();
  }

  #moveCrosshair(x) {
    this.#crosshair.hidden = x == null;
    this.#crosshair.style.left = `${percentAlong(this.axis, x)}%`;
  }

  /** Every {point, layer} that can be pointed at within a range, from left to right. */
  targets(range = this.axis) {
    const layers = this.shownLayers.filter((layer) => !layer.inert);
    const targets = layers.flatMap((layer) =>
      pointsWithin(layer.points, range).map((point) => ({ point, layer })),
    );
    return targets.sort((a, b) => a.point.x - b.point.x);
  }

  /** Where a point lies in the overlay, in pixels. */
  pixelOf({ x, y }) {
    return { left: this.#plot.valToPos(x, "x"), top: placeY(this.#plot, y, false) };
  }

  /** Rings a target and tells of it; null lets go. */
  pick(target) {
    if (!target && !this.picked) return;
    this.picked = target;
    this.#ring.hidden = this.#tooltip.hidden = !target;
    this.axis.pointAt(target?.point.x);
    if (!target) return;
    const { left, top } = this.pixelOf(target.point);
    this.#ring.style.cssText = `left:${left}px;top:${top}px;color:var(--${target.layer.color})`;
    this.#tooltip.replaceChildren(...tooltipOf(target, this.unit, this.axis));
    this.#placeTooltip(left, top);
  }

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
    if (!event) return;
    const hint = this.#tooltip.querySelector(".source span");
    try {
      await navigator.clipboard.writeText(`${event.file}:${event.line}`);
      hint.textContent = "copied";
    } catch {
      hint.textContent = "the browser refused to copy";
    }
  }
}
