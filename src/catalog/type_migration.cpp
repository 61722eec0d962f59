#include "metagraph/catalog/type_migration.h"

#include <algorithm>
#include <map>

#include "metagraph/base/json_text.h"
#include "metagraph/base/text.h"
#include "metagraph/catalog/editor.h"
#include "metagraph/catalog/lookup.h"
#include "metagraph/catalog/records.h"
#include "metagraph/catalog/relationship_cursor.h"
#include "metagraph/graph/tag_cells.h"
#include "metagraph/graph/values.h"
#include "metagraph/types/scalars.h"
#include "metagraph/types/value_json.h"

namespace metagraph::catalog {
namespace {

using graph::Record;
using types::Attribute;
using types::Category;
using types::Link;
using types::Type;

bool has_entities(Session& session, const Type& type) {
  return !session.directory().list(type.symbol, std::nullopt, 1).empty();
}

bool has_relationships(Session& session, const Type& relationship) {
  for (RelationshipCursor cursor(Restrictions{{Key::TypeName, {}, {relationship.name()}}});
       !cursor.done();) {
    Arena arena;
    if (!cursor.next(session, kLargestBatch, arena).empty()) return true;
  }
  return false;
}

bool has_business_values(Session& session, const Type& metadata) {
  const auto lacks_it = [&](const Record& record) {
    const graph::StoredValue values(
        graph::find_field(record.extras, graph::extra::kBusinessAttributes));
    return std::ranges::none_of(values.entries(), [&](const graph::MapEntry& entry) {
      return entry.key == metadata.name();
    });
  };
  // Values outlive the option applicableEntityTypes, which an update may leave out.
  return std::ranges::any_of(session.types().all(), [&](const Type& type) {
    return type.def.category == Category::Entity && !scan_records(session, type, lacks_it);
  });
}

bool has_tags(Session& session, const Type& tag) {
  Arena arena;
  kcv::SliceQuery query = graph::listings_query(tag.symbol, std::nullopt, arena);
  query.limit = 1;
  return !kcv::read_slice(session.store(), kcv::StoreId::Index, query, arena).empty();
}

void check_unused(Session& session, const Type& type) {
  const Category category = type.def.category;
  if ((category == Category::Entity && has_entities(session, type)) ||
      (category == Category::Classification && has_tags(session, type)) ||
      (category == Category::Relationship && has_relationships(session, type)) ||
      (category == Category::BusinessMetadata && has_business_values(session, type))) {
    throw Error(Code::TypeInUse, cat("type ", in_quotes(type.name()), " has instances"),
                "Deleted ones count too, until they are purged.");
  }
}

struct MovedLink {
  const Link* from;
  const Link* to;
};

// How the entities of one type must change. Attributes are those of the new type.
struct Migration {
  const Type* before;
  const Type* after;
  std::vector<const Attribute*> made_unique;
  std::vector<const Attribute*> no_longer_unique;
  std::vector<const Attribute*> made_mandatory;
  std::vector<MovedLink> moved;
  bool directory_differs = false;

  bool is_needed() const {
    return directory_differs || !made_unique.empty() || !no_longer_unique.empty() ||
           !made_mandatory.empty() || !moved.empty();
  }
};

graph::Symbol relationship_of(const Link& link) {
  return link.relationship == nullptr ? graph::Symbol::None : link.relationship->symbol;
}

void find_moved_links(const Attribute& before, const Attribute& after,
                      std::vector<MovedLink>& moved) {
  for (const Link& from : before.links) {
    // Each edge is moved once, from its source. A plain reference joins its first relationship.
    const auto to = std::ranges::find_if(after.links, [&](const Link& each) {
      return from.relationship == nullptr || relationship_of(each) == relationship_of(from);
    });
    if (from.direction != graph::Direction::Out || to == after.links.end()) continue;
    if (to->label != from.label || to->direction != from.direction ||
        relationship_of(*to) != relationship_of(from) ||
        default_propagation(*to) != default_propagation(from)) {
      moved.push_back({&from, &*to});
    }
  }
}

Migration compare(const Type& before, const Type& after, const types::Registry& types) {
  Migration migration{&before, &after};
  migration.directory_differs = rows_may_differ(before, after, types);
  const auto is_unique = [](const Attribute* each) {
    return each != nullptr && each->def->is_unique && each->links.empty();
  };
  for (const Attribute& now : after.attributes) {
    const Attribute* then = before.attribute(now.name());
    if (then == nullptr) {
      if (!now.def->is_optional && now.def->default_value) migration.made_mandatory.push_back(&now);
      continue;
    }
    if (is_unique(&now) && !is_unique(then)) migration.made_unique.push_back(&now);
    if (!is_unique(&now) && is_unique(then)) migration.no_longer_unique.push_back(&now);
    find_moved_links(*then, now, migration.moved);
  }
  return migration;
}

// The values that keep attributes from becoming unique, with the entities that share each.
class Duplicates {
 public:
  void add(const Type& type, const Attribute& attribute, std::string_view value,
           const Record& first, const Record& other) {
    ++count_;
    std::string place =
        cat("attribute ", in_quotes(attribute.name()), " of ", type.name(), ": ", value);
    if (holders_.size() == kMostListed && !holders_.contains(place)) return;
    std::vector<std::string>& names = holders_[std::move(place)];
    if (names.empty()) names.push_back(name(type, first));
    if (names.size() == kMostListed) return;
    names.push_back(name(type, other));
    ++listed_;
  }

  void throw_if_any() {
    if (count_ == 0) return;
    std::string message;
    for (auto& [place, names] : holders_) {
      std::ranges::sort(names);
      message += cat(message.empty() ? "" : "; ", place, " must be unique, and is shared by ");
      for (const std::string& each : names) message += cat(&each == names.data() ? "" : ", ", each);
    }
    if (count_ > listed_)
      message += cat("; and ", count_ - listed_, " more entities repeat a value");
    throw Error(Code::EntityExists, message, "Change or delete all but one entity of each value.");
  }

 private:
  static constexpr std::size_t kMostListed = 5;

  static std::string name(const Type& type, const Record& record) {
    const std::string guid = record.guid.to_string();
    return in_quotes(qualified_name(type, record).value_or(guid));
  }

  std::map<std::string, std::vector<std::string>> holders_;
  std::size_t count_ = 0;
  std::size_t listed_ = 0;
};

void reindex(Editor& editor, const Migration& migration, std::span<const graph::VertexId> ids,
             Duplicates& duplicates) {
  const auto for_each_value = [&](std::span<const Attribute* const> attributes, auto visit) {
    for (const graph::VertexId& id : ids) {
      const Record& record = editor.graph().record(id);
      for (const Attribute* attribute : attributes) {
        const Bytes value = graph::find_field(record.attributes, attribute->symbol);
        if (record.deleted || value.empty()) continue;
        visit(record, *attribute, value,
              graph::unique_key(attribute->symbol, value, editor.arena()));
      }
    }
  };
  std::vector<Bytes> keys;
  const auto note_key = [&](const Record&, const Attribute&, Bytes, Bytes key) {
    keys.push_back(key);
  };
  for_each_value(migration.made_unique, note_key);
  for_each_value(migration.no_longer_unique, note_key);
  editor.graph().load_holders(keys);

  for_each_value(migration.no_longer_unique,
                 [&](const Record& record, const Attribute&, Bytes, Bytes key) {
                   editor.graph().release(key, record.id);
                 });
  for_each_value(migration.made_unique,
                 [&](const Record& record, const Attribute& attribute, Bytes value, Bytes key) {
                   const std::span<const graph::Holder> holders = editor.graph().holders(key);
                   const auto rival = std::ranges::find(holders, record.type, &graph::Holder::type);
                   if (rival == holders.end()) return editor.hold(record, attribute, value);
                   const json::Value shown = types::value_json(
                       *attribute.type, value, editor.types().symbols(), editor.arena());
                   duplicates.add(*migration.before, attribute, json::excerpt(shown),
                                  editor.graph().record(rival->vertex), record);
                 });
}

// An edge follows its type, unless it was set apart in a way that the new type allows too.
graph::Propagation next_propagation(const graph::Edge& edge, const MovedLink& link) {
  const graph::Propagation next = default_propagation(*link.to);
  if (edge.propagation == default_propagation(*link.from)) return next;
  if (edge.propagation != graph::Propagation::None && next != graph::Propagation::Both) return next;
  return link.to->direction == link.from->direction ? edge.propagation : reversed(edge.propagation);
}

void move_edges(graph::Workspace& graph, const MovedLink& link,
                std::span<const graph::VertexId> ids) {
  std::vector<graph::EdgeQuery> queries;
  for (const graph::VertexId& id : ids) {
    for (const bool deleted : {false, true}) {
      queries.push_back({id, link.from->label, link.from->direction, deleted});
      queries.push_back({id, link.to->label, link.to->direction, deleted});
    }
  }
  graph.load_edges(queries);
  for (std::size_t i = 0; i < queries.size(); i += 2) {
    for (const graph::Edge* old : graph.edges(queries[i])) {
      if (old->relationship != relationship_of(*link.from)) continue;
      graph::Edge edge = *old;
      edge.label = link.to->label;
      edge.relationship = relationship_of(*link.to);
      const bool turns = link.to->direction != link.from->direction;
      if (turns) {
        std::swap(edge.from, edge.to);
        std::swap(edge.from_position, edge.to_position);
      }
      edge.propagation = next_propagation(*old, link);
      if (!turns && edge.label == old->label) {
        graph.update_edge(*old, edge);
        continue;
      }
      graph.remove_edge(*old);
      // The edges that two ends kept apart become one.
      const graph::EdgeQuery twins{edge.from, edge.label, graph::Direction::Out, false, edge.to};
      if (edge.deleted || std::ranges::none_of(graph.edges(twins), [&](const graph::Edge* twin) {
            return twin->slot == edge.slot;
          })) {
        graph.add_edge(edge);
      }
    }
  }
}

void migrate_batch(Session& session, const types::Registry& next, const Migration& migration,
                   std::span<const graph::VertexId> ids, Duplicates& duplicates) {
  Arena arena;
  Editor editor(session, arena, &next);
  editor.graph().load_records(ids);
  reindex(editor, migration, ids, duplicates);
  for (const MovedLink& link : migration.moved) move_edges(editor.graph(), link, ids);

  DirectoryChanges directory;
  for (const graph::VertexId& id : ids) {
    Record record = editor.graph().record(id);
    const DirectoryRow old_row = directory_row(*migration.before, record, arena);
    for (const Attribute* attribute : migration.made_mandatory) {
      std::string value;
      types::put_default(value, *attribute);
      record.attributes =
          arena.copy(graph::with_field(record.attributes, attribute->symbol, value));
    }
    editor.graph().update(record);
    DirectoryRow row = directory_row(*migration.after, record, arena);
    if (row != old_row) directory.replaced.push_back(std::move(row));
  }
  if (!editor.commit(graph::Origin::Types, directory)) {
    throw Error(Code::ConcurrentChange, "the tenant was written during a change of types");
  }
}

}  // namespace

void check_instances(Session& session, const types::Registry& next) {
  for (const Type& before : session.types().all()) {
    const Type* after = next.find(before.name());
    if (after == nullptr) {
      check_unused(session, before);
      continue;
    }
    for (const Attribute& then : before.attributes) {
      const Attribute* now = after->attribute(then.name());
      // An end that a new attribute hides keeps its edges, which the other end still shows.
      if (then.declared && now != nullptr && now->links.empty() != then.links.empty() &&
          has_entities(session, before)) {
        throw Error(
            Code::TypeInUse,
            cat("attribute ", in_quotes(then.name()), " cannot become or stop being a soft ",
                "reference, because type ", in_quotes(before.name()), " has instances"));
      }
    }
  }
}

void migrate_instances(Session& session, const types::Registry& next) {
  Duplicates duplicates;
  for (const Type& before : session.types().all()) {
    const Type* after = next.find(before.name());
    if (after == nullptr || before.def.category != Category::Entity) continue;
    const Migration migration = compare(before, *after, session.types());
    if (!migration.is_needed()) continue;
    scan_type(session, before, [&](std::span<const graph::VertexId> ids) {
      migrate_batch(session, next, migration, ids, duplicates);
      return true;
    });
  }
  duplicates.throw_if_any();
}

}  // namespace metagraph::catalog
