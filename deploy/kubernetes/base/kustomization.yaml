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
  # Any option of `scopa serve`. A change here restarts the pods, one at a time.
  - name: scopa-settings
    literals:
      - SCOPA_HTTP_LISTEN=0.0.0.0:8080
      - SCOPA_BOTS=random,greedy
      - SCOPA_POLICY=public
      # A Service keeps the open connections of a pod that is not ready, so the pod closes them itself.
      - SCOPA_CLOSE_WHEN_UNREADY=true
      # Time for the Service to stop sending new connections to a pod that is stopping.
      - SCOPA_DRAIN_DELAY=5s
      - SCOPA_GRACE=10s
