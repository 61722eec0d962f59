# The targets for working on metagraph. Each installs what it lacks and builds under build/.

develop_targets = test test-citus drills versions unit regress isolation e2e test-janusgraph lint format program package demo bench bench-large psql stop
.PHONY: $(develop_targets)

export PG_CONFIG
# These could send a client to another server, or change what it sees on ours.
unexport PGDATABASE PGHOSTADDR PGSERVICE PGOPTIONS

test:
	@scripts/install-tools.sh server unit program java lint python pooler browser package units
	@python3 -u -m scripts.suites unit regress isolation e2e lint

drills: tools = server unit program java python pooler package units drills
unit: tools = server unit
regress isolation: tools = server
e2e: tools = server program java python pooler browser package units
lint: tools = server unit program lint python
unit regress isolation e2e lint drills:
	@scripts/install-tools.sh runner $(tools)
	@python3 -u -m scripts.suites $@ --only $(foreach name,$(TESTS),'$(name)')
	@$(if $(and $(filter drills,$@),$(if $(TESTS),,all)),$(MAKE) --no-print-directory versions)

test-janusgraph:
	@$(MAKE) --no-print-directory e2e TESTS=test_janusgraph

test-citus:
	@scripts/install-tools.sh server program python
	@python3 -u -m scripts.suites citus --only $(foreach name,$(TESTS),'$(name)')

VERSIONS = 16 17 18
versions:
	@scripts/install-tools.sh server program java python pooler browser package units
	@for major in $(VERSIONS); do \
	  PG_CONFIG=$$(scripts/other-server.sh $$major) && \
	  python3 -u -m scripts.suites regress isolation e2e || exit; \
	done

format:
	@scripts/install-tools.sh lint python
	@find clients include src test -name '*.cpp' -o -name '*.h' -o -name '*.java' | xargs clang-format -i
	@build/venv/bin/ruff check --quiet --select I --fix
	@build/venv/bin/ruff format --quiet
	@if [ -d web/node_modules ]; then npm --prefix web run --silent format; fi

program:
	@scripts/install-tools.sh program
	@scripts/build.sh program

package:
	@scripts/install-tools.sh server program package
	@scripts/package.sh

demo:
	@scripts/install-tools.sh server program
	@scripts/build.sh extension
	@scripts/build.sh program
	@scripts/demo.sh start

bench:
	@scripts/install-tools.sh server program java python browser
	@scripts/build.sh release
	@scripts/build.sh program
	@build/venv/bin/python -m bench $(BENCH)

bench-large:
	@scripts/install-tools.sh server python
	@scripts/build.sh release
	@build/venv/bin/python -m bench.large $(BENCH)

psql:
	@scripts/install-tools.sh server < /dev/null
	@scripts/build.sh extension < /dev/null
	@scripts/server.sh start scratch < /dev/null
	@scripts/server.sh psql scratch

stop:
	@scripts/demo.sh stop
	@for name in $(notdir $(wildcard build/servers/*)); do scripts/server.sh stop $$name || exit; done
