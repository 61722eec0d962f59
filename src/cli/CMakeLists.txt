# Builds the metagraph program, which needs neither the extension nor the server's headers.
cmake_minimum_required(VERSION 3.22)
project(metagraph_program LANGUAGES CXX)

get_filename_component(root ../.. ABSOLUTE)
find_package(CLI11 2.1 REQUIRED)
find_package(nlohmann_json 3.10 REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
pkg_check_modules(libraries REQUIRED IMPORTED_TARGET libcrypto libmicrohttpd>=0.9.71 libpq
                  libpqxx>=6.4 prometheus-cpp-core>=1.0 spdlog)
pkg_check_modules(workbooks REQUIRED IMPORTED_TARGET expat libzip)
pkg_check_modules(archives REQUIRED IMPORTED_TARGET minizip zlib)
# minizip's own folder has a zip.h that would hide libzip's.
set_target_properties(PkgConfig::archives PROPERTIES INTERFACE_INCLUDE_DIRECTORIES "")
pkg_check_modules(kafka REQUIRED IMPORTED_TARGET rdkafka++ rdkafka)
find_library(csv csv REQUIRED)
find_program(npm npm REQUIRED)

set(app ${PROJECT_BINARY_DIR}/app)
set(app_libraries ${root}/web/node_modules/.package-lock.json)
file(GLOB_RECURSE app_sources CONFIGURE_DEPENDS ${root}/web/src/*)
add_custom_command(OUTPUT ${app_libraries} COMMAND ${npm} ci --ignore-scripts --loglevel=error
                   DEPENDS ${root}/web/package-lock.json WORKING_DIRECTORY ${root}/web)
add_custom_command(OUTPUT ${app}/app.js COMMAND ${npm} run --silent build ${app}
                   DEPENDS ${app_sources} ${app_libraries} ${root}/web/build.js
                   WORKING_DIRECTORY ${root}/web)
set_source_files_properties(gateway/app_files.cpp PROPERTIES OBJECT_DEPENDS ${app}/app.js
                            COMPILE_OPTIONS -Wa,-I${app})

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_executable(
  metagraph ${sources} ${root}/src/base/error.cpp ${root}/src/base/guid.cpp
            ${root}/src/base/arena.cpp ${root}/src/base/interrupt.cpp
            ${root}/src/base/json.cpp ${root}/src/base/json_text.cpp
            ${root}/src/base/text.cpp ${root}/src/base/utc.cpp
            ${root}/src/formats/render_escape.cpp ${root}/src/formats/sheet_layouts.cpp)
target_compile_features(metagraph PRIVATE cxx_std_20)
target_include_directories(metagraph PRIVATE ${root}/include)
# Late versions of libpqxx 7 deprecate all the ways to pass parameters that 6.4 has.
target_compile_options(metagraph PRIVATE -Wall -Wextra -Wno-deprecated-declarations)
target_link_libraries(metagraph PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json Threads::Threads
                                        PkgConfig::libraries PkgConfig::workbooks ${csv}
                                        PkgConfig::archives PkgConfig::kafka)

file(READ ${root}/META.json meta)
string(JSON version GET "${meta}" version)
set_source_files_properties(main.cpp gateway/admin_routes.cpp gateway/openapi.cpp
                            PROPERTIES COMPILE_DEFINITIONS METAGRAPH_VERSION="${version}")
install(TARGETS metagraph)
