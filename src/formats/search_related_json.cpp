// The searches that start from edges.
#include <algorithm>

#include "metagraph/base/error.h"
#include "metagraph/base/text.h"
#include "metagraph/catalog/entity_reader.h"
#include "metagraph/formats/entity_json.h"
#include "metagraph/formats/json_fields.h"
#include "metagraph/formats/search_filter.h"
#include "metagraph/formats/search_hits.h"
#include "metagraph/formats/search_json.h"
#include "metagraph/formats/search_paging.h"

namespace metagraph::formats {
namespace {

using catalog::Session;
using types::Attribute;

std::string_view required(json::Value parameters, std::string_view field) {
  const std::string_view text = text_in(parameters, field);
  if (text.empty()) throw Error(Code::InvalidParameters, cat("the search has no ", field));
  return text;
}

// By its name, or by the label of its edges. nullptr if there is none.
const Attribute* relation_of(const types::Type& type, std::string_view relation,
                             const types::Registry& types) {
  if (const Attribute* named = type.attribute(relation)) {
    if (!named->links.empty()) return named;
    throw Error(Code::BadRequest, cat("attribute ", in_quotes(relation), " of ", type.name(),
                                      " is not stored as edges"));
  }
  const graph::Symbol label = types.symbols().find(relation);
  const auto found = std::ranges::find_if(type.attributes, [&](const Attribute& each) {
    return std::ranges::count(each.links, label, &types::Link::label) > 0;
  });
  return found == type.attributes.end() ? nullptr : &*found;
}

std::optional<search::Order> order_of_related(json::Value parameters, const Attribute& relation,
                                              const types::Registry& types) {
  const types::Type* target = search::target_of(relation);
  std::string_view name = text_in(parameters, "sortBy");
  if (name.empty() && boolean_in(parameters, "disableDefaultSorting") == true) return std::nullopt;
  // The targets may be of subtypes that have a name, though the declared type has none.
  if (target != nullptr && !search::field_named(types, target, name.empty() ? "name" : name)) {
    target = nullptr;
  }
  if (name.empty() && target == nullptr && types.find("Asset") == nullptr) return std::nullopt;
  return search::order_by(types, target, name.empty() ? "name" : name, is_descending(parameters));
}

}  // namespace

json::Value related_search(Session& session, json::Value parameters, Arena& arena) {
  const types::Registry& types = session.types();
  const std::string_view spelt = required(parameters, "guid");
  const std::string_view name = required(parameters, "relation");
  const std::optional<Guid> guid = Guid::parse(spelt);
  if (!guid) throw Error(Code::EntityNotFound, cat("no entity has the guid ", in_quotes(spelt)));
  const graph::Record start = catalog::read_record(session, *guid, arena);

  search::AllOf all{{search::Among{}}};
  search::Query query{
      .offset = std::max<std::int64_t>(integer_in(parameters, "offset").value_or(0), 0),
      .counts = true};
  if (const std::int64_t limit = integer_in(parameters, "limit").value_or(0); limit > 0) {
    query.limit = limit;
  }
  if (const Attribute* relation = relation_of(types.at(start.type), name, types)) {
    all.parts[0] = search::Among{
        search::follow(session, search::Among{{&start.id, 1}}, relation->name(), arena)};
    query.order = order_of_related(parameters, *relation, types);
  }
  if (boolean_in(parameters, "excludeDeletedEntities") == true) {
    all.parts.push_back(search::is_active(types));
  }
  query.where = std::move(all);

  const HitDetails details = read_hit_details(parameters);
  const search::Page page = search::select(session, query, arena);
  json::Object result(arena);
  result.add("queryType", "RELATIONSHIP")
      .add("entities", json::Value::array({}))
      .add("approximateCount", json::integer(page.count, arena));
  add_hits(result, page.records, details, session, arena);
  return result.value();
}

json::Value relationship_search(Session& session, json::Value parameters, Arena& arena) {
  const Paging paging(parameters);
  const types::Type& type =
      session.types().require(required(parameters, "relationshipName"),
                              types::Category::Relationship, Code::UnknownRelationshipType);
  search::Query query;
  if (const auto filter = read_filter(object_in(parameters, "relationshipFilters"), session)) {
    query.where = filter(&type);
  }
  if (const std::string_view name = text_in(parameters, "sortBy"); !name.empty()) {
    query.order = search::order_by(session.types(), &type, name, is_descending(parameters));
  }
  paging.apply(query);
  const search::RelationshipPage page = search::select_relationships(session, type, query, arena);

  EntityWriter writer(session, arena);
  json::Array relations(arena);
  for (const catalog::Relationship& each : page.relationships) {
    relations.add(writer.relationship_header(each).value());
  }
  json::Object result(arena);
  result.add("queryType", "BASIC").add("searchParameters", paging.echo(arena).value());
  if (!relations.empty()) result.add("relations", relations.value());
  paging.add_outcome(result, page.count, page.more, arena);
  return result.value();
}

}  // namespace metagraph::formats
