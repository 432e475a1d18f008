PYTHON ?= python3
export PATH := $(CURDIR)/.venv/bin:$(PATH)
READY := .venv/.installed

.PHONY: run test lint setup show dag docs manual tables models benchmark

# The pipeline on ECB+, or on the sample corpus if ECB+ cannot be had; then the examples.
run: setup
	@.venv/bin/dvc repro plan
	@if .venv/bin/dvc repro fetch; then \
		.venv/bin/dvc repro && .venv/bin/dvc metrics show --md metrics/scores.json; \
	else \
		echo; echo "ECB+ could not be had. The error above says how to supply it."; \
		echo "Running the same pipeline on the small, invented sample corpus instead."; \
		echo "Its scores mean little, and ECB+'s in metrics/ stay as they are."; echo; \
		.venv/bin/crosscoref experiment default -S corpus.name=sample --results data/sample-results.csv; \
	fi
	.venv/bin/crosscoref resolve examples/news -o data/examples.jsonl --html data/examples.html

test: setup
	OMP_NUM_THREADS=1 .venv/bin/pytest --numprocesses 2 --dist loadfile --no-loadscope-reorder

lint: setup
	.venv/bin/ruff check .
	.venv/bin/ruff format --check .
	.venv/bin/lint-imports
	.venv/bin/mypy

# `dvc exp show`, with only the scores and the parameters in which the experiments differ.
# DVC matches each pattern from the start of a column's name.
show: setup
	@.venv/bin/dvc exp show --md --only-changed \
		--drop '(data|src|stages)/|variants.yaml|Created|.*(_no_singletons|weights)$$' \
		--keep '^variant$$|^(dev|test)\.(event|entity)$$'

# `dvc dag`, without the edges that others imply.
dag: setup
	@.venv/bin/python docs/scripts/graph.py

# The manual as a site, in site/. A broken link or anchor fails the build.
docs: setup
	.venv/bin/mkdocs build

# Runs the manual's examples and rewrites the outputs that it shows, and its generated reference.
manual: setup
	.venv/bin/python docs/scripts/build_manual.py

# The manual's tables and chart, from metrics/ and benchmarks/results.
tables: setup
	.venv/bin/python docs/scripts/build_results.py
	.venv/bin/python docs/scripts/build_benchmarks.py
	.venv/bin/python docs/scripts/build_articles.py

# Retrains all that ships in the package, and scores the two models on whole articles.
models: setup
	.venv/bin/python -m crosscoref.research.training.furniture
	.venv/bin/crosscoref experiment news-fast --export src/crosscoref/models/fast
	.venv/bin/python -m crosscoref.research.training.shipped accurate src/crosscoref/models/accurate
	.venv/bin/python -m crosscoref.research.experiments.ranker
	.venv/bin/crosscoref evaluate accurate fast
	.venv/bin/python benchmarks/roles.py

benchmark: setup
	.venv/bin/python benchmarks/speed.py

setup: $(READY)

$(READY): requirements.txt pyproject.toml
	$(PYTHON) -m venv .venv
	.venv/bin/pip install --quiet -r requirements.txt
	.venv/bin/pip install --quiet --no-deps --editable .
	.venv/bin/python -c "from crosscoref.reading.syntax.spacy_model import locate; locate()"
	touch $@
