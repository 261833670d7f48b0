// What lies over a chart: missing log, the time after its end, stages, the limit and evidence.
// They are elements, so that they follow the theme and can be read and clicked.

const PIN_SPACING = 21;

function percentAlong(range, x) {
  return (100 * (x - range.from)) / (range.to - range.from);
}

function isShown(axis, x) {
  const rounding = axis.width * 1e-6;
  return x >= axis.from - rounding && x <= axis.to + rounding;
}

function stretchMark(axis, kind, from, to, label) {
  const [left, right] = [from, to].map((x) => clamp(percentAlong(axis, x), 0, 100));
  if (right <= left) return null;
  const style = `left:${left}%;width:${right - left}%`;
  return html(`div.stretch.${kind}`, { style }, html("span", label));
}

function evidenceMark(axis) {
  if (!axis.mark || !isShown(axis, axis.mark.x)) return null;
  const left = percentAlong(axis, axis.mark.x);
  const side = left > 50 ? "left" : "right";
  return html(
    "div.evidence",
    { style: `left:${left}%`, "data-side": side },
    html("span", axis.mark.label),
  );
}

/** Stages crowd together at the end, so their pins move aside while their lines stay. */
function stageMarks(axis, stages, pixels) {
  const shown = stages.filter(({ x }) => isShown(axis, x));
  let room = pixels;
  return shown.reverse().map((stage, i) => {
    const left = percentAlong(axis, stage.x);
    const pinAt = Math.max(
      Math.min((left / 100) * pixels, room),
      (shown.length - 1 - i) * PIN_SPACING,
    );
    room = pinAt - PIN_SPACING;
    const pin = { class: "pin", style: `left:${pinAt}px`, title: stage.text, tabindex: -1 };
    return [
      html("div.stage-line", { style: `left:${left}%`, "data-tone": stage.tone }),
      button(stage.number, stage.show, { ...pin, "data-tone": stage.tone }),
    ];
  });
}

function limitMark(limit, scale) {
  if (!limit) return null;
  const label = `${limit.label} ${formatSize(limit.bytes)}`;
  if (limit.bytes > scale.max) return html("div.limit.above", html("span", `${label} ↑`));
  return html(
    "div.limit",
    { style: `bottom:${(100 * limit.bytes) / scale.max}%` },
    html("span", label),
  );
}

/** The label stands clear above the limit, wherever the forecast ends. */
function fullMarks({ full, limit }, axis, scale) {
  if (!full || !isShown(axis, full.x)) return null;
  const at = (y) => ({
    style: `left:${percentAlong(axis, full.x)}%;bottom:${Math.min((100 * y) / scale.max, 100)}%`,
  });
  return [html("div.full-point", at(full.y)), html("div.full", at(limit.bytes), full.label)];
}

function marksOf(chart, axis, scale, pixels) {
  return present([
    axis.gaps.map((gap) => stretchMark(axis, "gap", gap.from_s, gap.to_s, "Missing")),
    axis.reach.to > axis.log.to &&
      stretchMark(axis, "future", axis.log.to, axis.reach.to, chart.full && "Forecast"),
    stageMarks(axis, chart.stages ?? [], pixels),
    limitMark(chart.limit, scale),
    fullMarks(chart, axis, scale),
    evidenceMark(axis),
  ]);
}
