// The SQL functions that answer with Atlas's audits and metrics.

#include "metagraph/base/text.h"
#include "metagraph/catalog/retagged.h"
#include "metagraph/formats/admin_audit_json.h"
#include "metagraph/formats/entity_audit_json.h"
#include "metagraph/formats/entity_json.h"
#include "metagraph/formats/metrics_json.h"
#include "metagraph/pg/call.h"
#include "metagraph/pg/notices.h"
#include "metagraph/pg/session.h"

namespace metagraph::pg {
namespace {

using catalog::Session;

// None for NULL.
std::optional<std::int64_t> count_of(const Call& call, int argument, std::string_view name) {
  const std::optional<std::int64_t> count = call.optional(&Call::integer, argument);
  if (count && *count < 0) {
    throw Error(Code::InvalidParameters, cat(name, " is ", *count, ", which is negative"));
  }
  return count;
}

}  // namespace

METAGRAPH_FUNCTION(entity_audit) {
  if (call.is_null(0)) return;
  const formats::AuditQuery query{.count = count_of(call, 1, "count").value_or(INT64_MAX),
                                  .start_key = call.bytes_or_empty(2),
                                  .action = call.bytes_or_empty(3),
                                  .offset = count_of(call, 4, "offset"),
                                  .sort_by = call.optional(&Call::bytes, 5),
                                  .descending = call.boolean(6)};
  reading(call.tenant(), [&](Session& session) {
    const auto [events, complete] =
        formats::read_entity_audit(session, call.guid(0), query, call.arena());
    if (!complete) notice_history_cut();
    call.set_result(events);
  });
}

METAGRAPH_FUNCTION(retagged_entities) {
  reading(call.tenant(), [&](Session& session) {
    const auto since = call.is_null(0) ? std::nullopt : std::optional(call.instant(0).us);
    if (since > session.byline().at) {
      throw Error(Code::BadRequest, "the time since which tags have changed is in the future");
    }
    if (!since) notice_if_changes_dropped(session.store());
    Arena& arena = call.arena();
    const std::span<const graph::Record> records = catalog::read_retagged(session, since, arena);
    formats::EntityWriter writer(session, arena);
    writer.load_headers(records);
    json::Object headers(arena, records.size());
    for (const graph::Record& record : records) {
      headers.add(json::guid(record.guid, arena).text(), writer.header_with_tags(record));
    }
    call.set_result(json::Object(arena).add("guidHeaderMap", headers.value()).value());
  });
}

METAGRAPH_FUNCTION(admin_audit) {
  with_session(call.tenant(), Purpose::Read, catalog::Privileges{catalog::Privilege::Audits},
               [&](Session& session) {
                 const json::Value parameters =
                     call.is_null(0) ? json::Value::object({}) : call.json(0);
                 call.set_result(formats::search_admin_audit(session, parameters, call.arena()));
                 notice_if_changes_dropped(session.store());
               });
}

METAGRAPH_FUNCTION(admin_audit_details) {
  if (call.is_null(0)) return;
  const std::int64_t limit = count_of(call, 1, "limit").value_or(INT64_MAX);
  const std::int64_t offset = count_of(call, 2, "offset").value_or(0);
  reading(call.tenant(), [&](Session& session) {
    call.set_result(formats::write_purged_by(session, call.guid(0), offset, limit, call.arena()));
  });
}

METAGRAPH_FUNCTION(metrics) {
  reading(call.tenant(), [&](Session& session) {
    call.set_result(formats::write_metrics(session, call.boolean(0), call.arena()));
  });
}

}  // namespace metagraph::pg
