#include "metagraph/catalog/directory.h"

#include <algorithm>

#include "metagraph/base/interrupt.h"
#include "metagraph/catalog/records.h"

namespace metagraph::catalog {
namespace {

using types::Attribute;

bool indexed_alike(const Attribute& a, const Attribute* b) {
  return b != nullptr && weight_of(a) == weight_of(*b) && is_indexed(a) == is_indexed(*b) &&
         a.def->is_unique == b->def->is_unique;
}

const Attribute* business_attribute(const types::Type& type, const Attribute& like) {
  const auto found = std::ranges::find_if(type.business_attributes, [&](const Attribute* each) {
    return each->symbol == like.symbol && each->declarer->symbol == like.declarer->symbol;
  });
  return found == type.business_attributes.end() ? nullptr : *found;
}

}  // namespace

DirectoryRow directory_row(const types::Type& type, const graph::Record& record, Arena& arena) {
  return {record.type,
          record.id,
          record.deleted,
          qualified_name(type, record),
          name_of(type, record),
          text_of(type.attribute("owner"), record),
          words_of(type, record, arena)};
}

bool rows_may_differ(const types::Type& before, const types::Type& after,
                     const types::Registry& types) {
  const auto changes = [&](const Attribute& then) {
    return then.links.empty() && !indexed_alike(then, after.attribute(then.name()));
  };
  const auto business_changes = [&](const Attribute* then) {
    return !indexed_alike(*then, business_attribute(after, *then));
  };
  // Values outlive the option applicableEntityTypes, and count again when it comes back.
  const auto comes_back = [&](const Attribute* now) {
    const types::Type* metadata = types.find(now->declarer->name());
    return metadata != nullptr && metadata->attribute(now->name()) != nullptr &&
           business_attribute(before, *now) == nullptr;
  };
  return std::ranges::any_of(before.attributes, changes) ||
         std::ranges::any_of(before.business_attributes, business_changes) ||
         std::ranges::any_of(after.business_attributes, comes_back);
}

DirectoryChanges directory_changes(const graph::Workspace& graph, const types::Registry& types) {
  DirectoryChanges changes;
  for (const auto& [before, after] : graph.changed_records()) {
    checkpoint();
    if (after == nullptr) {
      changes.removed.push_back({before->type, before->id});
      continue;
    }
    const types::Type& type = types.at(after->type);
    DirectoryRow row = directory_row(type, *after, graph.arena());
    if (before == nullptr) {
      changes.added.push_back(std::move(row));
    } else if (row != directory_row(type, *before, graph.arena())) {
      changes.replaced.push_back(std::move(row));
    }
  }
  return changes;
}

}  // namespace metagraph::catalog
