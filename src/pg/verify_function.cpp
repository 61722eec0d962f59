// The SQL function verify(), and its checks of the tables themselves.

#include "metagraph/base/text.h"
#include "metagraph/catalog/verify.h"
#include "metagraph/pg/call.h"
#include "metagraph/pg/session.h"
#include "metagraph/pg/tenant_schema.h"

namespace metagraph::pg {
namespace {

using catalog::FaultVisitor;
using kcv::StoreId;

constexpr std::int64_t kCellsPerScan = 10'000;

void verify_shard(TableSession& session, StoreId store, int shard, const FaultVisitor& report) {
  kcv::Cursor from;
  for (bool more = true; more;) {
    Arena arena;
    const std::vector<TableStore::Placed> cells =
        session.tables().scan(store, shard, from.address(), kCellsPerScan, arena);
    for (const TableStore::Placed& cell : cells) {
      const int home = session.shard_map().shard_of(store, cell.at);
      if (home == shard) continue;
      report({"shard", cat("the cell is in shard ", shard, ", but belongs in shard ", home),
              std::nullopt, store, cell.at});
    }
    more = std::ssize(cells) == kCellsPerScan;
    if (more) from = {store, std::string(cells.back().at.key), cat(cells.back().at.column, '\0')};
  }
}

// Returns whether every table that should hold cells exists.
bool verify_shards(TableSession& session, const FaultVisitor& report) {
  const TenantNames& names = session.tenant().names;
  bool has_all = true;
  for (const StoreId store : layout_of(names).sharded_stores()) {
    for (int shard = 0; shard < kcv::kMaxShards; ++shard) {
      if (has_shard(names, store, shard)) {
        verify_shard(session, store, shard, report);
      } else if (shard < session.shard_map().shards_in_use(store)) {
        report({"table", cat(names.shard(store, shard), " is missing")});
        has_all = false;
      }
    }
  }
  return has_all;
}

}  // namespace

METAGRAPH_FUNCTION(verify) {
  const FaultVisitor report = [&](const catalog::Fault& fault) {
    const auto of_cell = [&](Bytes bytes) { return fault.store ? Field(bytes) : Field(); };
    call.add_row({fault.part, std::string_view(fault.message),
                  fault.vertex ? Field(fault.vertex->first_guid) : Field(),
                  fault.store ? Field(kcv::store_name(*fault.store)) : Field(),
                  of_cell(fault.at.key), of_cell(fault.at.column)});
  };
  with_session(call.tenant(), Purpose::Read, Level::Admin, [&](TableSession& session) {
    const TenantNames& names = session.tenant().names;
    for (const std::string& remedy : revocations_of_strays(names)) {
      report({"grant", cat("a role can bypass the tenant's levels; run ", remedy)});
    }
    // Without its index, each probe of a table would be a scan.
    if (!has_all_indexes(names)) {
      report({"table", "a table of the tenant has lost its primary key"});
    } else if (verify_shards(session, report)) {
      catalog::verify(session, report);
    }
  });
}

}  // namespace metagraph::pg
