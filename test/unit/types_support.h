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
#include <vector>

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

/// An optional attribute. `more` holds further members, each followed by a comma.
inline std::string attribute_json(std::string_view name, std::string_view type,
                                  std::string_view more = "") {
  return cat('{', more, R"("isOptional": true, "name": ")", name, R"(", "typeName": ")", type,
             R"("})");
}

inline std::string type_json(std::string_view name, std::string_view attributes = "",
                             std::string_view more = "") {
  return cat('{', more, R"("name": ")", name, R"(", "attributeDefs": [)", attributes, "]}");
}

inline std::string subtype_json(std::string_view name, std::string_view supertype,
                                std::string_view attributes = "") {
  return type_json(name, attributes, cat(R"("superTypes": [")", supertype, R"("],)"));
}

inline std::string end_json(std::string_view type, std::string_view name,
                            std::string_view more = "") {
  return cat('{', more, R"("type": ")", type, R"(", "name": ")", name, R"("})");
}

inline std::string relationship_json(std::string_view name, std::string_view first,
                                     std::string_view second, std::string_view more = "") {
  return cat('{', more, R"("name": ")", name, R"(", "endDef1": )", first, R"(, "endDef2": )",
             second, '}');
}

constexpr std::string_view kSet = R"("cardinality": "SET",)";
constexpr std::string_view kLegacy = R"("isLegacyAttribute": true,)";
constexpr std::string_view kContainer = R"("isContainer": true,)";
constexpr std::string_view kComposition = R"("relationshipCategory": "COMPOSITION",)";
constexpr std::string_view kOwned = R"("constraints": [{"type": "ownedRef"}],)";
constexpr std::string_view kSoft = R"("options": {"isSoftReference": "true"},)";

/// A types document, built from the JSON of its definitions.
struct Document {
  std::vector<std::string> entities = {};
  std::vector<std::string> relationships = {};
  std::vector<std::string> structs = {};
  std::vector<std::string> classifications = {};
  std::vector<std::string> business = {};
  std::vector<std::string> enums = {};

  std::string text() const {
    const auto list = [](const std::vector<std::string>& defs) {
      std::string joined;
      for (const std::string& def : defs) joined += cat(joined.empty() ? "" : ",", def);
      return cat('[', joined, ']');
    };
    return cat(R"({"entityDefs":)", list(entities), R"(,"relationshipDefs":)", list(relationships),
               R"(,"structDefs":)", list(structs), R"(,"classificationDefs":)",
               list(classifications), R"(,"businessMetadataDefs":)", list(business),
               R"(,"enumDefs":)", list(enums), '}');
  }
};

inline Change try_create(const Document& document, const Registry& current = Registry()) {
  return try_create(document.text(), current);
}

inline RegistryPtr created(const Document& document, const Registry& current = Registry()) {
  return created(document.text(), current);
}

/// The names of types or attributes, joined by spaces.
template <typename Named>
std::string names_of(const std::vector<const Named*>& items) {
  std::string names;
  for (const Named* item : items) names += cat(names.empty() ? "" : " ", item->name());
  return names;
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
