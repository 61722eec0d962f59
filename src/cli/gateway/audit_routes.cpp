// The routes that tell what has happened to a tenant, and how much it holds.

#include "metagraph/cli/gateway/inputs.h"
#include "metagraph/cli/gateway/route.h"

namespace metagraph::cli::gateway {
namespace {

// Atlas's default of 0 means all that is kept. The bound is in the future, and fits a timestamptz.
Sql tag_update_start_time() {
  return {"to_timestamp(nullif(greatest(least($, 1e15), 0), 0) / 1000)",
          {query_bigint("tagUpdateStartTime", 0)}};
}

Reply refuse_to_age_out(const Request&, const Text&) {
  throw Refusal(Code::BadRequest, "audits cannot be aged out by entity, action or count",
                "They are read from the one log of the tenant. To limit its age, run "
                "SELECT metagraph.set_retention('90 days').");
}

}  // namespace

void add_audit_routes(std::vector<Route>& routes) {
  Area entities(routes, "Audits", "/api/atlas/v2/entity");
  entities.add("GET", "/{guid}/audit", "List the audit events of an entity, stored or purged",
               call("entity_audit", {path_guid(),
                                     query_integer("count", 100),
                                     query_text("startKey"),
                                     query_text("auditAction"),
                                     {"nullif(greatest($, -1), -1)", {query_integer("offset", -1)}},
                                     query_text("sortBy"),
                                     {"lower($) = 'desc'", {query_text("sortOrder", "asc")}}}));
  entities.add("GET", "/bulk/headers", "Get the entities whose tags have changed since a time",
               call("retagged_entities", {tag_update_start_time()}));

  Area admin(routes, "Audits", "/api/atlas/admin");
  admin
      .add("POST", "/audits", "Search the purges, imports and changes of types",
           call("admin_audit", {body_object()}))
      .reading();
  admin.add("GET", "/audit/{guid}/details", "List the entities that an audit entry purged",
            call("admin_audit_details",
                 {path_guid(), query_integer("limit", 10), query_integer("offset", 0)}));
  admin
      .add("POST", "/audits/ageout", "Refuse to age out audits, and point to set_retention",
           call("require_level", {"'admin'"}))
      .reading()
      .answering("application/json", refuse_to_age_out);
  const Sql without_subtypes =
      query_choice("excludeTypeAndSubTypeEntity", {"TRUE", "FALSE"}, "TRUE");
  admin.add("GET", "/metrics", "Count the entities by type, state and tag",
            call("metrics", {{"$ = 'FALSE'", {without_subtypes}}}));
}

}  // namespace metagraph::cli::gateway
