// The SQL functions that make the catalog match a crawl.

#include "metagraph/base/hash.h"
#include "metagraph/catalog/entity_reader.h"
#include "metagraph/formats/sync_report.h"
#include "metagraph/pg/call.h"
#include "metagraph/pg/notices.h"
#include "metagraph/pg/query_source.h"
#include "metagraph/pg/session.h"

namespace metagraph::pg {
namespace {

// SQL's own advisory locks are of the kinds 1 and 2, so no caller can take or release this one.
constexpr std::uint16_t kSourceLockKind = 0x6d67;

// Two syncs of one source at once would leave a mixture of their crawls.
void lock_source(Oid tenant_schema, std::string_view source) {
  LOCKTAG tag;
  SET_LOCKTAG_ADVISORY(tag, MyDatabaseId, tenant_schema,
                       static_cast<std::uint32_t>(stable_hash(source).low), kSourceLockKind);
  guarded([&] { LockAcquire(&tag, ExclusiveLock, false, false); });
}

}  // namespace

METAGRAPH_FUNCTION(sync) {
  const std::string query(call.bytes(0));
  const catalog::SyncOptions options = catalog::sync_options(
      call.bytes(1), call.optional(&Call::bytes, 2), DatumGetFloat8(call.datum(3)));
  Oid schema = InvalidOid;
  with_session(call.tenant(), Purpose::KeepBooks, catalog::kEditing,
               [&](TableSession& session) { schema = session.tenant().schema; });
  lock_source(schema, options.scope.source);
  QuerySource source(call.tenant(), query, QuerySource::Places::Refused);
  catalog::Omissions omissions;
  const catalog::SyncReport report = catalog::sync(source, options, omissions);
  source.close();
  warn_of(omissions);
  call.set_result(formats::write_sync_report(report, call.arena()));
}

METAGRAPH_FUNCTION(sources_of) {
  if (call.is_null(0)) return;
  reading(call.tenant(), [&](catalog::Session& session) {
    const graph::Record record = catalog::read_record(session, call.guid(0), call.arena());
    for (const catalog::Claim& claim : catalog::provenance_of(record).claims) {
      const auto& [source, scope] = claim.scope;
      call.add_row({source, unless_empty(scope)});
    }
  });
}

}  // namespace metagraph::pg
