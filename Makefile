# Builds and installs the extension with PGXS: make && make install

EXTENSION = metagraph
EXTVERSION = 0.1.0
MODULE_big = metagraph
PG_CONFIG ?= pg_config

root := $(dir $(firstword $(MAKEFILE_LIST)))
sources := $(patsubst $(root)%,%,$(wildcard $(root)src/*/*.cpp))
models := $(sort $(wildcard $(root)models/*.json))
sql_parts := $(sort $(wildcard $(root)sql/extension/*.sql))

OBJS = $(sources:.cpp=.o)
DATA_built = metagraph--$(EXTVERSION).sql
EXTRA_CLEAN = $(OBJS:.o=.d) bundled_models.inc

PG_CPPFLAGS = -I$(root)include -I. -MMD -MP
PG_CXXFLAGS = -std=c++20 -Wextra -Wno-missing-field-initializers -fvisibility=hidden \
              -fvisibility-inlines-hidden
SHLIB_LINK = -lstdc++ -Wl,--version-script=$(root)src/pg/exports.map

# The JIT has nothing to inline here, and PGXS would compile its bitcode without C++20.
override with_llvm = no

include $(shell $(PG_CONFIG) --pgxs)

# For builds outside the source tree.
$(shell mkdir -p $(sort $(dir $(OBJS))))

$(DATA_built): $(sql_parts)
	cat $^ > $@

bundled_models.inc: $(models)
	sh $(root)scripts/embed-models.sh $^ > $@

src/formats/bundled_models.o: bundled_models.inc

-include $(OBJS:.o=.d)
