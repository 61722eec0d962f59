// The stores as tables.
#pragma once

#include <optional>
#include <vector>

#include "metagraph/kcv/shards.h"
#include "metagraph/kcv/store.h"
#include "metagraph/pg/statements.h"
#include "metagraph/pg/tenant.h"
#include "metagraph/pg/transaction.h"

namespace metagraph::pg {

struct ReadCells;
struct TableSpec;

/// A call costs one statement for each shard that it touches, and a mutation up to three. In a
/// plain table (plain_table.h), cells are read, added, claimed and locked without one.
class TableStore : public kcv::Store {
 public:
  /// It follows later changes of `reading`.
  TableStore(const TenantNames& names, Statements& statements, const Reading& reading)
      : names_(names), statements_(statements), reading_(reading) {}

  /// The sharded stores cannot be used until this is known.
  void set_shard_map(kcv::ShardMap map) { map_ = std::move(map); }

  /// On the node of Citus that has the tenant: reads and writes pass by the shells.
  void use_shards_of_citus() { uses_shards_of_citus_ = true; }

  /// Puts each later lock() under a LockDeadline, or under none.
  void set_patience(std::optional<Milliseconds> patience) { patience_ = patience; }

  /// Runs `reads`, unless one of them passes over `most` rows that its snapshot does not see: then
  /// it ends them with an exception, and returns false. Statements know no such limit.
  bool unless_cluttered(std::size_t most, const std::function<void()>& reads);

  std::vector<kcv::Slice> read(kcv::StoreId store, std::span<const kcv::SliceQuery> queries,
                               Arena& arena) override;
  std::vector<Bytes> keys(kcv::StoreId store, const kcv::KeyQuery& query, Arena& arena) override;
  void mutate(kcv::StoreId store, const kcv::Mutation& mutation, kcv::ChangeId change) override;
  bool claim(kcv::StoreId store, std::span<const kcv::Entry> entries,
             kcv::ChangeId change) override;
  void lock(kcv::StoreId store, std::span<const kcv::Lock> locks) override;

  /// A cell, and the table in which it really is.
  struct Placed {
    kcv::Address at;
    int shard = 0;
    std::int64_t size = 0;  ///< Of its value.
  };
  /// The first `limit` cells of one table from an address on, in order.
  std::vector<Placed> scan(kcv::StoreId store, int shard, const kcv::Address& from,
                           std::int64_t limit, Arena& arena);

  struct Advance {
    std::int64_t visited = 0;
    std::int64_t moved = 0;
  };
  /// Takes the cursor of a moving map past about `most_cells` cells, or fewer large ones, and puts
  /// those where they now belong. At the end the map stops moving. No writer may be at work.
  Advance advance(kcv::ShardMap& map, std::int64_t most_cells);

 private:
  friend class RemoteStore;

  TableSpec table_of(kcv::StoreId store, int shard) const;
  void move(kcv::StoreId store, std::span<const Placed> cells, int shard_count);
  /// Each query must lie in one shard.
  std::vector<kcv::Slice> read_unsplit(kcv::StoreId store, std::span<const kcv::SliceQuery> queries,
                                       Arena& arena);
  void read_by_statement(const std::string& table, std::span<const kcv::SliceQuery* const> queries,
                         Arena& arena, ReadCells& out);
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
  kcv::ShardMap map_{0};
  std::optional<Milliseconds> patience_;
  bool uses_shards_of_citus_ = false;
  std::size_t most_unseen_ = SIZE_MAX;
};

}  // namespace metagraph::pg
