# The hooks run from .venv, so they have the versions in uv.lock. `make lint` adds mypy and import-linter.
repos:
  - repo: local
    hooks:
      - id: ruff-check
        name: ruff check
        entry: .venv/bin/ruff check --fix --force-exclude
        language: system
        types: [python]
      - id: ruff-format
        name: ruff format
        entry: .venv/bin/ruff format --force-exclude
        language: system
        types: [python]
      - id: conflict-marks
        name: no conflict marks
        entry: '^(<{7}|>{7}) '
        language: pygrep
        types: [text]
      - id: secrets
        name: no keys, backups or databases
        entry: This looks like an installation's secrets or data.
        language: fail
        files: '(^|/)(\.env|(keys|secrets)/.*|.*\.(sqlite3|backup))$'
