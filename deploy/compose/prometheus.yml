global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files:
  - ../monitoring/alerts.yml

scrape_configs:
  # The alerts and the dashboard select on this job's name.
  - job_name: scopa
    static_configs:
      - targets: ["scopa-1:9464", "scopa-2:9464"]
