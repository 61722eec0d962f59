// The routes of export, and of the record of exports and imports.

#include "metagraph/cli/export/exporter.h"
#include "metagraph/cli/export/file.h"
#include "metagraph/cli/gateway/inputs.h"
#include "metagraph/cli/gateway/route.h"

namespace metagraph::cli::gateway {
namespace {

constexpr const char* kOmitsEmpty =
    "SELECT lower($1::jsonb #>> '{request,options,omitZipResponseForEmptyExport}') = 'true'";

// The file is whole before its first byte is sent, so a failure can still be a status.
Reply export_zip(const Request& request, Transaction& transaction) {
  const exporting::File file = exporting::temporary_file();
  const exporting::Exported exported =
      run_export(transaction, body_object().arguments(request).at(0), *exporting::zip_sink(*file));
  record_export(transaction, exported);
  if (exported.entities == 0 && transaction.value(kOmitsEmpty, {exported.info}) == "t") return {};
  Reply reply = Reply::file("AtlasExportResult.zip", {});
  reply.content_type = "application/zip";
  reply.open_file = file;
  return reply;
}

constexpr const char* kAudit = R"((
  SELECT coalesce(jsonb_agg(entry), '[]') FROM (
    SELECT jsonb_strip_nulls(jsonb_build_object(
      'guid', guid, 'userName', role, 'operation', operation, 'resultSummary', result::text,
      'startTime', started, 'endTime', ended,
      'sourceServerName', source, 'targetServerName', target)) AS entry
    FROM $, floor(1000 * extract(epoch FROM started_at)) AS started,
         floor(1000 * extract(epoch FROM ended_at)) AS ended,
         (SELECT $, $, $, $, $) AS wanted (server, user_name, kind, since, until)
    WHERE (server IS NULL OR server IN (source, target))
      AND coalesce(role = user_name, true) AND coalesce(operation = upper(kind), true)
      AND coalesce(started >= since, true) AND coalesce(ended <= until, true)
    ORDER BY ended_at DESC LIMIT coalesce(nullif(greatest($, 0), 0), 100) OFFSET greatest($, 0)
  ) AS entries))";

Sql server() {
  const Sql guid =
      call("ref_unique",
           {"'AtlasServer'", {"jsonb_build_object('fullName', $)", {path_text("serverName")}}});
  return {
      R"((SELECT '{"additionalInfo": {}, "urls": []}' || jsonb_strip_nulls(entity -> 'attributes')
                     || jsonb_build_object('guid', entity -> 'guid')
              FROM jsonb_extract_path($, 'entity') AS entity))",
      {call("get", {guid})}};
}

}  // namespace

void add_export_routes(std::vector<Route>& routes) {
  Area admin(routes, "Export and import", "/api/atlas/admin");
  admin.add("POST", "/export", "Export a selection, or the whole tenant, as a ZIP")
      .running("application/zip", body_object().parameters(), export_zip);
  admin.add("GET", "/expimp/audit", "List the exports and imports",
            {kAudit,
             {call("transfers"), query_text("serverName"), query_text("userName"),
              query_text("operation"), query_bigint("startTime"), query_bigint("endTime"),
              query_integer("limit"), query_integer("offset")}});
  admin.add("GET", "/server/{serverName}", "A replication peer, and its change markers", server());
}

}  // namespace metagraph::cli::gateway
