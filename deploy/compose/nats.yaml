# Adds a NATS server, through which the replicas notify each other:
#     docker compose -f compose.yaml -f nats.yaml up --build --wait
x-replica: &replica
  environment:
    SCOPA_BROKER: nats://nats:4222

services:
  # They do not wait for it to start: without it they poll.
  scopa-1: *replica
  scopa-2: *replica

  # It stores nothing, and only the private network can reach it.
  nats:
    image: nats:2.11-alpine
    command: [--http_port, "8222"]
    healthcheck:
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:8222/healthz"]
      interval: 5s
    user: "10001"
    read_only: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    restart: unless-stopped
