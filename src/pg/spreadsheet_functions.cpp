// The SQL functions that import a spreadsheet's rows, and keep search results as CSV files.

#include "metagraph/base/json_text.h"
#include "metagraph/base/text.h"
#include "metagraph/formats/search_csv.h"
#include "metagraph/formats/sheet_json.h"
#include "metagraph/pg/call.h"
#include "metagraph/pg/session.h"

namespace metagraph::pg {
namespace {

using catalog::Downloads;
using catalog::Session;

void import_rows(Call& call, decltype(formats::import_terms) import) {
  // jsonb_agg() of no rows is NULL.
  const json::Value rows = call.is_null(0) ? json::Value::array({}) : call.json(0);
  writing(call.tenant(), [&](Session& session) {
    const json::Value report = import(session, rows, call.arena());
    if (const json::Value ignored = report["ignoredColumns"]; !ignored.is_null()) {
      warn(cat("these columns are ignored: ", json::excerpt(ignored)));
    }
    call.set_result(report);
  });
}

// A role's files are its own business, so the level to read is enough to write them.
void with_downloads(Call& call, Purpose purpose,
                    const std::function<void(Downloads&, Session&)>& work) {
  const std::string_view role = role_name(GetUserId());
  with_session(call.tenant(), purpose, Level::Read, [&](Session& session) {
    Downloads downloads(session, role);
    work(downloads, session);
  });
}

json::Value download_record(const catalog::Download& download, Arena& arena) {
  return json::Object(arena)
      .add("status", "COMPLETE")
      .add("fileName", arena.copy(download.file_name))
      .add("createdBy", arena.copy(download.owner))
      .add("createdTime", json::integer(download.created / 1000, arena))
      .add("rowCount", json::integer(download.rows, arena))
      .add("hasMore", json::Value::boolean(download.has_more))
      .value();
}

}  // namespace

METAGRAPH_FUNCTION(import_terms) { import_rows(call, formats::import_terms); }

METAGRAPH_FUNCTION(import_business_attributes) {
  import_rows(call, formats::import_business_attributes);
}

METAGRAPH_FUNCTION(create_download) {
  const bool is_dsl = equal_ignoring_case(call.bytes(0), "dsl");
  if (!is_dsl && !equal_ignoring_case(call.bytes(0), "basic")) {
    throw Error(Code::InvalidParameters,
                cat("kind is ", in_quotes(call.bytes(0)), ", not basic or dsl"));
  }
  const json::Value parameters = call.json_or_null(1);
  const json::Value labels = call.json_or_null(2);
  with_downloads(call, Purpose::KeepBooks, [&](Downloads& downloads, Session& session) {
    Arena& arena = call.arena();
    const std::string name =
        is_dsl
            ? downloads.add("DSL", formats::dsl_search_csv(session, parameters, arena))
            : downloads.add("BASIC", formats::basic_search_csv(session, parameters, labels, arena));
    call.set_result(std::string_view(name));
  });
}

METAGRAPH_FUNCTION(get_downloads) {
  with_downloads(call, Purpose::Read, [&](Downloads& downloads, Session&) {
    Arena& arena = call.arena();
    json::Array records(arena);
    for (const catalog::Download& each : downloads.list())
      records.add(download_record(each, arena));
    call.set_result(json::Object(arena).add("searchDownloadRecords", records.value()).value());
  });
}

METAGRAPH_FUNCTION(get_download) {
  if (call.is_null(0)) return;
  with_downloads(call, Purpose::Read, [&](Downloads& downloads, Session&) {
    call.set_result(downloads.text_of(call.bytes(0), call.arena()));
  });
}

}  // namespace metagraph::pg
