// The names of types and attributes, and how messages speak of them.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "metagraph/types/definition.h"
#include "metagraph/types/type.h"

namespace metagraph::types {

/// The kind that a name such as "int" or "objectid" stands for.
std::optional<Kind> built_in_kind(std::string_view name);
std::vector<std::string_view> built_in_names();

/// The parts of "array<element>" or "map<key,element>".
struct CollectionName {
  Kind kind = Kind::Array;
  std::string_view key;
  std::string_view element;
};
std::optional<CollectionName> parse_collection(std::string_view name);

/// With ASCII letters in lower case.
std::string folded(std::string_view name);

/// "entity type", and "an entity type".
std::string noun(Category category);
std::string noun_with_article(Category category);
/// `entity type "hive_table"`, and `attribute "db" of entity type "hive_table"`.
std::string subject(const TypeDef& def);
std::string subject(const TypeDef& def, std::string_view attribute);

/// The hint for a misspelt name. It is empty if no candidate is close.
std::string did_you_mean(std::string_view name, std::span<const std::string_view> candidates);

}  // namespace metagraph::types
