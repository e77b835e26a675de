# Two servers, PostgreSQL and Redis. docs/deployment.md has the steps.
name: sealine

x-server: &server
  build: { context: .., dockerfile: infra/Dockerfile }
  command: [serve, /agent, --api-host, 0.0.0.0]
  env_file: .env
  environment:
    DATABASE_URL: postgres://sealine@postgres/sealine
    PGPASSWORD: &password ${POSTGRES_PASSWORD:?Set it in infra/.env}
    REDIS_URL: redis://redis
    SEALINE_API_TOKEN: ${SEALINE_API_TOKEN:?Set it in infra/.env}
    SEALINE_SECRET_KEY: ${SEALINE_SECRET_KEY:?Set it in infra/.env}
  volumes:
    - ${AGENT:-../examples/clinic}:/agent:ro
    - data:/data
  depends_on:
    postgres: { condition: service_healthy }
    redis: { condition: service_started }
  init: true
  restart: unless-stopped
  # Live calls get 25 s.
  stop_grace_period: 45s

services:
  server-1:
    <<: *server
    hostname: server-1
    ports: ["127.0.0.1:8080:8080", "127.0.0.1:7325:7325"]
  server-2:
    <<: *server
    hostname: server-2
    ports: ["127.0.0.1:8081:8080", "127.0.0.1:7326:7325"]
  postgres:
    image: postgres:15
    environment: { POSTGRES_USER: sealine, POSTGRES_PASSWORD: *password }
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, sealine]
      interval: 2s
      retries: 30
    restart: unless-stopped
  redis:
    image: redis:7
    # It holds nothing that needs to be kept.
    command: [redis-server, --save, "", --maxmemory-policy, noeviction]
    restart: unless-stopped

volumes:
  data:
  postgres:
