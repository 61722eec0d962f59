#include "metagraph/catalog/directory.h"

#include "metagraph/base/hash.h"
#include "metagraph/base/interrupt.h"
#include "metagraph/catalog/records.h"
#include "metagraph/graph/values.h"

namespace metagraph::catalog {

bool has_value_key(const types::Attribute& attribute) {
  return attribute.def->is_indexable && !attribute.def->is_unique &&
         attribute.type->kind <= types::Kind::Enum;
}

ValueKey value_key(const types::Attribute& attribute, Bytes value) {
  return static_cast<ValueKey>(stable_hash(value).low +
                               static_cast<std::uint32_t>(attribute.symbol));
}

DirectoryRow directory_row(const types::Type& type, const graph::Record& record) {
  DirectoryRow row{record.type, record.id, record.deleted, qualified_name(type, record),
                   name_of(type, record)};
  if (record.deleted) return row;
  graph::FieldCursor fields(record.attributes);
  for (const types::Attribute& attribute : type.attributes) {
    if (!has_value_key(attribute)) continue;
    const Bytes value = fields.seek(attribute.symbol);
    if (!value.empty()) row.value_keys.push_back(value_key(attribute, value));
  }
  return row;
}

DirectoryChanges directory_changes(const graph::Workspace& graph, const types::Registry& types) {
  DirectoryChanges changes;
  for (const auto& [before, after] : graph.changed_records()) {
    checkpoint();
    const graph::Record& record = after != nullptr ? *after : *before;
    const types::Type& type = types.at(record.type);
    DirectoryRow row = directory_row(type, record);
    if (before == nullptr) {
      changes.added.push_back(std::move(row));
    } else if (after == nullptr) {
      changes.removed.push_back(std::move(row));
    } else if (row != directory_row(type, *before)) {
      changes.replaced.push_back(std::move(row));
    }
  }
  return changes;
}

}  // namespace metagraph::catalog
