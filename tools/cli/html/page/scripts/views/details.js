// The tables under a run's charts. Each is left out if the log has nothing for it.

const MOST_NAMED_ROWS = 10;

function msColumn(title, key, minor) {
  return { title, minor, cell: (row) => formatMs(row[key]) };
}

const COUNT_COLUMN = { title: "Count", cell: (row) => formatCount(row.count) };

function kindCell({ kind, cause }) {
  return [swatch(kind), capitalized(kind), cause && html("span.cause", cause)];
}

function causesCard({ pauses }) {
  if (pauses.by_cause.length === 0) return null;
  const columns = [
    { title: "Kind and cause", text: true, cell: kindCell },
    COUNT_COLUMN,
    msColumn("Total", "total_ms"),
    {
      title: "Share of the time",
      text: true,
      minor: true,
      cell: (row) => bar(row.total_ms / pauses.total_ms, row.kind),
    },
    msColumn("p50", "p50_ms", true),
    msColumn("p99", "p99_ms", true),
    msColumn("Max", "max_ms"),
  ];
  const rows = [...pauses.by_cause].sort((a, b) => b.total_ms - a.total_ms);
  return card("Pauses by cause", table(columns, rows));
}

function longestCard({ pauses }, guide) {
  if (pauses.worst.length === 0) return null;
  const columns = [
    { title: "Kind and cause", text: true, cell: kindCell },
    msColumn("Pause", "duration_ms"),
    {
      title: "Heap",
      minor: true,
      cell: (row) => formatChange(row.heap_before_bytes, row.heap_after_bytes),
    },
    { title: "When", minor: true, cell: formatWhen },
    { title: "Line", cell: (row) => placeLink(row, guide.to(row, "pauses")) },
  ];
  return card("The longest pauses", table(columns, pauses.worst));
}

/** Rows of [label, share of the longest bar, figure]. */
function barList(rows, color) {
  const items = rows.map(([label, share, figure]) =>
    html("li", html("span", label), bar(share, color), html("span", figure)),
  );
  return html("ul.bars", items);
}

function histogramCard({ pauses }) {
  if (pauses.histogram.length === 0) return null;
  const most = greatest(pauses.histogram.map(({ count }) => count));
  const rows = pauses.histogram.map(({ up_to_ms, count }) => [
    `≤ ${withoutZeros(formatMs(up_to_ms))}`,
    count / most,
    formatCount(count),
  ]);
  const percentiles = Object.entries({
    p50: "p50_ms",
    p90: "p90_ms",
    p99: "p99_ms",
    "p99.9": "p999_ms",
  });
  return card(
    ["Pause lengths", html("span.count", formatCount(pauses.count))],
    html(
      "div.percentiles",
      factList(percentiles.map(([name, key]) => [name, formatMs(pauses[key])])),
    ),
    barList(rows, "young"),
  );
}

function agesCard({ promotion: { ages } }) {
  if (!ages?.length) return null;
  const most = greatest(ages.map(({ mean_bytes }) => mean_bytes));
  const rows = ages.map(({ age, mean_bytes }) => [
    `Age ${age}`,
    mean_bytes / most,
    formatSize(mean_bytes),
  ]);
  return card("Survivors by age", barList(rows, "survivor"));
}

function namedCard(title, rows) {
  if (!rows?.length) return null;
  const columns = [
    { title: "Name", text: true, cell: (row) => row.name ?? UNKNOWN },
    { ...COUNT_COLUMN, minor: true },
    msColumn("Total", "total_ms"),
    msColumn("Max", "max_ms"),
  ];
  const costliest = [...rows].sort((a, b) => b.total_ms - a.total_ms).slice(0, MOST_NAMED_ROWS);
  const part =
    rows.length > costliest.length && html("span.count", `${costliest.length} of ${rows.length}`);
  return card([title, part], table(columns, costliest));
}

function humongousCard({ humongous }) {
  if (!(humongous.peak_bytes > 0) && !humongous.sizes) return null;
  const { sizes } = humongous;
  return card(
    "Humongous objects",
    factList([
      ["Kept at the end", formatSize(humongous.retained_bytes)],
      ["Most at once", formatSize(humongous.peak_bytes)],
      ["Growth", humongous.growing && formatRate(humongous.growth_bytes_per_s)],
      ["Share of allocation", formatPercent(humongous.percent_of_allocation)],
      ["Sizes", sizes && `${formatSize(sizes.min_bytes)} to ${formatSize(sizes.max_bytes)}`],
      ["Pauses they caused", formatCount(humongous.pauses?.count)],
    ]),
  );
}

function jvmCard(run) {
  const { jvm } = run;
  return card(
    "This JVM",
    factList([
      ["Log", run.name],
      ["Collector", collectorTitle(run)],
      ["Version", jvm.version],
      ["Host", jvm.host],
      ["Process", jvm.pid?.toString()],
      ["CPUs", formatCount(jvm.cpus)],
      ["Machine memory", formatSize(jvm.memory_bytes)],
      ["Initial heap", formatSize(jvm.heap_initial_bytes)],
      ["Largest heap", formatSize(jvm.heap_max_bytes)],
      ["Region size", formatSize(jvm.region_bytes)],
      ["From", formatDate(run.start_date)],
      ["To", formatDate(run.end_date)],
      ["Time zone", run.start_date && `UTC${run.start_date.slice(-6)}`],
      ["Gaps in the log", run.gap_count && formatCount(run.gap_count)],
    ]),
  );
}
