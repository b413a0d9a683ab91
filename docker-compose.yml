x-fairchair: &fairchair
  build: .
  restart: unless-stopped
  environment:
    DATABASE_URL: postgres://fairchair@postgres/fairchair
    PGPASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD}
    REDIS_URL: redis://redis
    FAIRCHAIR_SECRET_KEY: ${FAIRCHAIR_SECRET_KEY:?Set FAIRCHAIR_SECRET_KEY to a long random text}
    FAIRCHAIR_URL: ${FAIRCHAIR_URL:-}
    FAIRCHAIR_PROXIES: ${FAIRCHAIR_PROXIES:-}
    EMAIL_HOST: ${EMAIL_HOST:-}
    EMAIL_PORT: ${EMAIL_PORT:-}
    EMAIL_USER: ${EMAIL_USER:-}
    EMAIL_PASSWORD: ${EMAIL_PASSWORD:-}
    EMAIL_FROM: ${EMAIL_FROM:-}
    EMAIL_SECURITY: ${EMAIL_SECURITY:-}

services:
  web:
    <<: *fairchair
    ports: ["127.0.0.1:8000:8000"]
    depends_on:
      postgres: {condition: service_healthy}
      redis: {condition: service_healthy}
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/healthz')"]
      interval: 10s
      start_period: 60s

  worker: &worker
    <<: *fairchair
    command: fairchair worker --lane work
    depends_on:
      web: {condition: service_healthy}  # which has migrated the database

  mailer:
    <<: *worker
    command: fairchair worker --lane mail

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: fairchair
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD}
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, -U, fairchair, -h, 127.0.0.1]
      interval: 5s

  redis:  # needs no volume: jobs are rows in PostgreSQL
    image: redis:7
    restart: unless-stopped
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 5s

volumes:
  postgres:
