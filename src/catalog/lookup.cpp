#include "metagraph/catalog/lookup.h"

#include <algorithm>

#include "metagraph/base/interrupt.h"
#include "metagraph/base/json_text.h"
#include "metagraph/base/text.h"
#include "metagraph/graph/reader.h"
#include "metagraph/graph/values.h"
#include "metagraph/types/names.h"
#include "metagraph/types/value_encoder.h"

namespace metagraph::catalog {
namespace {

using graph::Record;
using graph::VertexId;

constexpr std::size_t kScanBatch = 2000;

bool visit_records(Session& session, std::span<const VertexId> ids, const RecordVisitor& visit) {
  for (; !ids.empty(); ids = ids.subspan(std::min(ids.size(), kScanBatch))) {
    Arena arena;
    graph::Reader reader(session.store(), arena);
    if (!std::ranges::all_of(reader.records(ids.first(std::min(ids.size(), kScanBatch))), visit)) {
      return false;
    }
  }
  return true;
}

const types::Attribute& searchable(const types::Type& type, std::string_view name) {
  const types::Attribute* attribute = type.attribute(name);
  if (attribute == nullptr) {
    std::vector<std::string_view> names;
    for (const types::Attribute& each : type.attributes) names.emplace_back(each.name());
    throw Error(Code::UnknownAttribute, cat(type.name(), " has no attribute ", in_quotes(name)),
                types::did_you_mean(name, names));
  }
  if (attribute->type->holds_references) {
    throw Error(Code::BadRequest,
                cat("attribute ", in_quotes(name), " of ", type.name(), " holds references"),
                "Start from the entity that it refers to, with metagraph.neighbours().");
  }
  return *attribute;
}

}  // namespace

std::span<const UniqueValue> unique_values(const types::Type& type, json::Value attributes,
                                           Arena& arena) {
  auto& values = arena.make<std::pmr::vector<UniqueValue>>(&arena);
  for (const types::Attribute* attribute : type.unique_attributes) {
    if (attribute->type->holds_references) continue;
    const Bytes value =
        arena.copy(types::ValueEncoder().value(*attribute, attributes[attribute->name()]));
    if (value.empty()) continue;
    values.push_back({attribute, value, graph::unique_key(attribute->symbol, value, arena)});
  }
  return values;
}

UniqueName UniqueName::of(const types::ObjectId& id, const types::Registry& types, Arena& arena) {
  const types::Type& type =
      types.require(id.type_name, types::Category::Entity, Code::UnknownEntityType);
  const UniqueName name{&type, unique_values(type, id.unique_attributes, arena)};
  if (name.values.empty()) {
    std::string unique;
    for (const types::Attribute* attribute : type.unique_attributes) {
      unique += cat(unique.empty() ? "" : ", ", attribute->name());
    }
    throw Error(
        Code::AttributeNotUnique,
        cat(json::excerpt(id.unique_attributes), " has no unique attribute of ", type.name()),
        unique.empty() ? "The type has none, so use a guid." : cat("Give ", unique, '.'));
  }
  return name;
}

void load_unique_names(graph::Workspace& graph, std::span<const UniqueName> names) {
  std::vector<Bytes> keys;
  for (const UniqueName& name : names) {
    for (const UniqueValue& value : name.values) keys.push_back(value.key);
  }
  graph.load_holders(keys);
  std::vector<VertexId> candidates;
  for (const UniqueName& name : names) {
    if (name.values.empty()) continue;
    for (const graph::Holder& holder : graph.holders(name.values[0].key)) {
      if (holder.type == name.type->symbol || !name.type->descendants.empty()) {
        candidates.push_back(holder.vertex);
      }
    }
  }
  graph.load_records(candidates);
}

const Record* match_unique(graph::Workspace& graph, const types::Registry& types,
                           const UniqueName& name, Subtypes subtypes) {
  if (name.values.empty()) return nullptr;
  std::vector<const Record*> of_subtypes;
  for (const graph::Holder& holder : graph.holders(name.values[0].key)) {
    const bool exact = holder.type == name.type->symbol;
    if (!exact && (subtypes == Subtypes::Excluded || !types.at(holder.type).is_a(*name.type))) {
      continue;
    }
    if (graph.hides(holder.vertex)) continue;
    const Record& record = graph.record(holder.vertex);
    const bool matches = std::ranges::all_of(name.values, [&](const UniqueValue& value) {
      return graph::find_field(record.attributes, value.attribute->symbol) == value.value;
    });
    if (matches && exact) return &record;
    if (matches) of_subtypes.push_back(&record);
  }
  if (of_subtypes.size() > 1) {
    throw Error(
        Code::Ambiguous,
        cat("both a ", types.at(of_subtypes[0]->type).name(), " and a ",
            types.at(of_subtypes[1]->type).name(), " have that ", name.values[0].attribute->name()),
        cat("Name one of those types instead of ", name.type->name(), '.'));
  }
  return of_subtypes.empty() ? nullptr : of_subtypes[0];
}

const Record* find_object(graph::Workspace& graph, const types::Registry& types,
                          const types::ObjectId& id) {
  if (id.guid.empty()) {
    try {
      return match_unique(graph, types, UniqueName::of(id, types, graph.arena()));
    } catch (const Error& error) {
      throw error.code() == Code::Ambiguous ? error.within(id.describe()) : error;
    }
  }
  const std::optional<Guid> guid = Guid::parse(id.guid);
  return guid ? graph.find(*guid) : nullptr;
}

std::vector<VertexId> entities_with(Session& session, std::span<const types::Type* const> types,
                                    std::string_view attribute, Bytes value) {
  std::vector<graph::Symbol> wanted;
  bool may_be_unique = false;
  for (const types::Type* type : types) {
    const types::Attribute* own = type->attribute(attribute);
    if (own == nullptr) continue;
    wanted.push_back(type->symbol);
    may_be_unique |= own->def->is_unique;
  }
  if (wanted.empty() || value.empty()) return {};
  std::ranges::sort(wanted);

  const graph::Symbol symbol = session.types().symbols().find(attribute);
  std::vector<VertexId> found;
  const auto add = [&](graph::Symbol type, const VertexId& vertex) {
    if (std::ranges::binary_search(wanted, type)) found.push_back(vertex);
    return true;
  };
  session.directory().scan_matching(
      WordQuery::word(value_key(symbol, value)),
      [&](const DirectoryRow& row) { return add(row.type, row.vertex); });
  if (may_be_unique) {
    Arena arena;
    graph::Workspace graph(session.store(), arena);
    for (const graph::Holder& holder : graph.holders(graph::unique_key(symbol, value, arena))) {
      add(holder.type, holder.vertex);
    }
  }
  std::ranges::sort(found);
  return found;
}

void find_entities(Session& session, const types::Type& type, json::Value attributes,
                   const RecordVisitor& visit) {
  if (attributes.members().empty()) {
    throw Error(Code::InvalidParameters, cat(json::excerpt(attributes), " names no attribute"),
                R"(Give an object such as {"name": "orders"}.)");
  }
  std::vector<std::pair<const types::Attribute*, std::string>> wanted;
  std::vector<WordQuery> keys;
  for (const json::Member& member : attributes.members()) {
    const types::Attribute& attribute = searchable(type, member.key);
    const std::string& value =
        wanted.emplace_back(&attribute, types::ValueEncoder().value(attribute, member.value))
            .second;
    if (is_indexed(attribute) && !value.empty()) {
      keys.push_back(WordQuery::word(value_key(attribute.symbol, value)));
    }
  }
  const RecordVisitor visit_if_matching = [&](const Record& record) {
    checkpoint();
    const bool matches = !record.deleted && std::ranges::all_of(wanted, [&](const auto& each) {
      return types::equivalent(*each.first, each.second,
                               graph::find_field(record.attributes, each.first->symbol));
    });
    return !matches || visit(record);
  };

  Arena arena;
  if (const auto unique = unique_values(type, attributes, arena); !unique.empty()) {
    graph::Workspace graph(session.store(), arena);
    std::vector<VertexId> holders;
    for (const graph::Holder& holder : graph.holders(unique[0].key)) {
      if (session.types().at(holder.type).is_a(type)) holders.push_back(holder.vertex);
    }
    visit_records(session, holders, visit_if_matching);
  } else if (!keys.empty()) {
    std::vector<VertexId> candidates;
    session.directory().scan_matching(WordQuery::all(keys), [&](const DirectoryRow& row) {
      if (!row.deleted && session.types().at(row.type).is_a(type)) candidates.push_back(row.vertex);
      return true;
    });
    std::ranges::sort(candidates);
    visit_records(session, candidates, visit_if_matching);
  } else {
    for (const types::Type* each : type.family()) {
      if (!scan_records(session, *each, visit_if_matching)) break;
    }
  }
}

std::optional<Guid> find_entity(Session& session, const types::Type& type, json::Value attributes) {
  const bool by_unique = std::ranges::any_of(type.unique_attributes, [&](const auto* attribute) {
    return !attributes[attribute->name()].is_null();
  });
  std::vector<Guid> found;
  find_entities(session, type, attributes, [&](const Record& record) {
    const bool decides = by_unique && record.type == type.symbol;
    if (decides) found.clear();
    found.push_back(record.guid);
    return !decides && (by_unique || found.size() < 2);
  });
  if (found.size() > 1) {
    throw Error(Code::Ambiguous,
                cat("more than one ", type.name(), " has ", json::excerpt(attributes)),
                "metagraph.find_all() returns them all.");
  }
  return found.empty() ? std::nullopt : std::optional(found[0]);
}

bool scan_type(Session& session, const types::Type& type,
               const std::function<bool(std::span<const VertexId>)>& visit) {
  // Many scans stop at their first entity, so batches start small.
  std::optional<VertexId> after;
  for (std::size_t size = 16;; size = std::min(size * 4, kScanBatch)) {
    const std::vector<VertexId> ids = session.directory().list(type.symbol, after, size);
    if (!ids.empty() && !visit(ids)) return false;
    if (ids.size() < size) return true;
    after = ids.back();
  }
}

bool scan_records(Session& session, const types::Type& type, const RecordVisitor& visit) {
  return scan_type(session, type, [&](std::span<const VertexId> ids) {
    return visit_records(session, ids, visit);
  });
}

}  // namespace metagraph::catalog
