apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: scopa
spec:
  scaleTargetRef:
    apiVersion: apps/v1
    kind: Deployment
    name: scopa
  minReplicas: 2
  # Each replica holds six connections, and PostgreSQL allows 100 by default.
  maxReplicas: 10
  metrics:
    - type: Resource
      resource:
        name: cpu
        target:
          type: Utilization
          averageUtilization: 60
  behavior:
    # Slowly, because removing a pod makes its clients reconnect.
    scaleDown:
      stabilizationWindowSeconds: 600
      policies:
        - type: Pods
          value: 1
          periodSeconds: 120
