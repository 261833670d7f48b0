# Prometheus alert rules for `gclog watch --listen`. Copy the file to change a threshold.
groups:
  - name: gclog
    rules:
      - alert: JvmMemoryRunningOut
        expr: >
          gclog_remaining_seconds < 6 * 3600
          and ignoring (verdict) gclog_verdict{verdict="leaking"} == 1
          unless gclog_ended == 1
        for: 1m
        labels:
          severity: critical
        annotations:
          summary: "{{ $labels.log }} leaks, and has about {{ $value | humanizeDuration }} left."
          description: Take a heap dump while the JVM still runs, and plan a restart. `gclog oom` has the evidence.

      - alert: JvmLeaking
        expr: >
          gclog_verdict{verdict="leaking"} == 1
          unless ignoring (verdict) gclog_ended == 1
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.log }} leaks."
          description: "`gclog oom` tells since when, how fast, and how long the JVM has left."

      # A JVM may be restarted between two scrapes, so its successor tells of it for an hour.
      - alert: JvmOutOfMemory
        expr: >
          gclog_verdict{verdict="exhausted"} == 1
          or (gclog_previous_verdict{verdict="exhausted"} == 1
              unless ignoring (verdict) gclog_covered_seconds > 3600)
        labels:
          severity: critical
        annotations:
          summary: "{{ $labels.log }} ran out of memory."
          description: "`gclog oom` on the log's folder tells whether it was a leak, a spike or too small a heap."

      # Not gclog_restarts, which also counts orderly restarts if the log is too brief to show exits.
      - alert: JvmRestartLoop
        expr: >
          gclog_finding{id="restart-loop"} == 1
          unless ignoring (id, severity) gclog_covered_seconds > 3600
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.log }} keeps ending without an exit."
          description: The JVM crashes or is killed, perhaps for the container's memory. `gclog report` on the folder lists the runs.

      - alert: JvmMostlyPaused
        expr: sum without (kind) (rate(gclog_gc_paused_seconds_total[5m])) > 0.25
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: "{{ $labels.log }} spends {{ $value | humanizePercentage }} of its time in GC pauses."
          description: "`gclog why --from -10m` names the cause."

      # The difference comes first, as increase() may extrapolate two series differently.
      # Prometheus 3 stores le="5" as le="5.0".
      - alert: JvmLongPause
        expr: >
          increase((gclog_pause_seconds_count
                    - ignoring (le) gclog_pause_seconds_bucket{le=~"5(\\.0)?"})[10m:30s]) > 0
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.log }} was paused for more than 5 seconds."
          description: "`gclog why --from -15m` names the cause."

      - alert: JvmAllocationStalls
        expr: rate(gclog_stall_seconds_sum[5m]) > 0.05
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: "Threads of {{ $labels.log }} wait for the collector to free memory."
          description: The collector cannot keep up with allocation. `gclog report` advises on the heap's size.

      # The last three tell that the others cannot fire.
      - alert: GcLogSilent
        expr: gclog_last_line_age_seconds > 6 * 3600 unless gclog_ended == 1
        labels:
          severity: info
        annotations:
          summary: "{{ $labels.log }} has had no line for {{ $value | humanizeDuration }}."
          description: The JVM is idle, was killed, or writes to another file. Its figures are as old as that line.

      - alert: GclogHasNoLog
        expr: gclog_watched_runs == 0
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: "gclog on {{ $labels.instance }} finds no GC log."
          description: Compare the path that gclog watches with the JVM's -Xlog flag.

      - alert: GclogDown
        expr: up == 0 and on (job, instance) last_over_time(gclog_build_info[1d])
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: "gclog on {{ $labels.instance }} does not answer."
          description: No alert can fire for the JVMs that it watches.
