# Builds the rooms that need no server, and their unit tests. The Makefile builds the extension,
# and src/cli/CMakeLists.txt the program.
cmake_minimum_required(VERSION 3.22)
project(metagraph LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers -Werror -g1)
add_compile_definitions(_GLIBCXX_ASSERTIONS)

option(METAGRAPH_FUZZ "Build the fuzzer, with Clang's sanitizers" OFF)
if(METAGRAPH_FUZZ)
  add_compile_options(-O1 -w -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all)
endif()

find_package(nlohmann_json 3.10 REQUIRED)
find_package(GTest REQUIRED)

file(GLOB models CONFIGURE_DEPENDS models/*.json)
add_custom_command(
  OUTPUT bundled_models.inc
  COMMAND sh ${PROJECT_SOURCE_DIR}/scripts/embed-models.sh ${models} > bundled_models.inc
  DEPENDS scripts/embed-models.sh ${models})

file(GLOB core_sources CONFIGURE_DEPENDS src/*/*.cpp)
list(FILTER core_sources EXCLUDE REGEX "/src/(pg|cli)/[^/]*$")
# The folder of a build of the extension, whose objects then spare compiling the rooms again.
if(METAGRAPH_OBJECTS)
  list(TRANSFORM core_sources REPLACE "^.*/(src/[^/]*/[^/]*)cpp$" "${METAGRAPH_OBJECTS}/\\1o")
endif()
add_library(core STATIC ${core_sources} bundled_models.inc)
set_target_properties(core PROPERTIES LINKER_LANGUAGE CXX)
target_include_directories(core PUBLIC include PRIVATE ${PROJECT_BINARY_DIR})
target_link_libraries(core PRIVATE nlohmann_json::nlohmann_json)

file(GLOB test_sources CONFIGURE_DEPENDS test/unit/*.cpp)
add_executable(unit_tests ${test_sources})
target_compile_definitions(unit_tests PRIVATE METAGRAPH_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(unit_tests PRIVATE core GTest::gmock GTest::gtest_main)

file(STRINGS src/standard.h standard_headers REGEX "^#include")
list(TRANSFORM standard_headers REPLACE "#include " "")
target_precompile_headers(unit_tests PRIVATE ${standard_headers} <gmock/gmock.h>)

if(METAGRAPH_FUZZ)
  target_precompile_headers(core PRIVATE ${standard_headers})
  add_executable(fuzzer test/fuzz/fuzzer.cpp src/cli/kafka/envelopes.cpp src/cli/file_text.cpp
                        src/cli/gzip.cpp)
  target_link_libraries(fuzzer PRIVATE core crypto z -fsanitize=fuzzer,address,undefined)
endif()
