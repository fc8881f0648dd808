apiVersion: 1
providers:
  - name: scopa
    type: file
    options:
      path: /etc/dashboards
