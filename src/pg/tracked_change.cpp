#include "metagraph/pg/tracked_change.h"

#include <nlohmann/json.hpp>
#include <ranges>

#include "metagraph/base/interrupt.h"
#include "metagraph/base/text.h"

namespace metagraph::pg {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Place, name, parent, parent_name)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Fate, type_name, from, to)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ColumnId, relation, number)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(QueryLineage, inputs, outputs, columns)

namespace {

std::string this_database() { return cat(GetSystemIdentifier(), '/', MyDatabaseId); }

// `later` has the renames that are still to come, the last one first.
void follow_parent(const Tracked& tracked, Oid catalog, std::span<const Fate* const> later,
                   Place& place) {
  if (place.parent == InvalidOid) return;
  const std::optional<ObjectName> parent = tracked.name_of({catalog, place.parent});
  if (!parent) return;
  std::string name = parent->qualified(tracked.database);
  for (const Fate* rename : later) {
    if (name == rename->to.name || name.starts_with(rename->to.name + '.')) {
      name.replace(0, rename->to.name.size(), rename->from.name);
    }
  }
  place.name.replace(0, place.parent_name.size(), name);
  place.parent_name = name;
}

}  // namespace

Place Place::of(const ObjectName& name, const std::string& database) {
  const ObjectName parent{.schema = name.schema,
                          .relation = name.part.empty() ? "" : name.relation};
  return {name.qualified(database), name.parent, parent.qualified(database)};
}

void TrackedChange::add(const TrackedChange& later) {
  fates.insert(fates.end(), later.fates.begin(), later.fates.end());
  schemas.insert(later.schemas.begin(), later.schemas.end());
  relations.insert(later.relations.begin(), later.relations.end());
  creations.insert(creations.end(), later.creations.begin(), later.creations.end());
}

std::vector<Fate> with_present_parents(const Tracked& tracked, std::vector<Fate> fates) {
  guarded(AcceptInvalidationMessages);
  std::vector<const Fate*> renames;
  for (Fate& fate : std::views::reverse(fates)) {
    checkpoint();
    const bool is_relation = fate.type_name == "pg_table" || fate.type_name == "pg_view";
    const Oid catalog = is_relation ? NamespaceRelationId : RelationRelationId;
    follow_parent(tracked, catalog, renames, fate.from);
    follow_parent(tracked, catalog, renames, fate.to);
    if (!fate.is_drop() && (is_relation || fate.type_name == "pg_schema")) renames.push_back(&fate);
  }
  return fates;
}

std::string to_json(const TrackedChange& change) {
  return nlohmann::json{{"database", this_database()},
                        {"fates", change.fates},
                        {"schemas", change.schemas},
                        {"creations", change.creations}}
      .dump();
}

TrackedChange change_from_json(std::string_view text) {
  const nlohmann::json kept = nlohmann::json::parse(text);
  TrackedChange change;
  kept.at("fates").get_to(change.fates);
  kept.at("schemas").get_to(change.schemas);
  if (kept.at("database") == this_database()) {
    kept.at("creations").get_to(change.creations);
  } else {
    for (Fate& fate : change.fates) fate.from.parent = fate.to.parent = InvalidOid;
  }
  return change;
}

}  // namespace metagraph::pg
