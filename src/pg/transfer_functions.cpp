// The SQL functions that keep and list the record of exports and imports.

#include "metagraph/base/json_text.h"
#include "metagraph/base/text.h"
#include "metagraph/catalog/transfers.h"
#include "metagraph/formats/export_json.h"
#include "metagraph/formats/json_fields.h"
#include "metagraph/pg/call.h"
#include "metagraph/pg/session.h"

namespace metagraph::pg {
namespace {

using catalog::Privilege;
using catalog::Privileges;
using catalog::Session;
using formats::object_in;

// Any reader may add entries.
constexpr std::size_t kLargestSummary = 64U << 10U;

// The first of the result, the result without its lists, and its status alone, that is not large.
json::Value summary_of(json::Value result, Arena& arena) {
  json::Object brief(arena);
  for (const auto& [key, value] : result.members()) {
    if (!value.is_array() && key != "request" && key != "exportResult") brief.add(key, value);
  }
  for (const json::Value each : {result, brief.value()}) {
    if (json::dump_in_order(each).size() <= kLargestSummary) return each;
  }
  const std::string status = abridged(result["operationStatus"].text());
  return json::Object(arena).add("operationStatus", arena.copy(status)).value();
}

}  // namespace

METAGRAPH_FUNCTION(record_transfer) {
  const std::string_view operation = call.bytes(0);
  const bool is_export = operation == "EXPORT";
  if (!is_export && operation != "IMPORT") {
    throw Error(Code::InvalidParameters,
                cat("operation is ", in_quotes(operation), ", not EXPORT or IMPORT"));
  }
  Arena& arena = call.arena();
  const json::Value result = call.json(1);
  const json::Value options = object_in(object_in(result, "request"), "options");
  const std::string_view peer =
      formats::text_in(options, is_export ? "replicatedTo" : "replicatedFrom");
  if (!peer.empty() && !formats::is_switched_on(options["skipUpdateReplicationAttr"])) {
    const json::Value exported = is_export ? result : object_in(result, "exportResult");
    writing(call.tenant(), [&](Session& session) {
      catalog::note_peer(session, peer, formats::read_export_request(exported["request"]),
                         formats::integer_in(exported, "changeMarker").value_or(0), arena);
    });
  }
  json::Object entry(arena);
  entry.add("operation", operation).add("result", summary_of(result, arena));
  if (!peer.empty()) entry.add("peer", utf8_prefix(catalog::short_server_name(peer), 1000));
  if (const auto started = formats::integer_in(result, "timeStamp")) {
    entry.add("started", json::integer(*started, arena));
  }
  with_session(call.tenant(), Purpose::KeepBooks,
               Privileges{is_export ? Privilege::Export : Privilege::Import},
               [&](Session& session) {
                 catalog::record_transfer(session, json::dump_in_order(entry.value()));
               });
}

METAGRAPH_FUNCTION(transfers) {
  const std::string tenant = call.tenant();
  with_session(tenant, Purpose::Read, Privileges{Privilege::Audits}, [&](Session& session) {
    for (const catalog::Transfer& transfer : catalog::list_transfers(session, call.arena())) {
      Arena scratch;
      const json::Value entry = json::parse(transfer.entry, scratch);
      const bool is_export = entry["operation"].text() == "EXPORT";
      const Field here = std::string_view(tenant);
      const Field peer = entry["peer"].is_null() ? Field() : entry["peer"].text();
      call.add_row({transfer.guid(), entry["operation"].text(), transfer.role,
                    Instant::from_ms(entry["started"].integer().value_or(transfer.ended / 1000)),
                    Instant{transfer.ended}, is_export ? here : peer, is_export ? peer : here,
                    entry["result"]});
    }
  });
}

}  // namespace metagraph::pg
