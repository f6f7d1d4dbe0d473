# A server, bots that play on it for a minute, and Prometheus at http://127.0.0.1:9090/:
# docker compose -f docker/compose.yaml up --build
name: tumble

x-tumble: &tumble
  build:
    context: ..
    dockerfile: docker/Dockerfile
  read_only: true
  cap_drop: [ALL]

services:
  server:
    <<: *tumble
    environment:
      TUMBLE_DATA_DIR: /data
    volumes:
      - worlds:/data
    # Time to finish the ticks, save and say goodbye. Add any TUMBLE_DRAIN_SECONDS to it.
    stop_grace_period: 30s
    # The server is open to anyone who can reach it, so its ports are published to this machine alone.
    ports:
      - 127.0.0.1:7777:7777/udp
      - 127.0.0.1:7777:7777/tcp
      - 127.0.0.1:7780:7780/tcp

  bots:
    <<: *tumble
    command: [tumble-bots, "server:7777", --bots, "${BOTS:-20}", --behaviour, push, --seconds, "60"]
    healthcheck:
      disable: true
    depends_on:
      server:
        condition: service_healthy

  prometheus:
    image: prom/prometheus:v2.53.0
    cap_drop: [ALL]
    volumes:
      - ./prometheus.yml:/etc/prometheus/prometheus.yml:ro
      - ./alerts.yml:/etc/prometheus/alerts.yml:ro
    ports:
      - 127.0.0.1:9090:9090

volumes:
  worlds:
