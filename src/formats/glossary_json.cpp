#include "metagraph/formats/glossary_json.h"

#include <algorithm>

#include "metagraph/base/interrupt.h"
#include "metagraph/base/text.h"
#include "metagraph/catalog/records.h"
#include "metagraph/formats/entity_json.h"
#include "metagraph/formats/tag_json.h"
#include "metagraph/graph/values.h"
#include "metagraph/types/value_json.h"

namespace metagraph::formats {
namespace {

namespace field = catalog::field;
using catalog::GlossaryKind;
using catalog::Related;
using graph::Record;

enum class Shape : std::uint8_t { Whole, Headers, Related };

struct Route {
  std::string_view path;
  GlossaryKind holder;
  Shape shape;
  std::string_view field;
};

constexpr std::string_view kAllGlossaries = "glossaries";
constexpr std::array<Route, 8> kRoutes{{
    {"terms", GlossaryKind::Glossary, Shape::Whole, field::kTerms},
    {"terms/headers", GlossaryKind::Glossary, Shape::Headers, field::kTerms},
    {"categories", GlossaryKind::Glossary, Shape::Whole, field::kCategories},
    {"categories/headers", GlossaryKind::Glossary, Shape::Headers, field::kCategories},
    {"category/terms", GlossaryKind::Category, Shape::Headers, field::kTerms},
    {"category/related", GlossaryKind::Category, Shape::Related},
    {"terms/related", GlossaryKind::Term, Shape::Related},
    {"terms/assignedEntities", GlossaryKind::Term, Shape::Headers, field::kAssigned},
}};

const Route& route_at(std::string_view path) {
  std::string known = cat("The lists are ", kAllGlossaries);
  for (const Route& route : kRoutes) {
    if (route.path == path) return route;
    known += cat(", ", route.path);
  }
  throw Error(Code::InvalidParameters, cat("there is no list ", in_quotes(path)), known + '.');
}

// The fields that hold links, of any kind of item.
std::span<const std::string_view> link_fields() {
  static const std::vector<std::string_view> fields = [] {
    std::vector<std::string_view> all{field::kAnchor, field::kTerms,    field::kCategories,
                                      field::kParent, field::kChildren, field::kAssigned};
    all.insert(all.end(), catalog::kTermRelations.begin(), catalog::kTermRelations.end());
    return all;
  }();
  return fields;
}

template <typename T>
std::vector<T> paged(std::vector<T> all, const Page& page) {
  if (page.descending) std::ranges::reverse(all);
  all.erase(all.begin(),
            all.begin() + static_cast<std::ptrdiff_t>(std::min(page.offset, all.size())));
  all.resize(std::min(page.limit, all.size()));
  return all;
}

std::vector<const Record*> far_ends(std::span<const Related> links) {
  std::vector<const Record*> records(links.size());
  std::ranges::transform(links, records.begin(), &Related::far);
  return records;
}

void add_unless_empty(json::Object& out, std::string_view key, json::Value list) {
  if (!list.elements().empty()) out.add(key, list);
}

}  // namespace

GlossaryWriter::GlossaryWriter(catalog::Session& session, Arena& arena)
    : session_(session),
      types_(session.types()),
      arena_(arena),
      graph_(session_.store(), arena),
      items_(session_, graph_),
      marks_(session_, arena) {}

json::Value GlossaryWriter::items(GlossaryKind kind, std::span<const Guid> guids) {
  graph_.load_guids(guids);
  Records records;
  for (const Guid& guid : guids) records.push_back(&items_.require(kind, guid));
  return whole(records);
}

json::Value GlossaryWriter::detailed(const Guid& glossary) {
  const Record& record = items_.require(GlossaryKind::Glossary, glossary);
  load({&record});
  return item(record)
      .add_if_set("termInfo", by_guid(far_ends(items_.linked(record, field::kTerms))))
      .add_if_set("categoryInfo", by_guid(far_ends(items_.linked(record, field::kCategories))))
      .value();
}

json::Value GlossaryWriter::list(std::string_view route, const std::optional<Guid>& guid,
                                 const Page& page) {
  if (route == kAllGlossaries) return whole(paged(items_.glossaries(), page));
  const auto& [path, kind, shape, listed] = route_at(route);
  if (!guid) {
    throw Error(Code::InvalidParameters,
                cat("the list ", in_quotes(path), " needs the guid of a ", noun_of(kind)));
  }
  const Record& holder = items_.require(kind, *guid);
  if (shape == Shape::Whole) return whole(far_ends(paged(items_.linked(holder, listed), page)));
  if (shape == Shape::Headers) return headers(holder, listed, page);
  return kind == GlossaryKind::Term ? related_terms(holder) : related_categories(holder);
}

void GlossaryWriter::load(const Records& records) {
  // One slice for each item, rather than one for each of its fields.
  std::vector<graph::EdgeQuery> queries;
  for (const Record* record : records) queries.push_back({.vertex = record->id});
  graph_.load_edges(queries);
  items_.load(records, link_fields());
  marks_.load(records, catalog::MarkReader::Terms::Left);
}

json::Value GlossaryWriter::whole(const Records& records) {
  load(records);
  json::Array out(arena_);
  for (const Record* record : records) out.add(item(*record).value());
  return out.value();
}

json::Value GlossaryWriter::by_guid(const Records& records) {
  load(records);
  json::Object out(arena_, records.size());
  for (const Record* record : records) {
    out.add(arena_.copy(record->guid.to_string()), item(*record).value());
  }
  return out.empty() ? json::Value() : out.value();
}

void GlossaryWriter::add_fields(json::Object& out, const types::Type& type, Bytes fields) {
  for (const types::Attribute& attribute : type.attributes) {
    const Bytes value = graph::find_field(fields, attribute.symbol);
    if (value.empty()) continue;
    out.add(attribute.name(), types::value_json(*attribute.type, value, types_.symbols(), arena_));
  }
}

json::Object GlossaryWriter::item(const Record& record) {
  checkpoint();
  json::Object out(arena_, 8);
  add_fields(out, items_.type_of(record), record.attributes);
  out.add("guid", json::guid(record.guid, arena_))
      .add_if_set("classifications", write_tags(marks_.of(record.id).tags, types_, arena_));
  for (const std::string_view link : link_fields()) {
    const json::Value list = headers(record, link);
    if (list.elements().empty()) continue;
    out.add(link, link == field::kAnchor || link == field::kParent ? list.elements()[0] : list);
  }
  return out;
}

json::Value GlossaryWriter::headers(const Record& holder, std::string_view field,
                                    const Page& page) {
  const std::vector<Related> links = paged(items_.linked(holder, field), page);
  if (links.empty()) return json::Value::array({});
  items_.load(far_ends(links), std::array{field::kParent});
  json::Array out(arena_);
  for (const Related& related : links) {
    checkpoint();
    out.add(field == field::kAssigned ? assigned_entity(related) : header(holder, field, related));
  }
  return out.value();
}

json::Value GlossaryWriter::header(const Record& holder, std::string_view field,
                                   const Related& related) {
  const graph::Edge& edge = *related.linked.edge;
  const Record& far = *related.far;
  json::Object out(arena_);
  add_fields(out, *related.linked.lane.link->relationship, edge.attributes);
  const GlossaryKind kind = items_.kind(far);
  out.add(arena_.copy(cat(noun_of(kind), "Guid")), json::guid(far.guid, arena_))
      .add("relationGuid", json::guid(edge.guid, arena_))
      .add("displayText", items_.name(far));
  if (kind == GlossaryKind::Term) out.add("qualifiedName", items_.qualified_name(far));
  // A term's categories have a header of their own, without the parent.
  if (field != field::kCategories || items_.kind(holder) != GlossaryKind::Term) {
    if (const Record* parent = items_.single(far, field::kParent)) {
      out.add("parentCategoryGuid", json::guid(parent->guid, arena_));
    }
  }
  return out.value();
}

json::Value GlossaryWriter::assigned_entity(const Related& related) {
  const graph::Edge& edge = *related.linked.edge;
  const Record& entity = *related.far;
  const types::Type& type = items_.type_of(entity);
  const types::Type& relationship = *related.linked.lane.link->relationship;
  json::Object attributes(arena_, relationship.attributes.size());
  types::add_attributes(attributes, relationship, edge.attributes, types_.symbols(), arena_);
  json::Object details(arena_, 2);
  details.add("typeName", relationship.name()).add("attributes", attributes.value());
  json::Object out(arena_, 9);
  if (const auto text = catalog::display_text(type, entity)) out.add("displayText", *text);
  if (const auto name = catalog::qualified_name(type, entity)) out.add("qualifiedName", *name);
  return out.add("guid", json::guid(entity.guid, arena_))
      .add("typeName", type.name())
      .add("entityStatus", status_of(entity.deleted))
      .add("relationshipType", relationship.name())
      .add("relationshipGuid", json::guid(edge.guid, arena_))
      .add("relationshipStatus", "ACTIVE")
      .add("relationshipAttributes", details.value())
      .value();
}

json::Value GlossaryWriter::related_terms(const Record& term) {
  items_.load(std::array{&term}, catalog::kTermRelations);
  json::Object out(arena_);
  for (const std::string_view relation : catalog::kTermRelations) {
    add_unless_empty(out, relation, headers(term, relation));
  }
  return out.value();
}

json::Value GlossaryWriter::related_categories(const Record& category) {
  json::Object out(arena_);
  add_unless_empty(out, "parent", headers(category, field::kParent));
  add_unless_empty(out, "children", headers(category, field::kChildren));
  return out.value();
}

}  // namespace metagraph::formats
