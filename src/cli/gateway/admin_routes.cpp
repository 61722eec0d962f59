#include "metagraph/cli/gateway/inputs.h"
#include "metagraph/cli/gateway/route.h"

namespace metagraph::cli::gateway {
namespace {

// Version is that of the API, since clients choose their calls by it.
constexpr const char* kVersion = R"({"Version": "2.5.0", "Revision": "metagraph )" METAGRAPH_VERSION
                                 R"(", "Name": "metagraph", )"
                                 R"("Description": "A metadata catalog inside PostgreSQL"})";

constexpr const char* kSession = R"((
  SELECT jsonb_build_object(
    'userName', session_user,
    'groups', ARRAY(SELECT rolname FROM pg_catalog.pg_roles
                    WHERE rolname <> session_user AND pg_has_role(oid, 'USAGE') ORDER BY 1),
    'timezones', ARRAY(SELECT name FROM pg_catalog.pg_timezone_names
                       WHERE name !~ '^(posix|localtime)' ORDER BY 1),
    '_csrfToken', $,
    'atlas.entity.create.allowed', may_write,
    'atlas.entity.update.allowed', may_write,
    'atlas.rest-csrf.enabled', true,
    'atlas.rest-csrf.custom-header', 'X-XSRF-HEADER',
    'atlas.rest-csrf.methods-to-ignore', 'GET,HEAD',
    'atlas.rest-csrf.browser-useragents-regex', '^Mozilla.*,^Opera.*',
    'atlas.tasks.enabled', false,
    'atlas.lineage.on.demand.enabled', true,
    'atlas.lineage.on.demand.default.node.count', 3,
    'atlas.relationship.search.enabled', true)
  FROM (SELECT count(*) > 0 AS may_write FROM metagraph.tenants
        WHERE level <> 'read' AND name = $) AS access))";

}  // namespace

void add_admin_routes(std::vector<Route>& routes) {
  Area admin(routes, "Admin", "/api/atlas/admin");
  admin.add("GET", "/version", "The versions of the API and the program")
      .answering("application/json",
                 [](const Request&, const Text&) { return Reply::json(kVersion); });
  admin.add("GET", "/session", "Who you are, and your CSRF token",
            Sql(kSession, {csrf_token(), tenant()}));
  admin.add("PUT", "/purge", "Remove deleted entities for good",
            call("purge", {as_uuids(body_texts(IfEmpty::Refuse))}));
}

}  // namespace metagraph::cli::gateway
