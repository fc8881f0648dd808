# One server is enough to start with: it stores nothing, and while it is away the replicas poll.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: scopa-nats
spec:
  replicas: 1
  # Two of these at once would not be a cluster, so their clients would not hear each other.
  strategy:
    type: Recreate
  selector:
    matchLabels:
      app.kubernetes.io/name: scopa-nats
  template:
    metadata:
      labels:
        app.kubernetes.io/name: scopa-nats
    spec:
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        seccompProfile:
          type: RuntimeDefault
      containers:
        - name: nats
          image: nats:2.11-alpine
          args: [--http_port, "8222"]
          ports:
            - name: nats
              containerPort: 4222
          readinessProbe:
            httpGet: {path: /healthz, port: 8222}
            periodSeconds: 2
          livenessProbe:
            httpGet: {path: /healthz, port: 8222}
            periodSeconds: 10
            timeoutSeconds: 5
          resources:
            requests:
              cpu: 250m
              memory: 128Mi
            limits:
              memory: 1Gi
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
---
apiVersion: v1
kind: Service
metadata:
  name: scopa-nats
spec:
  selector:
    app.kubernetes.io/name: scopa-nats
  ports:
    - name: nats
      port: 4222
      targetPort: nats
---
# The server asks for no password, so only the replicas may reach it.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: scopa-nats
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/name: scopa-nats
  ingress:
    - from:
        - podSelector:
            matchLabels:
              app.kubernetes.io/name: scopa
      ports:
        - port: nats
