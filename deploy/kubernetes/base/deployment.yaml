apiVersion: apps/v1
kind: Deployment
metadata:
  name: scopa
spec:
  # No `replicas`: the autoscaler sets it.
  strategy:
    rollingUpdate:
      maxUnavailable: 0
      maxSurge: 1
  template:
    metadata:
      labels:
        # The alerts and the dashboard select job="scopa". The usual scrape configuration for these
        # annotations copies a pod's labels to its series, so this one replaces the name of that job.
        job: scopa
      annotations:
        prometheus.io/scrape: "true"
        prometheus.io/port: "9464"
    spec:
      # Otherwise a Service named scopa-* adds SCOPA_* variables, which the server would read as settings.
      enableServiceLinks: false
      automountServiceAccountToken: false
      # More than SCOPA_DRAIN_DELAY and SCOPA_GRACE together.
      terminationGracePeriodSeconds: 20
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        seccompProfile:
          type: RuntimeDefault
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: scopa
      containers:
        - name: scopa
          image: scopa
          envFrom:
            - configMapRef:
                name: scopa-settings
          env:
            - name: SCOPA_DATABASE
              valueFrom:
                secretKeyRef:
                  name: scopa
                  key: database
            - name: SCOPA_ADMIN_TOKEN
              valueFrom:
                secretKeyRef:
                  name: scopa
                  key: admin-token
          ports:
            - name: grpc
              containerPort: 50051
            - name: http
              containerPort: 8080
            # This port never uses TLS, so the probes work even when the gRPC port does.
            - name: health
              containerPort: 50052
            - name: metrics
              containerPort: 9464
          startupProbe:
            grpc:
              port: 50052
              service: liveness
            periodSeconds: 2
            timeoutSeconds: 2
            failureThreshold: 150 # a migration can take a while
          readinessProbe:
            grpc:
              port: 50052
            periodSeconds: 2
            timeoutSeconds: 2
            failureThreshold: 2
          # The liveness check ignores the database, because restarting the pod would not bring it back.
          livenessProbe:
            grpc:
              port: 50052
              service: liveness
            periodSeconds: 10
            timeoutSeconds: 5
            failureThreshold: 3
          # A replica uses about one core at most. No CPU limit: throttling would delay moves.
          resources:
            requests:
              cpu: "1"
              memory: 512Mi
            limits:
              memory: 1Gi
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          volumeMounts:
            - name: tmp
              mountPath: /tmp
      volumes:
        - name: tmp
          emptyDir:
            sizeLimit: 128Mi
