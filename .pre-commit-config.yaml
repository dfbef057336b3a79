# The hooks use the locked tools in .venv, so they agree with CI. Run `make install` first.
repos:
  - repo: local
    hooks:
      - id: ruff
        name: ruff
        entry: .venv/bin/python -m ruff check --fix
        language: system
        types_or: [python, jupyter]
      - id: ruff-format
        name: ruff format
        entry: .venv/bin/python -m ruff format
        language: system
        types_or: [python, jupyter]
      - id: layers-and-types
        name: layers and types
        entry: .ci/lint
        language: system
        pass_filenames: false
        stages: [pre-push]
