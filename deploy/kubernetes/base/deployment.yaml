apiVersion: apps/v1
kind: Deployment
metadata:
  name: scopa
spec:
  # The autoscaler owns the number of replicas.
  strategy:
    rollingUpdate:
      maxUnavailable: 0
      maxSurge: 1
  template:
    metadata:
      annotations:
        prometheus.io/scrape: "true"
        prometheus.io/port: "9464"
    spec:
      # Or each Service named scopa-* would put SCOPA_* variables among the server's settings.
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
            # Never TLS, so the probes work whatever the main port demands.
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
          # This service ignores the database, which a restart would not mend.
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
