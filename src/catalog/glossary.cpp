#include "metagraph/catalog/glossary.h"

#include <algorithm>

#include "metagraph/base/interrupt.h"
#include "metagraph/base/text.h"
#include "metagraph/catalog/lookup.h"
#include "metagraph/catalog/portions.h"
#include "metagraph/catalog/records.h"
#include "metagraph/graph/values.h"
#include "metagraph/types/names.h"

namespace metagraph::catalog {
namespace {

using graph::Record;
using graph::VertexId;

constexpr std::array kKinds{GlossaryKind::Glossary, GlossaryKind::Category, GlossaryKind::Term};

std::string_view type_name_of(GlossaryKind kind) {
  constexpr std::array kNames{"AtlasGlossary", "AtlasGlossaryCategory", "AtlasGlossaryTerm"};
  return kNames.at(static_cast<std::size_t>(kind));
}

[[noreturn]] void throw_no_model() {
  throw Error(Code::TypeNotFound, "the tenant does not have the glossary model",
              "Create the tenant with \"glossary\" among its models, or pass the content of "
              "models/glossary.json to metagraph.load_model().");
}

const types::Type& require_type(const types::Registry& types, GlossaryKind kind) {
  const types::Type* type = find_type(types, kind);
  if (type == nullptr) throw_no_model();
  return *type;
}

// Sorts by the name of the record that `record_of` gives, comparing bytes.
template <typename T, typename RecordOf>
void sort_by_name(std::vector<T>& items, const types::Registry& types, RecordOf record_of) {
  std::vector<std::pair<std::pair<std::string_view, Guid>, T>> keyed;
  for (const T& item : items) {
    const Record& record = *std::invoke(record_of, item);
    keyed.push_back(
        {{display_text(types.at(record.type), record).value_or(""), record.guid}, item});
  }
  std::ranges::sort(keyed, [](const auto& a, const auto& b) {
    checkpoint();
    return a.first < b.first;
  });
  std::ranges::transform(keyed, items.begin(), [](const auto& each) { return each.second; });
}

}  // namespace

std::string_view noun_of(GlossaryKind kind) {
  constexpr std::array kNouns{"glossary", "category", "term"};
  return kNouns.at(static_cast<std::size_t>(kind));
}

GlossaryKind glossary_kind(std::string_view noun) {
  for (const GlossaryKind kind : kKinds) {
    if (noun == noun_of(kind)) return kind;
  }
  throw Error(Code::InvalidParameters, cat("there is no kind ", in_quotes(noun)),
              "The kinds are glossary, category and term.");
}

const types::Type* find_type(const types::Registry& types, GlossaryKind kind) {
  const types::Type* type = types.find(type_name_of(kind));
  return type != nullptr && type->attribute("name") != nullptr ? type : nullptr;
}

std::optional<GlossaryKind> kind_of(const types::Registry& types, const types::Type& type) {
  if (!type.internal) return std::nullopt;
  for (const GlossaryKind kind : kKinds) {
    const types::Type* base = types.find(type_name_of(kind));
    if (base != nullptr && type.is_a(*base)) return kind;
  }
  return std::nullopt;
}

GlossaryGraph::GlossaryGraph(Session& session, graph::Workspace& graph)
    : session_(session), types_(session.types()), graph_(graph) {
  require_type(types_, GlossaryKind::Glossary);
}

const types::Type& GlossaryGraph::type(GlossaryKind kind) const {
  return require_type(types_, kind);
}

GlossaryKind GlossaryGraph::kind(const Record& item) const {
  const std::optional<GlossaryKind> found = kind_of(types_, type_of(item));
  if (!found) throw_no_model();
  return *found;
}

std::string_view GlossaryGraph::name(const Record& item) const {
  return name_of(type_of(item), item).value_or("");
}

std::string_view GlossaryGraph::qualified_name(const Record& item) const {
  return catalog::qualified_name(type_of(item), item).value_or("");
}

std::string GlossaryGraph::describe(const Record& item) const {
  return cat(noun_of(kind(item)), ' ', in_quotes(qualified_name(item)));
}

const Record& GlossaryGraph::require(GlossaryKind kind, const Guid& guid) {
  const Record* record = graph_.find(guid);
  // Only an import leaves an item that is marked as deleted.
  if (record == nullptr || record->guid != guid || (record->deleted && type_of(*record).internal)) {
    throw_no_entity(guid);
  }
  if (!type_of(*record).is_a(type(kind))) {
    throw Error(Code::WrongGlossaryKind,
                cat(catalog::describe(type_of(*record), *record), " is not a ", noun_of(kind)));
  }
  return *record;
}

std::string GlossaryGraph::qualify(const GlossaryPlace& place, std::string_view name) const {
  if (place.parent != nullptr) return cat(name, '.', qualified_name(*place.parent));
  if (place.glossary != nullptr) return cat(name, '@', qualified_name(*place.glossary));
  return std::string(name);
}

const Record* GlossaryGraph::find_qualified(GlossaryKind kind, std::string_view qualified_name) {
  Arena& arena = graph_.arena();
  const json::Value unique = json::Object(arena).add("qualifiedName", qualified_name).value();
  return match_unique(graph_, types_, {&type(kind), unique_values(type(kind), unique, arena)});
}

// Through the directory, since a glossary's own list of terms grows with it.
std::vector<const Record*> GlossaryGraph::called(GlossaryKind kind, std::string_view name) {
  std::string value;
  graph::put_string(value, name);
  const std::vector<VertexId> candidates =
      entities_with(session_, type(kind).family(), "name", value);
  graph_.load_records(candidates);
  std::vector<const Record*> found;
  for (const VertexId& id : candidates) {
    checkpoint();
    const Record* record = graph_.find(id.first_guid);
    if (record != nullptr && !record->deleted && this->name(*record) == name)
      found.push_back(record);
  }
  load(found, std::array{field::kAnchor, field::kParent});
  return found;
}

const Record* GlossaryGraph::only(std::span<const Record* const> found, std::string_view name) {
  if (found.size() < 2) return found.empty() ? nullptr : found[0];
  std::vector<std::string_view> names;
  for (const Record* record : found) names.push_back(qualified_name(*record));
  std::ranges::sort(names);
  const GlossaryKind of = kind(*found[0]);
  throw Error(Code::Ambiguous, cat("more than one ", noun_of(of), " is called ", in_quotes(name)),
              cat("Use a name such as ",
                  in_quotes(of == GlossaryKind::Glossary ? names[0]
                                                         : names[0].substr(0, names[0].find('@'))),
                  '.'));
}

const Record* GlossaryGraph::find_at(GlossaryKind kind, const GlossaryPlace& place,
                                     std::string_view name) {
  if (const Record* record = find_qualified(kind, qualify(place, name))) return record;
  std::vector<const Record*> found = called(kind, name);
  std::erase_if(found, [&](const Record* record) { return place_of(*record) != place; });
  return only(found, name);
}

const Record* GlossaryGraph::find_in(GlossaryKind kind, const Record* glossary,
                                     std::string_view name) {
  if (const Record* record = find_qualified(kind, qualify({glossary}, name))) return record;
  std::vector<const Record*> found = called(kind, name);
  std::erase_if(found, [&](const Record* each) { return place_of(*each).glossary != glossary; });
  return only(found, name);
}

const Record& GlossaryGraph::require_in(GlossaryKind kind, const Record* glossary,
                                        std::string_view name) {
  if (const Record* record = find_in(kind, glossary, name)) return *record;
  std::vector<std::string_view> names;
  if (glossary == nullptr) {
    for (const Record* each : glossaries()) names.push_back(this->name(*each));
  } else {
    for (const Related& each :
         linked(*glossary, kind == GlossaryKind::Term ? field::kTerms : field::kCategories)) {
      if (!graph_.hides(each.far->id)) names.push_back(this->name(*each.far));
    }
  }
  throw Error(Code::UniqueValueNotFound,
              cat(glossary == nullptr ? "there is" : cat(describe(*glossary), " has"), " no ",
                  noun_of(kind), ' ', in_quotes(name)),
              types::did_you_mean(name, names));
}

std::vector<const Record*> GlossaryGraph::glossaries() {
  std::vector<const Record*> found;
  for (const types::Type* each : type(GlossaryKind::Glossary).family()) {
    scan_type(session_, *each, [&](std::span<const VertexId> ids) {
      graph_.load_records(ids);
      for (const VertexId& id : ids) found.push_back(&graph_.record(id));
      return true;
    });
  }
  std::erase_if(found,
                [&](const Record* record) { return record->deleted || graph_.hides(record->id); });
  sort_by_name(found, types_, std::identity());
  return found;
}

void GlossaryGraph::load(std::span<const Record* const> holders,
                         std::span<const std::string_view> fields) {
  std::vector<graph::EdgeQuery> queries;
  for (const Record* holder : holders) {
    checkpoint();
    for (const std::string_view field : fields) {
      const types::Attribute* attribute = type_of(*holder).attribute(field);
      if (attribute == nullptr) continue;
      for (const Lane& lane : lanes_of(*attribute)) queries.push_back(lane.query(holder->id));
    }
  }
  graph_.load_edges(queries);
  std::vector<VertexId> ends;
  for (const graph::EdgeQuery& query : queries) {
    checkpoint();
    for (const graph::Edge* edge : graph_.edges(query)) ends.push_back(edge->far(query.direction));
  }
  graph_.load_records(ends);
}

std::vector<Related> GlossaryGraph::linked(const Record& holder, std::string_view field) {
  const types::Attribute* attribute = type_of(holder).attribute(field);
  if (attribute == nullptr || !attribute->is_relationship()) return {};
  load(std::array{&holder}, {&field, 1});
  std::vector<Related> found;
  for (const Lane& lane : lanes_of(*attribute)) {
    for (const graph::Edge* edge : graph_.edges(lane.query(holder.id))) {
      checkpoint();
      if (is_mirror(*edge, lane)) continue;
      found.push_back({{edge, lane}, &graph_.record(edge->far(lane.direction))});
    }
  }
  sort_by_name(found, types_, &Related::far);
  return found;
}

const Record* GlossaryGraph::single(const Record& holder, std::string_view field) {
  const std::vector<Related> found = linked(holder, field);
  return found.empty() ? nullptr : found[0].far;
}

GlossaryPlace GlossaryGraph::place_of(const Record& item) {
  return {single(item, field::kAnchor), single(item, field::kParent)};
}

const types::Attribute& GlossaryGraph::link_attribute(const Record& holder,
                                                      std::string_view field) const {
  const types::Attribute* attribute = type_of(holder).attribute(field);
  if (attribute == nullptr || !attribute->is_relationship()) throw_no_model();
  return *attribute;
}

void scan_glossary(Session& session, GlossaryKind kind, std::span<const std::string_view> fields,
                   const std::function<void(GlossaryGraph&, const Record&)>& visit) {
  // A term may have any number of assignments, so batches stay small.
  constexpr std::size_t kBatch = 200;
  for (const types::Type* type : require_type(session.types(), kind).family()) {
    scan_type(session, *type, [&](std::span<const VertexId> listed) {
      in_portions(listed, kBatch, [&](std::span<const VertexId> ids) {
        Arena arena;
        graph::Workspace graph(session.store(), arena);
        GlossaryGraph items(session, graph);
        graph.load_records(ids);
        std::vector<const Record*> records;
        for (const VertexId& id : ids) {
          if (!graph.record(id).deleted) records.push_back(&graph.record(id));
        }
        items.load(records, fields);
        for (const Record* record : records) visit(items, *record);
      });
      return true;
    });
  }
}

}  // namespace metagraph::catalog
