// The SQL functions that write the documents of a query.

#include "metagraph/base/text.h"
#include "metagraph/formats/load_report.h"
#include "metagraph/pg/call.h"
#include "metagraph/pg/notices.h"
#include "metagraph/pg/query_source.h"
#include "metagraph/pg/session.h"

namespace metagraph::pg {
namespace {

bool reports_errors(std::string_view on_error) {
  if (on_error != "stop" && on_error != "report") {
    throw Error(Code::InvalidParameters,
                cat("on_error is ", in_quotes(on_error), ", not stop or report"));
  }
  return on_error == "report";
}

catalog::LoadReport load_query(Call& call, const catalog::LoadOptions& options,
                               QuerySource::Places places) {
  // Refuses before the query runs.
  with_session(
      call.tenant(), Purpose::KeepBooks,
      options.keep_guids ? catalog::Privileges{catalog::Privilege::Import} : catalog::kEditing,
      [](catalog::Session&) {});
  QuerySource source(call.tenant(), std::string(call.bytes(0)), places);
  catalog::Omissions omissions;
  catalog::LoadReport report = catalog::load(source, options, omissions);
  source.close();
  warn_of(omissions);
  return report;
}

void add_rows(Call& call, const catalog::LoadStep& step) {
  for (const catalog::LoadedEntity& entity : step.entities) {
    call.add_row({entity.row == 0 ? Field() : entity.row, entity.guid,
                  std::string_view(entity.type_name), entity.outcome, entity.lacks_references,
                  Field()});
  }
  for (const catalog::RejectedRow& row : step.rejected) {
    Arena arena;
    call.add_row({row.number, Field(), Field(), std::string_view("rejected"), false,
                  formats::write_rejected_row(row, arena)});
  }
}

// The program reads these for its progress bar.
void tell_progress(const catalog::LoadStep& step) {
  const std::string text = step.is_second_pass
                               ? cat("rows linked: ", step.rows_done, " of ", step.rows_in_all)
                               : cat("rows written: ", step.rows_done);
  guarded([&] { ereport(INFO, errmsg_internal("%s", text.c_str())); });
}

}  // namespace

METAGRAPH_FUNCTION(load) {
  const catalog::LoadReport report = load_query(
      call, {call.boolean(1), reports_errors(call.bytes(2))}, QuerySource::Places::Refused);
  call.set_result(formats::write_load_report(report, call.arena()));
}

METAGRAPH_FUNCTION(import_entities) {
  const bool tells_progress = call.boolean(2);
  const auto watch = [&](const catalog::LoadStep& step) {
    add_rows(call, step);
    if (tells_progress) tell_progress(step);
  };
  load_query(call, {true, reports_errors(call.bytes(1)), watch}, QuerySource::Places::Allowed);
}

}  // namespace metagraph::pg
