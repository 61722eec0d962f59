// The stores of a tenant that Citus has distributed, as its coordinator uses them.
#pragma once

#include "metagraph/pg/store_request.h"
#include "metagraph/pg/table_store.h"

namespace metagraph::pg {

/// Sends each batch to the node that has the tenant, where serve_store() works on the tables
/// directly. So a call costs one round trip, however many shards it touches. Reads with no write
/// between them see one state (commit_gate.h).
class RemoteStore final : public TableStore {
 public:
  RemoteStore(const Tenant& tenant, Statements& statements, const Reading& reading);
  ~RemoteStore() override;
  RemoteStore(const RemoteStore&) = delete;
  RemoteStore& operator=(const RemoteStore&) = delete;

  std::vector<kcv::Slice> read(kcv::StoreId store, std::span<const kcv::SliceQuery> queries,
                               Arena& arena) override;
  void mutate(kcv::StoreId store, const kcv::Mutation& mutation, kcv::ChangeId change) override;
  bool claim(kcv::StoreId store, std::span<const kcv::Entry> entries,
             kcv::ChangeId change) override;
  void lock(kcv::StoreId store, std::span<const kcv::Lock> locks) override;

 private:
  Bytes send(const StoreRequest& request, Arena& arena);
  /// For a request that may wait for other writers. Returns false if a claim has failed.
  bool send_write(StoreRequest request);

  const Tenant& tenant_;
};

/// A RemoteStore or a plain one, as the tenant needs.
std::unique_ptr<TableStore> open_store(const Tenant& tenant, Statements& statements,
                                       const Reading& reading);

/// Must come before a transaction's statements change a distributed tenant. Citus would otherwise
/// commit some of them one by one, or move the tenant away from the rows that they have locked.
void begin_remote_write(const Tenant& tenant);

/// Must follow the drawing of a change id. Another node commits first, and after a crash of this
/// one no id may be drawn a second time.
void make_durable(Oid sequence);

}  // namespace metagraph::pg
