# The base, serving TLS with the certificate in the Secret "scopa-tls".
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - ../base
configMapGenerator:
  - name: scopa-settings
    behavior: merge
    literals:
      - SCOPA_TLS_CERT=/etc/scopa/tls/tls.crt
      - SCOPA_TLS_KEY=/etc/scopa/tls/tls.key
patches:
  - patch: |
      apiVersion: apps/v1
      kind: Deployment
      metadata:
        name: scopa
      spec:
        template:
          spec:
            containers:
              - name: scopa
                volumeMounts:
                  - name: tls
                    mountPath: /etc/scopa/tls
                    readOnly: true
            volumes:
              - name: tls
                secret:
                  secretName: scopa-tls
  - target:
      kind: Service
    patch: |
      - op: remove
        path: /spec/ports/0/appProtocol
      - op: replace
        path: /spec/ports/1/appProtocol
        value: https
