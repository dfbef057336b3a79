PYTHON := .venv/bin/python

.PHONY: test lint format docs tables install

test:  ## The tests, the manual's examples and the notebooks in quick mode
	python3 run.py test

lint: install  ## ruff, the layers and strict mypy
	.ci/lint

format: install
	$(PYTHON) -m ruff check --fix-only .
	$(PYTHON) -m ruff format .

docs: install  ## The API reference, in build/api
	$(PYTHON) docs/reference.py

tables: install  ## Reruns the commands behind the manual's tables: make tables ONLY="minutes true"
	$(PYTHON) docs/tables.py $(ONLY)

install:
	@python3 run.py test --version
