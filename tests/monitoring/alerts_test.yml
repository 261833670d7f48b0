# For `promtool test rules`. Each alert has a JVM for which it fires, and others for which it must not.
rule_files:
  - ../../tools/monitoring/alerts.yml

tests:
  - name: only a running JVM that leaks and has little time left is paged for
    interval: 1m
    input_series:
      - { series: 'gclog_verdict{log="soon", verdict="leaking"}', values: 1x20 }
      - { series: 'gclog_remaining_seconds{log="soon"}', values: 7200x20 }
      - { series: 'gclog_ended{log="soon"}', values: 0x20 }
      - { series: 'gclog_verdict{log="slow", verdict="leaking"}', values: 1x20 }
      - { series: 'gclog_remaining_seconds{log="slow"}', values: 900000x20 }
      - { series: 'gclog_verdict{log="warming", verdict="leaking"}', values: 0x20 }
      - { series: 'gclog_verdict{log="warming", verdict="rising"}', values: 1x20 }
      - { series: 'gclog_remaining_seconds{log="warming"}', values: 600x20 }
      - { series: 'gclog_verdict{log="ended", verdict="leaking"}', values: 1x20 }
      - { series: 'gclog_remaining_seconds{log="ended"}', values: 600x20 }
      - { series: 'gclog_ended{log="ended"}', values: 1x20 }
    alert_rule_test:
      - eval_time: 2m
        alertname: JvmMemoryRunningOut
        exp_alerts:
          - exp_labels: { log: soon, severity: critical }
            exp_annotations:
              summary: soon leaks, and has about 2h 0m 0s left.
              description: Take a heap dump while the JVM still runs, and plan a restart. `gclog oom` has the evidence.
    promql_expr_test:
      - expr: &firing count by (alertname, log, instance) (ALERTS{alertstate="firing"})
        eval_time: 20m
        exp_samples:
          - { labels: '{alertname="JvmMemoryRunningOut", log="soon"}', value: 1 }
          - { labels: '{alertname="JvmLeaking", log="soon"}', value: 1 }
          - { labels: '{alertname="JvmLeaking", log="slow"}', value: 1 }

  - name: what ended a JVM is told for the first hour of the next
    interval: 1m
    input_series:
      - { series: 'gclog_verdict{log="survivor", verdict="exhausted"}', values: 1x70 }
      - { series: 'gclog_verdict{log="restarted", verdict="exhausted"}', values: 0x70 }
      - { series: 'gclog_previous_verdict{log="restarted", verdict="exhausted"}', values: 1x70 }
      - { series: 'gclog_finding{log="restarted", id="restart-loop", severity="critical"}', values: 1x70 }
      - { series: 'gclog_covered_seconds{log="restarted"}', values: 0+60x70 }
      - { series: 'gclog_previous_verdict{log="deployed", verdict="stable"}', values: 1x70 }
      - { series: 'gclog_finding{log="deployed", id="thin-log", severity="info"}', values: 1x70 }
    promql_expr_test:
      - expr: *firing
        eval_time: 1m
        exp_samples:
          - { labels: '{alertname="JvmOutOfMemory", log="survivor"}', value: 1 }
          - { labels: '{alertname="JvmOutOfMemory", log="restarted"}', value: 1 }
          - { labels: '{alertname="JvmRestartLoop", log="restarted"}', value: 1 }
      - expr: *firing
        eval_time: 65m
        exp_samples:
          - { labels: '{alertname="JvmOutOfMemory", log="survivor"}', value: 1 }

  - name: lost time counts as it happens, and all kinds of pause add up
    interval: 1m
    input_series:
      - { series: 'gclog_gc_paused_seconds_total{log="busy", kind="young"}', values: 0+9x15 }
      - { series: 'gclog_gc_paused_seconds_total{log="busy", kind="full"}', values: 0+9x15 }
      - { series: 'gclog_stall_seconds_sum{log="busy"}', values: 0+6x15 }
      - { series: 'gclog_gc_paused_seconds_total{log="calm", kind="full"}', values: 9000+1x15 }
      - { series: 'gclog_stall_seconds_sum{log="calm"}', values: 9000+1x15 }
    promql_expr_test:
      - expr: *firing
        eval_time: 15m
        exp_samples:
          - { labels: '{alertname="JvmMostlyPaused", log="busy"}', value: 1 }
          - { labels: '{alertname="JvmAllocationStalls", log="busy"}', value: 1 }

  - name: a long pause is told for ten minutes, and one from before the first scrape is not
    interval: 1m
    input_series:
      - { series: 'gclog_pause_seconds_count{log="now"}', values: 10+10x20 }
      - { series: 'gclog_pause_seconds_bucket{log="now", le="5"}', values: 10+10x3 49+10x16 }
      - { series: 'gclog_pause_seconds_count{log="three"}', values: 10+10x20 }
      - { series: 'gclog_pause_seconds_bucket{log="three", le="5.0"}', values: 10+10x3 49+10x16 }
      - { series: 'gclog_pause_seconds_count{log="before"}', values: 3+10x20 }
      - { series: 'gclog_pause_seconds_bucket{log="before", le="5"}', values: 1+10x20 }
      - { series: 'gclog_pause_seconds_bucket{log="before", le="0.5"}', values: 1+5x20 }
    promql_expr_test:
      - expr: *firing
        eval_time: 5m
        exp_samples:
          - { labels: '{alertname="JvmLongPause", log="now"}', value: 1 }
          - { labels: '{alertname="JvmLongPause", log="three"}', value: 1 }
      - expr: *firing
        eval_time: 15m
        exp_samples: []

  - name: a watch that sees nothing says so
    interval: 1m
    input_series:
      - { series: 'gclog_last_line_age_seconds{log="silent"}', values: 21000+60x20 }
      - { series: 'gclog_last_line_age_seconds{log="idle"}', values: 0+60x20 }
      - { series: 'gclog_last_line_age_seconds{log="ended"}', values: 21000+60x20 }
      - { series: 'gclog_ended{log="ended"}', values: 1x20 }
      - { series: 'gclog_watched_runs{instance="blind"}', values: 0x20 }
      - { series: 'gclog_watched_runs{instance="seeing"}', values: 1x20 }
      - { series: 'gclog_build_info{job="pods", instance="down"}', values: 1 stale }
      - { series: 'up{job="pods", instance="down"}', values: 1 0x19 }
      - { series: 'up{job="pods", instance="another-exporter"}', values: 1 0x19 }
    promql_expr_test:
      - expr: *firing
        eval_time: 20m
        exp_samples:
          - { labels: '{alertname="GcLogSilent", log="silent"}', value: 1 }
          - { labels: '{alertname="GclogHasNoLog", instance="blind"}', value: 1 }
          - { labels: '{alertname="GclogDown", instance="down"}', value: 1 }
