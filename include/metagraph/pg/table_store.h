// The stores as tables, reached through SQL.
#pragma once

#include <vector>

#include "metagraph/kcv/store.h"
#include "metagraph/pg/statements.h"
#include "metagraph/pg/tenant.h"

namespace metagraph::pg {

/// A call costs one statement for each shard that it touches, and a mutation up to three.
class TableStore final : public kcv::Store {
 public:
  /// It follows later changes of `reading`.
  TableStore(const TenantNames& names, Statements& statements, const Reading& reading)
      : names_(names), statements_(statements), reading_(reading) {}

  /// The sharded stores cannot be used until this is known.
  void set_shard_count(int count) { shard_count_ = count; }

  std::vector<kcv::Slice> read(kcv::StoreId store, std::span<const kcv::SliceQuery> queries,
                               Arena& arena) override;
  std::vector<Bytes> keys(kcv::StoreId store, const kcv::KeyQuery& query, Arena& arena) override;
  void mutate(kcv::StoreId store, const kcv::Mutation& mutation, kcv::ChangeId change) override;
  bool claim(kcv::StoreId store, std::span<const kcv::Entry> entries,
             kcv::ChangeId change) override;
  void lock(kcv::StoreId store, std::span<const kcv::Lock> locks) override;

 private:
  int shards_of(kcv::StoreId store) const;
  /// Calls `visit(table, items)` for each shard that has any of `items`, in order of shards.
  template <typename Item, typename Visit>
  void by_shard(kcv::StoreId store, std::span<const Item> items, Visit visit) const;
  template <typename Item>
  void erase(kcv::StoreId store, std::span<const Item> items, kcv::ChangeId written_by);
  std::uint64_t insert(const char* sql, const std::string& table,
                       std::span<const kcv::Entry* const> entries, kcv::ChangeId change);

  const TenantNames& names_;
  Statements& statements_;
  const Reading& reading_;
  int shard_count_ = 0;
};

}  // namespace metagraph::pg
