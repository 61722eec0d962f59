# `make && make install` builds and installs the extension with PGXS.
# The targets for working on it are in scripts/develop.mk; docs/development.md describes them.

EXTENSION = metagraph
EXTVERSION = 0.1.0
MODULE_big = metagraph
PG_CONFIG ?= pg_config

root := $(dir $(firstword $(MAKEFILE_LIST)))

.DEFAULT_GOAL = all
include $(root)scripts/develop.mk

# Those targets install PostgreSQL if it is missing, so they cannot ask it for PGXS.
ifneq ($(filter-out $(develop_targets),$(or $(MAKECMDGOALS),all)),)

sources := $(sort $(filter-out src/cli/%,$(patsubst $(root)%,%,$(wildcard $(root)src/*/*.cpp))))
models := $(sort $(wildcard $(root)models/*.json))
sql_parts := $(sort $(wildcard $(root)sql/extension/*.sql))

OBJS = $(sources:.cpp=.o)
DATA_built = metagraph--$(EXTVERSION).sql
EXTRA_CLEAN = $(OBJS:.o=.d) bundled_models.inc inputs.list server.list standard.h*

PG_CPPFLAGS = -I$(root)include -I. -isystem $(includedir_server) -MMD -MP
PG_CXXFLAGS = -std=c++20 -Wextra -Wno-missing-field-initializers -fvisibility=hidden \
              -fvisibility-inlines-hidden $(EXTRA_CXXFLAGS)
SHLIB_LINK = -lstdc++ -Wl,--version-script=$(root)src/pg/exports.map

# The JIT has nothing to inline here, and PGXS would compile its bitcode without C++20.
override with_llvm = no

PGXS := $(shell $(PG_CONFIG) --pgxs 2> /dev/null)
# Debian's client alone has PGXS, but not the headers.
ifeq ($(and $(wildcard $(PGXS)),$(wildcard $(shell $(PG_CONFIG) --includedir-server)/postgres.h)),)
$(error PostgreSQL's server headers were not found. Set PG_CONFIG, or on Debian and Ubuntu run: \
        apt-get install g++ nlohmann-json3-dev postgresql-server-dev-NN, with your server's version)
endif
include $(PGXS)

# A server that a newer compiler built passes on flags that g++ 12 refuses.
override CFLAGS := $(filter-out -Wmissing-variable-declarations,$(CFLAGS))
override CXXFLAGS := $(filter-out -fexcess-precision=standard,$(CXXFLAGS))

# A build outside the source tree takes sources from it, never what a build inside it left.
VPATH =
vpath %.cpp $(root)
vpath %.control $(root)
$(shell mkdir -p $(sort $(dir $(OBJS))))

# Timestamps do not show that a file was renamed or removed, or that the server is another one.
inputs.list: listed = $(sources) $(models) $(sql_parts)
server.list: listed = $(PGXS) $(VERSION)
inputs.list server.list: always
	@echo '$(listed)' | cmp -s - $@ || echo '$(listed)' > $@
.PHONY: always
.DELETE_ON_ERROR:

standard.h.gch: $(root)src/standard.h server.list $(root)Makefile
	cat $< > standard.h
	$(CXX) $(CXXFLAGS) $(CPPFLAGS) -x c++-header -c standard.h -o $@

$(OBJS): private override CPPFLAGS += -include standard.h
$(OBJS): standard.h.gch
$(shlib): inputs.list $(root)src/pg/exports.map

$(DATA_built): $(sql_parts) inputs.list
	cat $(sql_parts) < /dev/null > $@

bundled_models.inc: $(models) $(root)scripts/embed-models.sh inputs.list
	sh $(root)scripts/embed-models.sh $(models) > $@

src/formats/bundled_models.o: bundled_models.inc

-include $(OBJS:.o=.d)

endif
