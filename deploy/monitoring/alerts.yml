# These expect the replicas to be scraped as the job "scopa". Test them: promtool test rules alerts_test.yml
groups:
  - name: scopa
    rules:
      - alert: ScopaDown
        expr: absent(up{job="scopa"} == 1)
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: No replica answers. Clocks are stopped, and nothing is lost.

      - alert: ScopaReplicaDown
        expr: up{job="scopa"} == 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} does not answer. The last line of its log says why."

      - alert: ScopaRestarting
        expr: changes(process_start_time_seconds{job="scopa"}[15m]) >= 3
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} keeps restarting. Check its memory limit and its log."

      # An average, because on a full disk an idle replica becomes ready again between failed writes.
      - alert: ScopaDatabaseUnavailable
        expr: avg_over_time(scopa_store_up{job="scopa"}[2m]) < 0.6
        for: 30s
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} cannot write. Its log line \"database unavailable\" has the cause."

      - alert: ScopaDatabaseErrors
        expr: rate(scopa_store_errors_total{job="scopa"}[2m]) > 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "Transactions keep failing on {{ $labels.instance }}, and each failure stops the clocks."

      # An average, so that a connection which keeps failing counts too.
      - alert: ScopaBrokerUnavailable
        expr: avg_over_time(scopa_broker_down{job="scopa"}[5m]) > 0.5
        for: 1m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} cannot reach the broker, so replicas poll and moves are slower. Its log has the cause."

      - alert: ScopaInternalErrors
        expr: sum by (method) (increase(scopa_rpcs_total{job="scopa", code="INTERNAL"}[10m])) > 0
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.method }} failed with an internal error. The log has its traceback."

      - alert: ScopaUnreadableData
        expr: scopa_unreadable_total{job="scopa"} > 0
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} has met a stored match or ladder that it cannot read. The log has its id."

      - alert: ScopaSlowMoves
        expr: >-
          histogram_quantile(0.99, sum by (le) (rate(scopa_move_duration_seconds_bucket{job="scopa"}[5m]))) > 0.25
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: One move in 100 takes over 250 ms. If commits are slow too, look at the database.

      - alert: ScopaCpuSaturated
        expr: rate(process_cpu_seconds_total{job="scopa"}[5m]) > 0.85
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} is near the one core that it can use. Add a replica."

      - alert: ScopaOutOfSockets
        expr: process_open_fds{job="scopa"} / process_max_fds{job="scopa"} > 0.8
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} is near its limit of open files. Raise it, or add a replica."
