# The server mode: `docker compose up`. See docs/operations.md.
name: taraza

# Docker keeps logs without a limit unless it is given one, and they would fill the disk.
x-logging: &logging
  driver: json-file
  options: { max-size: 20m, max-file: "5" }

x-taraza: &taraza
  build: .
  logging: *logging
  init: true
  environment:
    DATABASE_URL: postgres://taraza@postgres/taraza
    PGPASSFILE: /secrets/pgpass
    REDIS_URL: redis://redis:6379/0
    OPENSEARCH_URL: http://opensearch:9200
    TARAZA_URL: ${TARAZA_URL:-http://localhost:${TARAZA_PORT:-8000}}
    TARAZA_SECRET_KEY: ${TARAZA_SECRET_KEY:-}
    TARAZA_LOG_REQUESTS: ${TARAZA_LOG_REQUESTS:-true}
    TARAZA_TIME_ZONE: ${TARAZA_TIME_ZONE:-Asia/Bishkek}
    FORWARDED_ALLOW_IPS: ${FORWARDED_ALLOW_IPS:-127.0.0.1}
    TARAZA_SEARCH_HOSTS: ${TARAZA_SEARCH_HOSTS:-}
    TARAZA_NEURAL: ${TARAZA_NEURAL:-true}
    EMAIL_URL: ${EMAIL_URL:-}
    EMAIL_FROM: ${EMAIL_FROM:-}
    TARAZA_OIDC_ISSUER: ${TARAZA_OIDC_ISSUER:-}
    TARAZA_OIDC_CLIENT_ID: ${TARAZA_OIDC_CLIENT_ID:-}
    TARAZA_OIDC_CLIENT_SECRET: ${TARAZA_OIDC_CLIENT_SECRET:-}
    TARAZA_OIDC_NAME: ${TARAZA_OIDC_NAME:-}
  volumes:
    - home:/var/lib/taraza
    - models:/var/lib/models
    - secrets:/secrets:ro

x-after-migrate: &after-migrate
  restart: unless-stopped
  stop_grace_period: 30s
  depends_on:
    migrate: { condition: service_completed_successfully }
    # Waited for, but judging needs neither, so one that cannot start does not keep the site down.
    redis: { condition: service_healthy, required: false }
    opensearch: { condition: service_healthy, required: false }

x-checks: &checks
  interval: 5s
  timeout: 5s
  retries: 6
  start_period: 2m

services:
  migrate:
    <<: *taraza
    command: [taraza, migrate]
    depends_on:
      postgres: { condition: service_healthy }

  web:
    <<: [*taraza, *after-migrate]
    command: [taraza, serve, --no-worker, --host, 0.0.0.0, --port, "8000"]
    ports:
      - ${TARAZA_BIND:-127.0.0.1}:${TARAZA_PORT:-8000}:8000
    healthcheck:
      <<: *checks
      test: [CMD, python, -c, "from urllib.request import urlopen; urlopen('http://127.0.0.1:8000/healthz')"]

  worker:
    <<: [*taraza, *after-migrate]
    command: [taraza, worker, --heartbeat, /tmp/heartbeat]
    healthcheck:
      <<: *checks
      test: [CMD, python, -c, "import os, time; exit(time.time() - os.path.getmtime('/tmp/heartbeat') > 30)"]

  postgres:
    image: pgvector/pgvector:0.8.1-pg18
    logging: *logging
    restart: unless-stopped
    shm_size: 256m
    environment:
      POSTGRES_USER: taraza
    # The password is made on the first start, in a file that only Taraza's user (10001) may read.
    entrypoint:
      - sh
      - -ec
      - |
        if [ ! -s /secrets/pgpass ]; then
          (umask 077; echo "*:*:*:taraza:$$(head -c 24 /dev/urandom | base64)" > /secrets/pgpass)
        fi
        chown 10001 /secrets/pgpass
        export POSTGRES_PASSWORD="$$(cut -d: -f5 /secrets/pgpass)"
        exec docker-entrypoint.sh postgres
    volumes:
      - postgres:/var/lib/postgresql
      - secrets:/secrets
    healthcheck:
      <<: *checks
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, taraza]

  redis:
    image: redis:8.8.0
    logging: *logging
    restart: unless-stopped
    # A message only wakes a worker, and a lost one is sent again, so Redis keeps nothing on disk.
    command: [redis-server, --save, ""]
    healthcheck:
      <<: *checks
      test: [CMD, redis-cli, ping]

  opensearch:
    image: opensearchproject/opensearch:3.5.0
    logging: *logging
    restart: unless-stopped
    environment:
      discovery.type: single-node
      DISABLE_INSTALL_DEMO_CONFIG: "true"
      DISABLE_SECURITY_PLUGIN: "true"
      OPENSEARCH_JAVA_OPTS: -Xms1g -Xmx1g
    ulimits:
      nofile: 65536
    volumes:
      - opensearch:/usr/share/opensearch/data
    healthcheck:
      <<: *checks
      test: [CMD, curl, --fail, --silent, "http://127.0.0.1:9200/_cluster/health?wait_for_status=yellow&timeout=4s"]

volumes:
  home:
  models:
  opensearch:
  postgres:
  secrets:
