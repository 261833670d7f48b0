# The figures of tools/whatif-accuracy, from each pair's prediction and what the JVM then did.

# Each with what is added to it before errors are taken, as whatif/reliability.c does.
def figures:
    ["young_count", 1], ["cycle_count", 1], ["full_count", 1], ["promoted_percent", 0.1],
    ["pause_total_ms", 0], ["pause_p99_ms", 0], ["pause_max_ms", 0];

def quantile($share): sort | .[(length - 1) * $share | round];
def rounded: . * 100 | round / 100;
def count(holds): "\(map(select(holds)) | length) of \(length)";

def trials($key; $added):
    map(.answer.predicted as $predicted | $predicted.ranges[$key] as $range | .truth[$key] as $real
        | select($range and $real)
        | {from, to, trusted: $range.trusted, held: ($range.low <= $real and $real <= $range.high),
           factor: (([$real + $added, 1e-6] | max) / ([$predicted[$key] + $added, 1e-6] | max)),
           span: (($range.high + $added) / ([$range.low + $added, 1e-6] | max))});

def row($change; $key):
    select(length > 0)
    | map(.factor) as $factors
    | "| \($change) | \($key) | \($factors | map([., 1 / .] | max) | quantile(0.5) | rounded)"
      + " | \($factors | quantile(0.1) | rounded) to \($factors | quantile(0.9) | rounded)"
      + " | \(count(.held)) | \(map(.span) | quantile(0.5) | rounded)"
      + " | \(map(select(.trusted)) | count(.held)) |";

map(select(.truth and .answer)) as $answered
| "Answered: \(count(.truth and .answer))",
  "A death foretold for a JVM that lived: \($answered | map(select(.truth.oom_uptime_s | not))
      | count(.answer.predicted | .oom_uptime_s or .later_oom_uptime_s))",
  "",
  "| Change | Figure | Median error, as a factor | Real over predicted, 10% to 90% | Held by the range | Its span | Held where trusted |",
  "|---|---|--:|--:|--:|--:|--:|",
  ($answered | group_by(.answer.check.change)[] | .[0].answer.check.change as $change
   | figures as [$key, $added] | trials($key; $added) | row($change; $key)),
  ($answered | figures as [$key, $added] | trials($key; $added) | row("all"; $key)),
  ($answered | select($misses) | trials("pause_total_ms"; 0)[] | select(.held | not)
   | "    \(.from) -> \(.to): the real pause time is \(.factor | rounded) times the predicted one")
