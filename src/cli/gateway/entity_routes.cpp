#include <array>

#include "metagraph/cli/context.h"
#include "metagraph/cli/gateway/inputs.h"
#include "metagraph/cli/gateway/route.h"

namespace metagraph::cli::gateway {
namespace {

Sql listed_guids(Code if_none) {
  const auto read = [=](const Request& request) {
    const std::vector<std::string> guids = values_in(request, "guid");
    if (guids.empty()) throw Refusal(if_none, "the request has no parameter guid");
    return array_of(guids);
  };
  return as_uuids(Sql::input("text[]", read, query_texts("guid").parameters()));
}

Sql with_flags(const char* function, const Sql& guids) {
  return call(function, {guids, query_flag("minExtInfo"), query_flag("ignoreRelationships")});
}

Sql guid_if_any(const Sql& attributes) {
  return call("ref_unique", {path_text("typeName"), attributes, "missing_ok => true"});
}

void add_reads(Area& entity) {
  for (const auto& [path, words, guid] : {by_guid(), by_unique_attributes()}) {
    entity.add("GET", path, "An entity" + words, with_flags("get", guid));
    entity.add("GET", path + "/header", "A header" + words, call("get_header", {guid}));
  }
  entity.add("GET", "/bulk", "Entities, by guid",
             with_flags("get_many", listed_guids(Code::EntityNotFound)));
  entity.add(
      "GET", "/bulk/uniqueAttribute/type/{typeName}", "Entities, by unique attributes",
      with_flags("get_many",
                 Sql("array_remove(ARRAY(SELECT $ FROM jsonb_array_elements($) AS one), NULL)",
                     {guid_if_any("one"), unique_attribute_groups()})));
}

void add_writes(Area& entity) {
  entity.add("POST", "", "Create or update an entity", call("upsert", {body_object()}));
  entity.add("POST", "/bulk", "Create or update entities", call("upsert", {body_object()}));
  const EntityName unique = by_unique_attributes();
  entity.add("PUT", unique.path, "Change some attributes",
             call("patch", {unique.guid, body_object()}));
  entity.add("PUT", "/guid/{guid}", "Change one attribute",
             call("set_attribute", {path_guid(), query_text("name"), body_value()}));

  entity.add("DELETE", "/guid/{guid}", "Delete an entity, by guid",
             call("delete", {as_uuids(Sql("ARRAY[$]", {path_text("guid")}))}));
  entity.add("DELETE", unique.path, "Delete an entity" + unique.words,
             call("delete", {as_uuids(Sql("ARRAY[$::text]", {guid_if_any(unique_attributes())}))}));
  entity.add("DELETE", "/bulk", "Delete entities",
             call("delete", {listed_guids(Code::InvalidParameters)}));
}

void add_tag_routes(Area& entity) {
  const Sql name = path_text("classificationName");
  entity.add("GET", "/guid/{guid}/classifications", "An entity's tags",
             Sql(R"((SELECT jsonb_build_object('list', tags, 'startIndex', 0, 'sortType', 'NONE',
                                               'pageSize', n, 'totalCount', n)
                     FROM $ AS tags, jsonb_array_length(tags) AS n))",
                 {call("get_classifications", {path_guid()})}));
  entity.add("GET", "/guid/{guid}/classification/{classificationName}", "One tag",
             call("get_classification", {path_guid(), name}));
  for (const auto& [path, words, guid] : {by_guid(), by_unique_attributes()}) {
    entity
        .add("POST", path + "/classifications", "Add tags" + words,
             call("add_classifications", {guid, body_array()}))
        .without_content();
    entity
        .add("PUT", path + "/classifications", "Change tags" + words,
             call("update_classifications", {guid, body_array()}))
        .without_content();
    entity
        .add("DELETE", path + "/classification/{classificationName}", "Remove a tag" + words,
             call("untag", {guid, name, query_guid("associatedEntityGuid", Code::CopyNotFound)}))
        .without_content();
  }
  entity
      .add("POST", "/bulk/classification", "Add a tag to many entities",
           call("associate_classification", {body_object(), query_flag("skipFailedEntities")}))
      .without_content();
  entity.add("POST", "/bulk/setClassifications", "Set the direct tags of many entities",
             call("set_classifications", {body_object()}));
}

void add_label_routes(Area& entity) {
  for (const auto& [path, words, guid] : {by_guid(), by_unique_attributes()}) {
    for (const auto& [method, summary, function] :
         {std::array{"POST", "Replace labels", "set_labels"},
          {"PUT", "Add labels", "add_labels"},
          {"DELETE", "Remove labels", "remove_labels"}}) {
      entity.add(method, path + "/labels", summary + words, call(function, {guid, body_texts()}))
          .without_content();
    }
  }
}

void add_business_routes(Area& entity) {
  const std::string path = "/guid/{guid}/businessmetadata";
  const Sql of_one_type("jsonb_build_object($, $)", {path_text("bmName"), body_object()});
  entity
      .add("POST", path, "Set business attributes",
           call("set_business_attributes", {path_guid(), body_object(), query_flag("isOverwrite")}))
      .without_content();
  entity
      .add("DELETE", path, "Remove business attributes",
           call("remove_business_attributes", {path_guid(), body_object()}))
      .without_content();
  entity
      .add("POST", path + "/{bmName}", "Set business attributes of one type",
           call("set_business_attributes", {path_guid(), of_one_type}))
      .without_content();
  entity
      .add("DELETE", path + "/{bmName}", "Remove business attributes of one type",
           call("remove_business_attributes", {path_guid(), of_one_type}))
      .without_content();
}

}  // namespace

void add_entity_routes(std::vector<Route>& routes) {
  Area entity(routes, "Entities", "/api/atlas/v2/entity");
  add_reads(entity);
  add_writes(entity);
  add_tag_routes(entity);
  add_label_routes(entity);
  add_business_routes(entity);
}

}  // namespace metagraph::cli::gateway
