# Overread on PostgreSQL and Redis. Copy .env.example to .env first; docs/deployment.md has the rest.
name: overread

x-overread: &overread
  build: .
  init: true
  restart: unless-stopped
  stop_grace_period: 30s
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  environment:
    DATABASE_URL: postgres://overread:${POSTGRES_PASSWORD:?set it in .env}@postgres/overread
    REDIS_URL: redis://redis
    OVERREAD_KEYS: ${OVERREAD_KEYS:?set it in .env}
    OVERREAD_URL: ${OVERREAD_URL:-http://127.0.0.1:8000}
  volumes:
    - data:/data

x-worker: &worker
  <<: *overread
  # The web service creates and upgrades the tables.
  depends_on:
    web:
      condition: service_healthy

services:
  web:
    <<: *overread
    command: [serve, --host, 0.0.0.0]
    ports:
      - ${OVERREAD_PUBLISH:-127.0.0.1:8000}:8000
    depends_on:
      postgres:
        condition: service_healthy
      redis:
        condition: service_healthy
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/healthz')"]
      interval: 10s
      start_period: 60s

  worker:
    <<: *worker
    command: [worker]

  postgres:
    image: postgres:15
    restart: unless-stopped
    environment:
      POSTGRES_USER: overread
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, overread]
      interval: 5s

  redis:
    image: redis:7.0
    restart: unless-stopped
    user: redis
    # Jobs are rows in PostgreSQL, so Redis holds nothing worth saving.
    command: [redis-server, --save, ""]
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 5s

volumes:
  data:
  postgres:
