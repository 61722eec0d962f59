#include "metagraph/pg/named_stores.h"

#include "metagraph/base/text.h"
#include "metagraph/pg/call.h"
#include "metagraph/pg/tenant_schema.h"

namespace metagraph::pg {
namespace {

using kcv::NamedStore;
using kcv::StoreId;

constexpr std::size_t kLongestName = 200;

// Runs `change` once the shard map is known to be the latest, which an old snapshot's may not be.
// That is outside attempt(), within which a session cannot move to a newer snapshot.
void changing_store(Call& call, const std::function<void(TableSession&, Bytes)>& change) {
  const Bytes name = call.bytes(0);
  with_session(call.tenant(), Purpose::Write, Level::Write, [&](TableSession& session) {
    if (catalog_store(name)) {
      throw Error(Code::InvalidParameters, cat("the store ", in_quotes(name), " is the catalog's"));
    }
    const kcv::ReadSet nothing(session.store(), call.arena());
    session.attempt(catalog::Contention::Fair, [&] { return session.still_holds(nothing); });
    change(session, name);
  });
}

// None if there is no such store. One that is made again meanwhile is another, and not locked.
std::optional<NamedStore> lock_store(TableSession& session, Bytes name, kcv::LockMode mode) {
  const kcv::Lock lock{NamedStore::listing(name), mode};
  std::optional<NamedStore> store = NamedStore::find(session.tables(), name);
  while (store) {
    const std::string locked = store->prefix();
    session.tables().lock(StoreId::System, {&lock, 1});
    session.refresh();
    store = NamedStore::find(session.tables(), name);
    if (store && store->prefix() == locked) break;
  }
  return store;
}

NamedStore or_throw(const std::optional<NamedStore>& store, Bytes name) {
  if (store) return *store;
  throw Error(Code::StoreNotFound, cat("there is no store ", in_quotes(name)),
              "The catalog's are edgestore, graphindex, system_properties and tx_log, and "
              "kcv_create_store() makes others.");
}

}  // namespace

std::optional<StoreId> catalog_store(Bytes name) {
  const auto* found = std::ranges::find(kcv::kCatalogStores, name, kcv::store_name);
  return found == kcv::kCatalogStores.end() ? std::nullopt : std::optional(*found);
}

NamedStore require_named_store(TableSession& session, Bytes name) {
  return or_throw(NamedStore::find(session.tables(), name), name);
}

void mutate_named_store(Call& call, const kcv::Mutation& mutation) {
  changing_store(call, [&](TableSession& session, Bytes name) {
    NamedStore store = or_throw(lock_store(session, name, kcv::LockMode::Link), name);
    store.mutate(mutation, [&] { session.refresh(); });
  });
}

METAGRAPH_FUNCTION(kcv_create_store) {
  if (!has_shard(TenantNames(call.tenant()), StoreId::Named, 0))
    await_move(call.tenant(), Level::Write);
  changing_store(call, [&](TableSession& session, Bytes name) {
    if (name.empty() || name.size() > kLongestName) {
      throw Error(Code::InvalidParameters,
                  cat("the name of a store has 1 to ", kLongestName, " bytes"));
    }
    if (NamedStore::find(session.tables(), name)) return call.set_result(false);
    const TenantNames& names = session.tenant().names;
    if (!layout_of(names).has_named_stores) {
      create_missing_shards(names, {lock_layout(session.tenant()).shards, true});
    }
    call.set_result(NamedStore::create(session.tables(), name, session.next_change()));
  });
}

METAGRAPH_FUNCTION(kcv_drop_store) {
  changing_store(call, [&](TableSession& session, Bytes name) {
    const std::optional<NamedStore> store = lock_store(session, name, kcv::LockMode::Exclusive);
    call.set_result(store.has_value());
    if (!store) return;
    session.tables().mutate(StoreId::System, {.erased = {NamedStore::listing(name)}}, 0);
    const Bytes end = kcv::past_prefix(store->prefix(), call.arena());
    for (int shard = 0; shard < session.shard_map().shards_in_use(StoreId::Named); ++shard) {
      run_sql(cat("DELETE FROM ", session.tenant().names.shard(StoreId::Named, shard),
                  " WHERE g_key >= $1 AND g_key < $2"),
              {bytea_argument(store->prefix()), bytea_argument(end)});
    }
  });
}

METAGRAPH_FUNCTION(kcv_stores) {
  reading(call.tenant(), [&](TableSession& session) {
    for (const std::string& name : NamedStore::names(session.tables())) {
      call.add_row({std::string_view(name)});
    }
  });
}

}  // namespace metagraph::pg
