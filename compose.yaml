# Tillguard behind HTTPS, with a container, a user and secrets for each role. docs/hosting.md has the steps.
name: tillguard

x-role: &role
  build: .
  restart: unless-stopped
  init: true
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  stop_grace_period: 35s # A payment in hand has 25 seconds to finish.
  logging: &logging { driver: local }
  depends_on:
    database: { condition: service_healthy }

# A variable with no value is passed on from .env, if it is there.
x-shared: &shared
  DATABASE_URL: postgres://tillguard:${DATABASE_PASSWORD:?Set it in .env}@database/tillguard
  TILLGUARD_PUBLIC_URL: https://${DOMAIN:?Set it in .env}
  TILLGUARD_SIMULATOR_URL: http://simulator:8001
  TILLGUARD_SENDS_MAIL: ${TILLGUARD_EMAIL_URL:+1}
  TILLGUARD_ALLOW_LIVE:
  TILLGUARD_ALERT_DESTINATIONS:
  TILLGUARD_EXECUTOR_WORKERS:
  TILLGUARD_PLANNER_WORKERS:
  TILLGUARD_LLM_MODEL:
  TILLGUARD_LLM_BASE_URL:
  TILLGUARD_LLM_CONTEXT_TOKENS:
  TILLGUARD_LLM_OUTPUT_TOKENS:
  TILLGUARD_LLM_TIMEOUT:
  TILLGUARD_LLM_DAILY_CALLS:
  TILLGUARD_LLM_DAILY_TOKENS:

services:
  web:
    <<: *role
    command: [tillguard, run, web, --host, 0.0.0.0]
    user: "10001:10000"
    environment:
      <<: *shared
      TILLGUARD_PROXY_HEADER: X-Forwarded-For
      TILLGUARD_RATE_LIMIT:
      TILLGUARD_OPEN_SIGN_UP:
      TILLGUARD_LOG_REQUESTS:
      TILLGUARD_METRICS_TOKEN:
    secrets:
      - { source: secret, target: /data/keys/secret }
      - { source: digest, target: /data/keys/digest }
      - { source: grant, target: /data/keys/grant }
      - { source: checkpoint, target: /data/keys/checkpoint }
      - { source: seal_public, target: /data/keys/seal_public }
    networks: [front, records]
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/healthz', timeout=5)"]
      start_period: 2m

  planner:
    <<: *role
    command: [tillguard, run, planner]
    user: "10002:10000"
    environment:
      <<: *shared
      TILLGUARD_LLM_API_KEY:
    secrets:
      - { source: secret, target: /data/keys/secret }
      - { source: digest, target: /data/keys/digest }
    networks: [records, outbound]

  executor:
    <<: *role
    command: [tillguard, run, executor]
    user: "10003:10000"
    environment:
      <<: *shared
      TILLGUARD_EMAIL_URL:
      TILLGUARD_EMAIL_FROM:
    secrets:
      - { source: secret, target: /data/keys/secret }
      - { source: digest, target: /data/keys/digest }
      - { source: grant_public, target: /data/keys/grant_public }
      - { source: seal, target: /data/keys/seal }
    networks: [records, practice, outbound]

  simulator:
    <<: *role
    command: [tillguard, run, simulator, --host, 0.0.0.0]
    user: "10004:10000"
    depends_on: {}
    volumes: ["simulator:/data"]
    networks: [practice]

  # For what takes every key: `docker compose run --rm keeper tillguard backup ...`. It never runs by itself.
  keeper:
    <<: *role
    profiles: [by-hand]
    restart: "no"
    user: ${HOST_USER:?Set it in .env}
    command: [tillguard, --help]
    environment:
      <<: *shared
      TILLGUARD_DATA_DIR: /host
    working_dir: /host/backups
    tmpfs: [/tmp, "/host:mode=1777"]
    volumes: ["./secrets:/host/keys", "./backups:/host/backups"]
    networks: [records]

  database:
    image: postgres:17
    restart: unless-stopped
    logging: *logging
    command: [postgres, -c, max_connections=200]
    environment:
      POSTGRES_USER: tillguard
      POSTGRES_PASSWORD: ${DATABASE_PASSWORD}
    volumes: ["database:/var/lib/postgresql/data"]
    networks: [records]
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=tillguard]
      interval: 3s
      start_period: 1m

  proxy:
    image: caddy:2
    restart: unless-stopped
    logging: *logging
    environment:
      DOMAIN: ${DOMAIN}
    ports: ["80:80", "443:443"]
    volumes: ["./Caddyfile:/etc/caddy/Caddyfile:ro", "certificates:/data"]
    networks: [front]

secrets:
  secret: { file: secrets/secret }
  digest: { file: secrets/digest }
  grant: { file: secrets/grant }
  grant_public: { file: secrets/grant_public }
  checkpoint: { file: secrets/checkpoint }
  seal: { file: secrets/seal }
  seal_public: { file: secrets/seal_public }

networks:
  front:
  outbound:
  records: { internal: true }
  practice: { internal: true }

volumes:
  database:
  simulator:
  certificates:
