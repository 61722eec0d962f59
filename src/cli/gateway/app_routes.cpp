// What the web app needs beyond Atlas's routes. Most answer with the rows of one function or view.

#include "metagraph/cli/gateway/inputs.h"
#include "metagraph/cli/gateway/route.h"

namespace metagraph::cli::gateway {
namespace {

// An array with an object for each row of what may follow FROM.
Sql rows(const Sql& from) {
  return {"(SELECT coalesce(jsonb_agg(found), '[]') FROM (SELECT * FROM $) AS found)", {from}};
}

// A view that spans tenants shows a role without the level nothing, where a function refuses.
Sql tenant_rows(const char* from) {
  return rows(Sql("(SELECT each.* FROM $, metagraph.$ AS each WHERE each.tenant = $) AS own",
                  {call("require_level", {"'read'"}), from, tenant()}));
}

// Milliseconds since 1970, as all of Atlas's times are.
Sql as_of() { return {"to_timestamp($ / 1000.0)", {query_bigint("asOf")}}; }

Sql direction() { return query_choice("direction", {"UPSTREAM", "DOWNSTREAM"}, "DOWNSTREAM"); }

// Only the function of the request's direction runs.
Sql either_way(const char* upstream, const char* downstream, const std::vector<Sql>& arguments) {
  return {"(SELECT * FROM $ WHERE $ = 'UPSTREAM' UNION ALL SELECT * FROM $ WHERE $ = 'DOWNSTREAM')",
          {call(upstream, arguments), direction(), call(downstream, arguments), direction()}};
}

// Types are counted over all matches, and tags and terms over the best thousand.
constexpr const char* kFacets = R"((
  WITH result AS MATERIALIZED (SELECT $ AS whole),
  hits AS (SELECT jsonb_array_elements(whole #> '{searchResults,entities}') AS hit FROM result)
  SELECT jsonb_build_object(
    'is_sample', (whole #> '{searchResults,approximateCount}')::bigint > (SELECT count(*) FROM hits),
    'types', coalesce(whole #> '{aggregationMetrics,__typeName}', '[]'),
    'tags', ARRAY(
      SELECT jsonb_build_object('name', tag, 'count', count(DISTINCT hit->>'guid'))
      FROM hits, jsonb_array_elements(hit->'classificationNames') AS tag GROUP BY tag),
    'terms', ARRAY(
      SELECT jsonb_build_object('name', term.qualified_name, 'count', used.count)
      FROM (SELECT (meaning->>'termGuid')::uuid AS guid, count(*)
            FROM hits, jsonb_array_elements(hit->'meanings') AS meaning GROUP BY 1) AS used,
           LATERAL (SELECT $ #>> '{attributes,qualifiedName}') AS term (qualified_name)))
  FROM result))";

constexpr const char* kRelated = R"((
  SELECT attribute, relationship_type, direction, count(*),
         jsonb_agg(jsonb_build_object('guid', guid, 'type_name', type_name, 'name', name,
                                      'qualified_name', qualified_name) ORDER BY place)
           FILTER (WHERE place <= $) AS entities
  FROM (SELECT *, row_number() OVER (PARTITION BY attribute, relationship_type, direction
                                     ORDER BY name, qualified_name) AS place FROM $) AS edges
  GROUP BY 1, 2, 3 ORDER BY 1, 2, 3) AS groups)";

constexpr const char* kImpact = R"((
  WITH reached AS MATERIALIZED (SELECT * FROM $ AS either WHERE NOT is_process OR $)
  SELECT jsonb_build_object('count', (SELECT count(*) FROM reached), 'entities', $)))";

constexpr const char* kTenants = R"((
  SELECT name, level, shards, data_source, created_at, is_frozen, moving_to FROM metagraph.tenants
  WHERE data_source = 'local'
  UNION ALL
  SELECT name, NULL, NULL, data_source, NULL, false, NULL FROM metagraph.remote_tenants
  ORDER BY name) AS known)";

// A message may have many megabytes.
constexpr const char* kDeadLetters = R"((
  SELECT id, failed_at, topic, partition, record_offset, error_code, reason,
         CASE WHEN length(whole) > 20000 THEN left(whole, 20000) || ' ...' ELSE whole END AS excerpt
  FROM (SELECT * FROM $ ORDER BY id DESC LIMIT greatest($, 0)) AS newest,
       coalesce(jsonb_pretty(message), encode(record, 'escape')) AS whole
  ORDER BY id DESC) AS letters)";

constexpr const char* kNewPolicy = R"((
  SELECT to_jsonb($) FROM jsonb_to_record($) AS policy (
    name text, effect text, privileges text[], roles text[], except_roles text[], types text[],
    names text[], tags text[], subjects text[], description text)))";

// A condition that was misspelt and dropped would make the policy hold for everyone.
Sql new_policy() {
  const std::vector<std::string> members{"name",         "effect",     "privileges", "roles",
                                         "except_roles", "types",      "names",      "tags",
                                         "subjects",     "description"};
  std::vector<Sql> arguments;
  for (const std::string& member : members) arguments.emplace_back(member.c_str());
  return {kNewPolicy, {call("create_policy", arguments), body_object_with(members)}};
}

void add_finding_routes(Area& app) {
  app.add("GET", "/search", "The best matches of a text, or else near ones",
          rows(call("search", {search_text("query"), query_text("typeName"),
                               Sql("max_rows => $", {query_integer("limit", 10)})})));
  const Sql everything(R"($ || '{"limit": 1000, "offset": 0}')", {body_object()});
  app.add("POST", "/facets", "Count the matches of a search by type, tag and term",
          Sql(kFacets, {call("quick_search", {everything}), call("get_header", {"used.guid"})}))
      .reading();
}

void add_page_routes(Area& app) {
  const Sql guid = path_guid();
  app.add("GET", "/entity/{guid}/containers", "What it lies in", rows(call("containers", {guid})));
  app.add("GET", "/entity/{guid}/related", "Its relationships, by attribute",
          rows(Sql(kRelated, {query_integer("limit", 20), call("neighbours", {guid})})));
  app.add("GET", "/entity/{guid}/why", "The routes by which its tags came",
          rows(call("why_tagged", {guid, query_text("tag")})));
  app.add("GET", "/entity/{guid}/history", "Its changes, with old and new values",
          rows(call("history", {guid, query_integer("limit", 50)})));
  app.add("GET", "/entity/{guid}/graph", "Its lineage in one direction, to draw",
          rows(Sql("$ AS either",
                   {either_way("upstream_graph", "downstream_graph",
                               {guid, query_integer("depth", 3), query_integer("fanout", 100),
                                query_integer("limit", 1000), as_of()})})));
  app.add("GET", "/entity/{guid}/impact", "All of its lineage in one direction, as a list",
          Sql(kImpact, {either_way("upstream", "downstream", {guid, "NULL", "false", as_of()}),
                        query_flag("processes"),
                        rows(Sql("reached ORDER BY depth, qualified_name LIMIT abs($::bigint)",
                                 {query_integer("limit")}))}));
}

void add_administration_routes(Area& app) {
  app.add("GET", "/session", "Who you are, and the tenants that you may choose from",
          Sql("jsonb_build_object('role', session_user, 'csrf_token', $, 'own_tenant', $, "
              "'tenants', $)",
              {csrf_token(), tenant(), rows(kTenants)}))
      .at_home();
  app.add("GET", "/tenant", "Your level in the tenant",
          Sql("(SELECT to_jsonb(own) FROM $, metagraph.tenants AS own WHERE name = $)",
              {call("require_level", {"'read'"}), tenant()}));
  app.add("GET", "/access", "What you may do in the tenant, or to one entity",
          rows(call("explain_access", {Sql("guid => $", {query_guid("guid")})})));
  app.add("GET", "/maintenance", "The worker's backlog",
          Sql("$ -> 0", {tenant_rows("maintenance")}));
  app.add("GET", "/shards", "The sizes of shards, and the progress of resharding",
          tenant_rows("shards"));
  app.add("PUT", "/shards", "Reshard", call("reshard", {query_integer("count")})).without_content();

  const Sql letter = query_bigint("id");
  app.add("GET", "/dead-letters", "Hook messages that failed, the newest first",
          rows(Sql(kDeadLetters, {call("list_dead_letters"), query_integer("limit", 50)})));
  app.add("POST", "/dead-letters", "Retry one", call("retry_dead_letter", {letter}));
  app.add("DELETE", "/dead-letters", "Discard one", call("discard_dead_letter", {letter}))
      .without_content();

  app.add("GET", "/policies", "The policies", rows(call("list_policies")));
  app.add("POST", "/policies", "Create a policy", new_policy());
  app.add("DELETE", "/policies", "Drop a policy", call("drop_policy", {query_text("name")}))
      .without_content();
}

}  // namespace

void add_app_routes(std::vector<Route>& routes) {
  Area app(routes, "App", "/api/metagraph");
  add_finding_routes(app);
  add_page_routes(app);
  add_administration_routes(app);
  app.add("GET", "/glossary/{guid}/terms", "The terms of a glossary, with their descriptions",
          rows(Sql("$ WHERE glossary_guid = $ ORDER BY name", {call("list_terms"), path_guid()})));
  app.add("POST", "/types/problems", "The problems of definitions, which are not stored",
          rows(call("validate_types", {body_object()})))
      .reading();
}

}  // namespace metagraph::cli::gateway
