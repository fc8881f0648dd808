# Two replicas behind nginx, with PostgreSQL, Prometheus and Grafana. See docs/operations.md.
name: scopa

x-replica: &replica
  build:
    context: ../..
    dockerfile: deploy/Dockerfile
  environment:
    SCOPA_DATABASE: postgresql://scopa@postgres/scopa
    PGPASSWORD: ${POSTGRES_PASSWORD:?set it in deploy/compose/.env}
    SCOPA_ADMIN_TOKEN: ${SCOPA_ADMIN_TOKEN:?set it in deploy/compose/.env}
    SCOPA_HTTP_LISTEN: 0.0.0.0:8080
    SCOPA_HTTP_ORIGIN: ${SCOPA_HTTP_ORIGIN:-}
    SCOPA_BOTS: random,greedy
    SCOPA_POLICY: ${SCOPA_POLICY:-public}
    # nginx then sends clients to the other replica while this one cannot reach PostgreSQL.
    SCOPA_CLOSE_WHEN_UNREADY: "true"
    # Safe because only nginx is published.
    SCOPA_TRUST_PROXY: "true"
  depends_on:
    postgres:
      condition: service_healthy
  init: true
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  stop_grace_period: 15s
  restart: unless-stopped

services:
  # nginx looks its upstreams up once, so a replica must come back at the same address.
  scopa-1:
    <<: *replica
    networks:
      default:
        ipv4_address: ${SUBNET:-10.213.40}.11

  scopa-2:
    <<: *replica
    networks:
      default:
        ipv4_address: ${SUBNET:-10.213.40}.12

  nginx:
    image: nginx:1.28-alpine
    ports: ["${PUBLISH:-127.0.0.1:50051}:50051", "${PUBLISH_HTTP:-127.0.0.1:8080}:8080"]
    volumes: [./nginx.conf:/etc/nginx/nginx.conf:ro]
    ulimits:
      nofile: 65536
    # A replica's pings reach only nginx. This ends a client's connection about 13 s after its first
    # unacknowledged heartbeat, in place of 15 minutes, so that its table is told.
    sysctls:
      net.ipv4.tcp_retries2: 5
    # The image's default, SIGQUIT, waits for calls to end, which streams never do. Clients reconnect.
    stop_signal: SIGTERM
    depends_on:
      scopa-1:
        condition: service_healthy
      scopa-2:
        condition: service_healthy
    restart: unless-stopped

  postgres:
    image: postgres:17-alpine
    environment:
      POSTGRES_USER: scopa
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in deploy/compose/.env}
    volumes: [postgres:/var/lib/postgresql/data]
    healthcheck:
      # Over TCP, because on its first start PostgreSQL answers on its Unix socket before it is ready.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=scopa]
      interval: 2s
      retries: 30
    restart: unless-stopped

  prometheus:
    image: prom/prometheus:v3.5.0
    ports: ["127.0.0.1:9090:9090"]
    volumes:
      - ./prometheus.yml:/etc/prometheus/prometheus.yml:ro
      - ../monitoring/alerts.yml:/etc/monitoring/alerts.yml:ro
      - prometheus:/prometheus
    restart: unless-stopped

  grafana:
    image: grafana/grafana:12.1.0
    ports: ["127.0.0.1:3000:3000"]
    environment:
      GF_SECURITY_ADMIN_PASSWORD: ${GRAFANA_PASSWORD:?set it in deploy/compose/.env}
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/dashboards/scopa.json
    volumes:
      - ./grafana/datasource.yml:/etc/grafana/provisioning/datasources/scopa.yml:ro
      - ./grafana/dashboards.yml:/etc/grafana/provisioning/dashboards/scopa.yml:ro
      - ../monitoring/dashboard.json:/etc/dashboards/scopa.json:ro
      - grafana:/var/lib/grafana
    restart: unless-stopped

networks:
  default:
    ipam:
      config:
        - subnet: ${SUBNET:-10.213.40}.0/24
          ip_range: ${SUBNET:-10.213.40}.128/25

volumes:
  postgres:
  prometheus:
  grafana:
