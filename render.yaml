# A Render Blueprint. docs/hosting.md has the steps.
# Render asks for each key, which `tillguard keys generate` prints. It cannot make them itself: a role holds one half of
# a pair, and random values are not halves of anything.
services:
  - type: web
    name: tillguard-web
    runtime: docker
    plan: starter
    dockerCommand: tillguard run web --host 0.0.0.0 --port 10000
    healthCheckPath: /healthz
    autoDeployTrigger: "off"
    maxShutdownDelaySeconds: 35
    envVars:
      - fromGroup: tillguard
      - key: DATABASE_URL
        fromDatabase: { name: tillguard-database, property: connectionString }
      - key: TILLGUARD_PUBLIC_URL
        fromService: { type: web, name: tillguard-web, envVarKey: RENDER_EXTERNAL_URL }
      # Cloudflare stands before Render, so X-Forwarded-For ends with a proxy's address.
      - { key: TILLGUARD_PROXY_HEADER, value: CF-Connecting-IP }
      - { key: TILLGUARD_SECRET_KEY, sync: false }
      - { key: TILLGUARD_DIGEST_KEY, sync: false }
      - { key: TILLGUARD_GRANT_KEY, sync: false }
      - { key: TILLGUARD_CHECKPOINT_KEY, sync: false }
      - { key: TILLGUARD_SEAL_PUBLIC_KEY, sync: false }

  - type: worker
    name: tillguard-planner
    runtime: docker
    plan: starter
    dockerCommand: tillguard run planner
    autoDeployTrigger: "off"
    maxShutdownDelaySeconds: 35
    envVars:
      - fromGroup: tillguard
      - key: DATABASE_URL
        fromDatabase: { name: tillguard-database, property: connectionString }
      - key: TILLGUARD_PUBLIC_URL
        fromService: { type: web, name: tillguard-web, envVarKey: RENDER_EXTERNAL_URL }
      - key: TILLGUARD_SECRET_KEY
        fromService: { type: web, name: tillguard-web, envVarKey: TILLGUARD_SECRET_KEY }
      - key: TILLGUARD_DIGEST_KEY
        fromService: { type: web, name: tillguard-web, envVarKey: TILLGUARD_DIGEST_KEY }

  - type: worker
    name: tillguard-executor
    runtime: docker
    plan: starter
    dockerCommand: tillguard run executor
    autoDeployTrigger: "off"
    maxShutdownDelaySeconds: 35
    envVars:
      - fromGroup: tillguard
      - key: DATABASE_URL
        fromDatabase: { name: tillguard-database, property: connectionString }
      - key: TILLGUARD_PUBLIC_URL
        fromService: { type: web, name: tillguard-web, envVarKey: RENDER_EXTERNAL_URL }
      - key: TILLGUARD_SECRET_KEY
        fromService: { type: web, name: tillguard-web, envVarKey: TILLGUARD_SECRET_KEY }
      - key: TILLGUARD_DIGEST_KEY
        fromService: { type: web, name: tillguard-web, envVarKey: TILLGUARD_DIGEST_KEY }
      - { key: TILLGUARD_GRANT_PUBLIC_KEY, sync: false }
      - { key: TILLGUARD_SEAL_KEY, sync: false }

databases:
  - name: tillguard-database
    plan: basic-256mb
    postgresMajorVersion: "17"
    ipAllowList: []

# What every role must agree on. Put no secret here.
envVarGroups:
  - name: tillguard
    envVars:
      - { key: TILLGUARD_EXECUTOR_WORKERS, value: "4" }
