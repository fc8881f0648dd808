# Needs a PostgreSQL database, and a Secret "scopa" that names it. See docs/operations.md.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - deployment.yaml
  - service.yaml
  - disruption-budget.yaml
  - autoscaler.yaml
labels:
  - pairs:
      app.kubernetes.io/name: scopa
    includeSelectors: true
images:
  # Point this at your registry: kustomize edit set image scopa=REGISTRY/scopa:TAG
  - name: scopa
    newTag: 1.0.0
configMapGenerator:
  # Any option of `scopa serve`. A change here rolls the pods.
  - name: scopa-settings
    literals:
      - SCOPA_BOTS=random,greedy
      # Time for the Service to stop sending new connections to a pod that is going.
      - SCOPA_DRAIN_DELAY=5s
      - SCOPA_GRACE=10s
