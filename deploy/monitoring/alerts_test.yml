# Each test checks one moment at which an alert must not fire, and one at which it must.
rule_files: [alerts.yml]
evaluation_interval: 30s

tests:
  - name: fires only when every replica is down
    interval: 1m
    input_series:
      - {series: 'up{job="scopa", instance="a"}', values: 0x10}
      - {series: 'up{job="scopa", instance="b"}', values: 1x4 0x5}
    alert_rule_test:
      - {alertname: ScopaDown, eval_time: 4m}
      - alertname: ScopaDown
        eval_time: 7m
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations:
              summary: No replica answers. Clocks are stopped, and nothing is lost.

  - name: a restart does not fire, a long absence does
    interval: 1m
    input_series:
      - {series: 'up{job="scopa", instance="a"}', values: 1 0 0 1 0x10}
    alert_rule_test:
      - {alertname: ScopaReplicaDown, eval_time: 3m}
      - alertname: ScopaReplicaDown
        eval_time: 10m
        exp_alerts:
          - exp_labels: {severity: warning, job: scopa, instance: a}
            exp_annotations:
              summary: a does not answer. The last line of its log says why.

  - name: one restart does not fire, three do
    interval: 1m
    input_series:
      - {series: 'process_start_time_seconds{job="scopa", instance="a"}', values: 1 1 2 2 2 3 4}
    alert_rule_test:
      - {alertname: ScopaRestarting, eval_time: 4m}
      - alertname: ScopaRestarting
        eval_time: 6m
        exp_alerts:
          - exp_labels: {severity: warning, job: scopa, instance: a}
            exp_annotations:
              summary: a keeps restarting. Check its memory limit and its log.

  - name: a brief database failure does not fire, a long one does
    interval: 1m
    input_series:
      - {series: 'scopa_store_up{job="scopa", instance="a"}', values: 1 1 1 0 1 1 1 0x5}
      - {series: 'scopa_store_up{job="scopa", instance="b"}', values: 1x12}
    alert_rule_test:
      - {alertname: ScopaDatabaseUnavailable, eval_time: 4m}
      - alertname: ScopaDatabaseUnavailable
        eval_time: 9m
        exp_alerts:
          - exp_labels: {severity: critical, job: scopa, instance: a}
            exp_annotations:
              summary: a cannot write. Its log line "database unavailable" has the cause.

  - name: a restart of the broker does not fire, a long absence does
    interval: 1m
    input_series:
      - {series: 'scopa_broker_down{job="scopa", instance="a"}', values: 0 0 0 1 0 0 0 1x8}
    alert_rule_test:
      - {alertname: ScopaBrokerUnavailable, eval_time: 5m}
      - alertname: ScopaBrokerUnavailable
        eval_time: 13m
        exp_alerts:
          - exp_labels: {severity: warning, job: scopa, instance: a}
            exp_annotations:
              summary: a cannot reach the broker, so replicas poll and moves are slower. Its log has the cause.

  - name: one burst of failures does not fire, continuing failures do
    interval: 1m
    input_series:
      - {series: 'scopa_store_errors_total{job="scopa", instance="a"}', values: 0 50x10 51+1x15}
    alert_rule_test:
      - {alertname: ScopaDatabaseErrors, eval_time: 11m}
      - alertname: ScopaDatabaseErrors
        eval_time: 25m
        exp_alerts:
          - exp_labels: {severity: warning, job: scopa, instance: a}
            exp_annotations:
              summary: Transactions keep failing on a, and each failure stops the clocks.

  - name: one internal error fires, refusals do not
    interval: 1m
    input_series:
      - {series: 'scopa_rpcs_total{job="scopa", method="MakeMove", code="INTERNAL"}', values: 0x4 1x4}
      - {series: 'scopa_rpcs_total{job="scopa", method="MakeMove", code="INVALID_ARGUMENT"}', values: 0+9x9}
    alert_rule_test:
      - {alertname: ScopaInternalErrors, eval_time: 4m}
      - alertname: ScopaInternalErrors
        eval_time: 6m
        exp_alerts:
          - exp_labels: {severity: warning, method: MakeMove}
            exp_annotations:
              summary: MakeMove failed with an internal error. The log has its traceback.

  - name: a stored match cannot be read
    interval: 1m
    input_series:
      - {series: 'scopa_unreadable_total{job="scopa", instance="a"}', values: 0x4 1x4}
    alert_rule_test:
      - {alertname: ScopaUnreadableData, eval_time: 4m}
      - alertname: ScopaUnreadableData
        eval_time: 6m
        exp_alerts:
          - exp_labels: {severity: warning, job: scopa, instance: a}
            exp_annotations:
              summary: a has met a stored match or ladder that it cannot read. The log has its id.

  - name: moves turn slow after 15 minutes
    interval: 1m
    input_series:
      - {series: 'scopa_move_duration_seconds_bucket{job="scopa", le="0.25"}', values: 0+100x15 1590+90x20}
      - {series: 'scopa_move_duration_seconds_bucket{job="scopa", le="1.0"}', values: 0+100x36}
      - {series: 'scopa_move_duration_seconds_bucket{job="scopa", le="+Inf"}', values: 0+100x36}
    alert_rule_test:
      - {alertname: ScopaSlowMoves, eval_time: 15m}
      - alertname: ScopaSlowMoves
        eval_time: 30m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: One move in 100 takes over 250 ms. If commits are slow too, look at the database.

  - name: a short peak does not fire, lasting load does
    interval: 1m
    input_series:
      - {series: 'process_cpu_seconds_total{job="scopa", instance="a"}', values: 0+57x30}
      - {series: 'process_cpu_seconds_total{job="scopa", instance="b"}', values: 0+30x30}
    alert_rule_test:
      - {alertname: ScopaCpuSaturated, eval_time: 10m}
      - alertname: ScopaCpuSaturated
        eval_time: 25m
        exp_alerts:
          - exp_labels: {severity: warning, job: scopa, instance: a}
            exp_annotations:
              summary: a is near the one core that it can use. Add a replica.

  - name: connections near the limit
    interval: 1m
    input_series:
      - {series: 'process_open_fds{job="scopa", instance="a"}', values: 500x6 900x10}
      - {series: 'process_max_fds{job="scopa", instance="a"}', values: 1024x17}
    alert_rule_test:
      - {alertname: ScopaOutOfSockets, eval_time: 6m}
      - alertname: ScopaOutOfSockets
        eval_time: 15m
        exp_alerts:
          - exp_labels: {severity: warning, job: scopa, instance: a}
            exp_annotations:
              summary: a is near its limit of open files. Raise it, or add a replica.
