# Hexlab with PostgreSQL, the job worker and a TLS proxy. ../deploy.md says how to use it.
name: hexlab

x-hexlab: &hexlab
  build: ../..
  init: true
  restart: unless-stopped
  environment:
    HEXLAB_DATABASE_URL: postgresql://hexlab@database/hexlab
    PGPASSWORD: ${DATABASE_PASSWORD:?set it in .env}
    HEXLAB_URL: https://${HEXLAB_DOMAIN:?set it in .env}
    # Docker's own networks. Only the proxy publishes a port.
    HEXLAB_PROXIES: 10.0.0.0/8,172.16.0.0/12,192.168.0.0/16
    HEXLAB_WORKERS: ${HEXLAB_WORKERS:-2}
    HEXLAB_PROLIFIC_TOKEN: ${HEXLAB_PROLIFIC_TOKEN:-}
  volumes:
    - data:/data
    - ./studies:/studies:ro
  depends_on:
    database:
      condition: service_healthy

services:
  server:
    <<: *hexlab
    # Time to pause and save every game.
    stop_grace_period: 40s

  worker:
    <<: *hexlab
    command: [hexlab, worker]
    # Live games come first. A niceness counts only inside one container.
    cpu_shares: 128
    healthcheck:
      disable: true

  database:
    image: postgres:17
    restart: unless-stopped
    # Its errors would otherwise quote rows.
    command: [postgres, -c, log_error_verbosity=terse]
    environment:
      POSTGRES_USER: hexlab
      POSTGRES_PASSWORD: ${DATABASE_PASSWORD:?set it in .env}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, hexlab]
      interval: 5s
      retries: 24

  proxy:
    image: caddy:2
    restart: unless-stopped
    environment:
      HEXLAB_DOMAIN: ${HEXLAB_DOMAIN:?set it in .env}
      HEXLAB_UPSTREAM: server:8000
    ports: ["80:80", "443:443"]
    volumes:
      - ./Caddyfile:/etc/caddy/Caddyfile:ro
      - certificates:/data

volumes:
  data:
  database:
  certificates:
