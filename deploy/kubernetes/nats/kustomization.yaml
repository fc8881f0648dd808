# The base, with a NATS server through which the replicas notify each other.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - ../base
  - nats.yaml
configMapGenerator:
  - name: scopa-settings
    behavior: merge
    literals:
      - SCOPA_BROKER=nats://scopa-nats:4222
