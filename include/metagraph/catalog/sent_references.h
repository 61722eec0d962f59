// Reads and rewrites the references of a document before it is planned. What is malformed is
// passed over, for the plan to refuse.
#pragma once

#include <functional>
#include <span>
#include <string_view>
#include <unordered_map>

#include "metagraph/base/arena.h"
#include "metagraph/catalog/document.h"
#include "metagraph/types/registry.h"

namespace metagraph::catalog {

inline bool is_hive_process(std::string_view type) {
  return type == "hive_process" || type == "hive_column_lineage";
}

/// Each part is empty if the document does not tell it.
struct SentName {
  std::string_view guid;
  std::string_view type;
  std::string_view qualified_name;
};

SentName sent_name(const EntityInput& entity);

/// What the references of one document lead to.
class SentNames {
 public:
  explicit SentNames(const Document& document);

  SentName of(json::Value reference) const;

 private:
  std::unordered_map<std::string_view, SentName> by_guid_;
};

/// The value of an attribute that is stored as edges, from wherever the entity has it.
json::Value sent_link(const EntityInput& entity, std::string_view attribute);

/// The elements of an array, nothing of a null, and else the value itself, which must outlive them.
std::span<const json::Value> one_or_many(const json::Value& value);

/// Returns the reference that takes its place, or null for none.
using ReferenceEdit = std::function<json::Value(std::string_view attribute, json::Value reference)>;

/// Edits the references in those attributes that hold one, or an array of them, as edges.
void edit_references(EntityInput& entity, const types::Registry& types, Arena& arena,
                     const ReferenceEdit& edit);

}  // namespace metagraph::catalog
