apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: scopa
spec:
  maxUnavailable: 1
  # While the database is down no pod is ready, and that must not block the draining of a node.
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      app.kubernetes.io/name: scopa
