# For a Prometheus in the cluster that does not scrape annotated pods yet: add this job to its configuration.
# Its service account must be allowed to get, list and watch pods.
scrape_configs:
  - job_name: kubernetes-pods
    kubernetes_sd_configs:
      - role: pod
    relabel_configs:
      - source_labels: [__meta_kubernetes_pod_annotation_prometheus_io_scrape]
        regex: "true"
        action: keep
      - source_labels: [__address__, __meta_kubernetes_pod_annotation_prometheus_io_port]
        regex: (.+):\d+;(\d+)
        replacement: $1:$2
        target_label: __address__
      # This copies the pod's label job="scopa", which the alerts and the dashboard select.
      - regex: __meta_kubernetes_pod_label_(.+)
        action: labelmap
