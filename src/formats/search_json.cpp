#include "metagraph/formats/search_json.h"

#include "metagraph/base/error.h"
#include "metagraph/base/text.h"
#include "metagraph/formats/entity_json.h"
#include "metagraph/formats/json_fields.h"
#include "metagraph/formats/search_filter.h"
#include "metagraph/formats/search_hits.h"
#include "metagraph/formats/search_paging.h"
#include "metagraph/search/facets.h"

namespace metagraph::formats {
namespace {

using catalog::Session;
using types::Type;

bool flag_in(json::Value parameters, std::string_view field, bool otherwise = false) {
  return boolean_in(parameters, field).value_or(otherwise);
}

search::Criteria read_criteria(Session& session, json::Value parameters, bool with_subtypes,
                               Arena& arena) {
  search::Criteria criteria{
      .text = search::parse_text(session, text_in(parameters, "query"), arena),
      .type_names = trimmed(text_in(parameters, "typeName")),
      .tag_names = trimmed(text_in(parameters, "classification")),
      .term = text_in(parameters, "termName"),
      .entity_filter = read_filter(object_in(parameters, "entityFilters"), session),
      .tag_filter = read_filter(object_in(parameters, "tagFilters"), session),
      .with_subtypes = flag_in(parameters, "includeSubTypes", with_subtypes),
      .with_subtags = flag_in(parameters, "includeSubClassifications", true),
      .with_deleted = !flag_in(parameters, "excludeDeletedEntities"),
      .sort_by = text_in(parameters, "sortBy"),
      .descending = is_descending(parameters)};
  if (criteria.entity_filter && criteria.type_names.empty()) {
    throw Error(Code::BadRequest, "entityFilters need a typeName",
                "For system attributes, the typeName may be _ALL_ENTITY_TYPES.");
  }
  if (criteria.tag_filter && criteria.tag_names.empty()) {
    throw Error(Code::BadRequest, "tagFilters need a classification");
  }
  if (!criteria.asks_for_anything()) {
    throw Error(Code::NothingToSearch,
                "the search has none of query, typeName, classification and termName");
  }
  return criteria;
}

// The part that basic, quick and full-text search share.
struct Answer {
  search::Page page;
  json::Object result;
};

Answer answer(Session& session, json::Value parameters, bool with_subtypes, search::Facets* facets,
              Arena& arena) {
  const Paging paging(parameters);
  const search::Criteria criteria = read_criteria(session, parameters, with_subtypes, arena);
  search::Query query = search::compile(session, criteria);
  paging.apply(query);
  if (facets != nullptr) query.tally = [&](const search::Subject& each) { facets->add(each); };
  Answer found{search::select(session, query, arena), json::Object(arena)};

  json::Object echo = paging.echo(arena);
  echo.add("includeSubTypes", json::Value::boolean(criteria.with_subtypes))
      .add("includeSubClassifications", json::Value::boolean(criteria.with_subtags));
  for (const char* flag :
       {"excludeDeletedEntities", "includeClassificationAttributes", "excludeHeaderAttributes"}) {
    echo.add(flag, json::Value::boolean(flag_in(parameters, flag)));
  }
  found.result.add("queryType", "BASIC")
      .add("searchParameters", echo.value())
      .add_if_set("queryText", parameters["query"]);
  paging.add_outcome(found.result, found.page.count, found.page.more, arena);
  return found;
}

json::Value answer_with_hits(Session& session, json::Value parameters, bool with_subtypes,
                             search::Facets* facets, Arena& arena) {
  const HitDetails details = read_hit_details(parameters);
  Answer found = answer(session, parameters, with_subtypes, facets, arena);
  add_hits(found.result, found.page.records, details, session, arena);
  return found.result.value();
}

}  // namespace

json::Value basic_search(Session& session, json::Value parameters, Arena& arena) {
  return answer_with_hits(session, parameters, true, nullptr, arena);
}

json::Value quick_search(Session& session, json::Value parameters, Arena& arena) {
  search::Facets facets(arena);
  const json::Value result = answer_with_hits(session, parameters, false, &facets, arena);
  json::Object metrics(arena);
  for (std::size_t i = 0; i < search::Facets::kNames.size(); ++i) {
    json::Array counts(arena);
    for (const auto& [value, entities] : facets.counts(i)) {
      counts.add(json::Object(arena)
                     .add("name", value)
                     .add("count", json::integer(entities, arena))
                     .value());
    }
    metrics.add(search::Facets::kNames[i], counts.value());
  }
  return json::Object(arena)
      .add("searchResults", result)
      .add("aggregationMetrics", metrics.value())
      .value();
}

json::Value attribute_search(Session& session, json::Value parameters, Arena& arena) {
  std::string_view name = text_in(parameters, "attrName");
  const std::string_view prefix = text_in(parameters, "attrValuePrefix");
  if (name.empty() && prefix.empty()) {
    throw Error(Code::InvalidParameters, "the search has neither attrName nor attrValuePrefix");
  }
  if (text_in(parameters, "typeName").empty()) {
    throw Error(Code::InvalidParameters, "the search has no typeName");
  }
  if (name.empty()) {
    const Type* type = session.types().find(text_in(parameters, "typeName"));
    const bool has_only_name = type != nullptr && type->attribute("qualifiedName") == nullptr &&
                               type->attribute("name") != nullptr;
    name = has_only_name ? "name" : "qualifiedName";
  }
  json::Object filter(arena);
  filter.add("attributeName", name).add("operator", prefix.empty() ? "notNull" : "startsWith");
  if (!prefix.empty()) filter.add("attributeValue", prefix);
  json::Object basic(arena);
  for (const char* field : {"typeName", "limit", "offset", "marker", "excludeDeletedEntities"}) {
    basic.add_if_set(field, parameters[field]);
  }
  return basic_search(session, basic.add("entityFilters", filter.value()).value(), arena);
}

json::Value full_text_search(Session& session, json::Value parameters, Arena& arena) {
  if (trimmed(text_in(parameters, "query")).empty()) {
    throw Error(Code::NothingToSearch, "the search has no query");
  }
  Answer found = answer(session, parameters, true, nullptr, arena);
  EntityWriter entities(session, arena);
  entities.load_headers(found.page.records);
  json::Array hits(arena);
  for (std::size_t i = 0; i < found.page.records.size(); ++i) {
    hits.add(json::Object(arena)
                 .add("entity", entities.header(found.page.records[i]))
                 .add("score", json::Value::number(arena.copy(std::to_string(found.page.ranks[i]))))
                 .value());
  }
  if (!hits.empty()) found.result.add("fullTextResult", hits.value());
  return found.result.add("queryType", "FULL_TEXT").value();
}

}  // namespace metagraph::formats
