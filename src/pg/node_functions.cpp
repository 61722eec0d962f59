// The SQL functions that a coordinator of Citus calls on the node that has a tenant.

#include "metagraph/base/error.h"
#include "metagraph/pg/call.h"
#include "metagraph/pg/store_request.h"
#include "metagraph/pg/table_size.h"
#include "metagraph/pg/table_store.h"

namespace metagraph::pg {
namespace {

using Kind = StoreRequest::Kind;

// A claim that fails is answered with anything but nothing.
std::string carry_out(const StoreRequest& request, TableStore& store, Arena& arena) {
  switch (request.kind) {
    case Kind::Read:
    case Kind::ReadLatest:
      return pack_slices(store.read(request.store, request.queries, arena));
    case Kind::Mutate:
      store.mutate(request.store,
                   {{request.erased.begin(), request.erased.end()},
                    {request.put.begin(), request.put.end()},
                    {request.added.begin(), request.added.end()}},
                   request.change);
      return {};
    case Kind::Claim:
      return store.claim(request.store, request.added, request.change) ? "" : "taken";
    case Kind::Lock:
      if (request.patience > 0) store.set_patience(Milliseconds(request.patience));
      store.lock(request.store, request.locks);
      return {};
  }
  return {};
}

}  // namespace

// It acts as its caller, who must own the tables.
METAGRAPH_FUNCTION(serve_store) {
  static auto* const plans = new LastTenantsStatements;
  const TenantNames names{std::string(call.bytes(0))};
  const Oid caller = GetUserId();
  if (schema_owner(names) != caller) {
    throw Error(Code::AccessDenied, "permission denied: serve_store() is for a tenant's owner");
  }
  const StoreRequest request = StoreRequest::unpack(call.bytes(1), call.arena());
  const bool only_reads = request.kind == Kind::Read || request.kind == Kind::ReadLatest;
  Reading reading{.writable = !only_reads};
  reading.snapshot = guarded([&] {
    return RegisterSnapshot(request.kind == Kind::ReadLatest ? GetLatestSnapshot()
                                                             : GetActiveSnapshot());
  });
  as_role(caller, [&] {
    if (request.lock_timeout > 0) {
      set_for_now("lock_timeout", std::to_string(request.lock_timeout).c_str());
    }
    TableStore store(names, plans->of(names.tenant()), reading);
    store.use_shards_of_citus();
    store.set_shard_map(request.map);
    call.set_result(std::string_view(carry_out(request, store, call.arena())));
  });
  guarded([&] { UnregisterSnapshot(reading.snapshot); });
}

METAGRAPH_FUNCTION(table_size) {
  const TableSize size = size_of(DatumGetObjectId(call.datum(0)));
  call.add_row({size.bytes, size.rows});
}

}  // namespace metagraph::pg
