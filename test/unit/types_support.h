// What the tests of the type system share.
#pragma once

#include <gtest/gtest.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <memory>
#include <ostream>
#include <sstream>
#include <string>
#include <string_view>

#include "metagraph/base/bytes.h"
#include "metagraph/base/json_text.h"
#include "metagraph/base/text.h"
#include "metagraph/types/changes.h"
#include "metagraph/types/definition_json.h"

namespace metagraph::types {

using RegistryPtr = std::shared_ptr<const Registry>;

inline std::ostream& operator<<(std::ostream& out, const Problem& problem) {
  return out << "phase " << problem.phase << ' ' << describe(problem.code).atlas_code << ' '
             << problem.message << " HINT: " << problem.hint;
}

inline Guid next_test_guid() {
  static std::uint64_t count = 0;
  std::string bytes;
  put_ordered(bytes, 0);
  put_ordered(bytes, ++count);
  return Guid::from_bytes(bytes);
}

inline Author test_author(std::string user = "ann", std::int64_t time = 1000) {
  return {std::move(user), time, next_test_guid};
}

inline TypeDefs defs_in(std::string_view text) {
  Arena arena;
  Problems problems;
  TypeDefs defs = read_definitions(json::parse(text, arena), problems);
  throw_first_error(problems);
  return defs;
}

inline RegistryPtr accepted(const Change& change) {
  throw_first_error(change.problems);
  return change.registry;
}

inline Change try_create(std::string_view text, const Registry& current = Registry()) {
  return create_types(current, defs_in(text), test_author());
}

inline RegistryPtr created(std::string_view text, const Registry& current = Registry()) {
  return accepted(try_create(text, current));
}

/// Whether `problems` is exactly one, of `phase` and `code`, whose text contains `words`.
inline testing::AssertionResult only(const Problems& problems, int phase, Code code,
                                     std::string_view words) {
  if (problems.size() == 1 && problems[0].phase == phase && problems[0].code == code &&
      cat(problems[0].message, " HINT: ", problems[0].hint).find(words) != std::string::npos) {
    return testing::AssertionSuccess();
  }
  return testing::AssertionFailure() << testing::PrintToString(problems);
}

inline testing::AssertionResult refused(const Change& change, int phase, Code code,
                                        std::string_view words) {
  if (change.registry != nullptr) return testing::AssertionFailure() << "it was accepted";
  return only(change.problems, phase, code, words);
}

inline testing::AssertionResult warned(const Change& change, std::string_view words) {
  if (change.registry == nullptr) {
    return testing::AssertionFailure() << testing::PrintToString(change.problems);
  }
  return only(change.problems, 3, Code::BadRequest, words);
}

/// Files from Atlas itself. They are not part of the project, so tests skip without them.
inline std::filesystem::path atlas_data(std::string_view name) {
  const char* folder = std::getenv("METAGRAPH_SHARED");
  return std::filesystem::path(folder != nullptr ? folder : METAGRAPH_SOURCE_DIR "/../shared") /
         "data" / name;
}

inline std::string file_text(const std::filesystem::path& path) {
  std::ostringstream text;
  text << std::ifstream(path).rdbuf();
  return text.str();
}

}  // namespace metagraph::types
