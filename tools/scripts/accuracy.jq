# The figures of tools/accuracy, from each run's labels and its reports at every tenth of the way.

def share($what; holds):
    map(select(holds | not)) as $wrong
    | "| \($what) | \(length - ($wrong | length)) of \(length) |",
      ($wrong[] | select($misses) | "    \(.name) at \(.tenth)0%: \(.oom.summary)");

def median($what; figure):
    map(figure) | sort | "| \($what) | \((.[length / 2 | floor] // nan) * 1000 | round / 10)% |";

def is_alarm: .oom.verdict | IN("leaking", "exhausted");

# A cache that outgrows the heap cannot be told from a leak.
def is_told_rightly:
    .oom.verdict == "exhausted" and .oom.area == .area
    and (.oom.pattern == .story or (.story == "too-small" and (.oom.pattern | IN("leak", "heap-too-small"))));

[.[] | . as $run | .cuts[] | ($run | del(.cuts)) + {tenth} + (.report.runs[0] | {oom, end_s})]
| map(select(.story == "healthy")) as $healthy
| map(select(.story == "leak" and .tenth >= 3 and .tenth < 10)) as $leaks
| ($leaks | map(select(.tenth >= 5 and .oom.verdict != "exhausted"))) as $late
| ($late | map(select(.oom.remaining_s) | .truth = .error_s - .end_s)) as $forecasts
| "| What | Result |", "|---|--:|",
  ($healthy | share("Healthy, at each tenth from 20% on: not `leaking` or `exhausted`"; is_alarm | not)),
  ($healthy | map(select(.tenth == 10)) | share("Healthy, at the end: `stable`"; .oom.verdict == "stable")),
  ($leaks | share("Leak, at each tenth from 30% of the way to the error: not `stable`"; .oom.verdict != "stable")),
  ($leaks | map(select(.tenth == 7)) | share("Leak, at 70% of the way: `leaking`"; is_alarm)),
  (map(select(.story != "healthy" and .tenth == 10)) | share("Death: told with its area and pattern"; is_told_rightly)),
  ($late | share("Leak, at each tenth from half way: has a forecast"; .oom.remaining_s)),
  ($forecasts
   | share("Its range holds the time of the error";
           .oom.remaining_low_s <= .truth and .truth <= (.oom.remaining_high_s // infinite)),
     median("Its median error, as a share of the run"; (.oom.remaining_s - .truth | fabs) / .error_s),
     median("The median width of its range, likewise";
            ((.oom.remaining_high_s // infinite) - .oom.remaining_low_s) / .error_s))
