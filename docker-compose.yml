# Overread on PostgreSQL and Redis. Copy .env.example to .env first; docs/deployment.md has the rest.
name: overread

x-confined: &confined
  restart: unless-stopped
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  logging:
    driver: local

x-overread: &overread
  <<: *confined
  build: .
  user: "10001"
  init: true
  stop_grace_period: 30s
  # Any other setting, such as a sign-on provider, goes in .env too.
  env_file:
    - path: .env
      required: false
  environment:
    DATABASE_URL: postgres://overread:${POSTGRES_PASSWORD:?set it in .env}@postgres/overread
    REDIS_URL: redis://redis
    OVERREAD_KEYS: ${OVERREAD_KEYS:?set it in .env}
    OVERREAD_URL: ${OVERREAD_URL:-https://localhost}
    # A proxy on this host reaches the published port from the network's gateway.
    OVERREAD_TRUSTED_PROXIES: ${OVERREAD_TRUSTED_PROXIES:-172.29.47.1}
    OVERREAD_LOG_FORMAT: ${OVERREAD_LOG_FORMAT:-json}
    OVERREAD_LOG_LEVEL: ${OVERREAD_LOG_LEVEL:-info}
  volumes:
    - data:/data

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
      # The empty ProxyHandler keeps http_proxy, which Docker may pass in, from diverting the request.
      test:
        - CMD
        - python
        - -c
        - "import urllib.request as r; r.build_opener(r.ProxyHandler({})).open('http://127.0.0.1:8000/readyz')"
      interval: 10s
      start_period: 60s

  worker:
    <<: *overread
    command: [worker, --health-file, /tmp/healthy]
    # A quarter of the usual share, so that training gives way to readers and their database.
    cpu_shares: 256
    # The web service creates and upgrades the tables.
    depends_on:
      web:
        condition: service_healthy
    healthcheck:
      test: [CMD-SHELL, "find /tmp/healthy -mmin -1 | grep -q ."]
      interval: 10s
      start_period: 60s

  postgres:
    <<: *confined
    image: postgres:15
    user: postgres
    command:
      - postgres
      # Its log would otherwise quote the statement, or the row, that an error was about.
      - --log_min_error_statement=panic
      - --log_error_verbosity=terse
      # A client that vanished must not keep its study locked.
      - --tcp_keepalives_idle=30
      - --tcp_keepalives_interval=10
    environment:
      POSTGRES_USER: overread
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, overread]
      interval: 5s

  redis:
    <<: *confined
    image: redis:7.0
    user: redis
    # Jobs are rows in PostgreSQL, so Redis holds nothing worth saving.
    command: [redis-server, --save, ""]
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 5s

networks:
  default:
    ipam:
      config:
        - subnet: 172.29.47.0/24
          gateway: 172.29.47.1

volumes:
  data:
  postgres:
