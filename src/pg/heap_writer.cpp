#include "metagraph/pg/heap_writer.h"

#include <array>

namespace metagraph::pg {
namespace {

constexpr std::size_t kMostColumns = 8;
constexpr int kMostIndexes = 8;
// A batch fills a few pages.
constexpr std::size_t kMostRowsInBatch = 256;
constexpr std::size_t kMostBytesInBatch = std::size_t{64} << 10U;

// A table's indexes, and the rows on their way into it. It has no destructor to skip.
class HeapWriter {
 public:
  HeapWriter(Relation table, const NewRows& rows) : table_(table), rows_(rows) {
    batch_memory_ =
        AllocSetContextCreate(CurrentMemoryContext, "metagraph rows", ALLOCSET_DEFAULT_SIZES);
  }

  bool open_indexes() {
    List* ids = RelationGetIndexList(table_);
    if (list_length(ids) > kMostIndexes) return false;
    for (int i = 0; i < list_length(ids); ++i) {
      Relation relation = index_open(list_nth_oid(ids, i), RowExclusiveLock);
      indexes_[index_count_++] = {relation, BuildIndexInfo(relation)};
    }
    return std::ranges::all_of(indexes(), is_simple);
  }

  void close() {
    for (const Index& index : indexes()) index_close(index.relation, NoLock);
    for (TupleTableSlot* slot : slots_) {
      if (slot != nullptr) ExecDropSingleTupleTableSlot(slot);
    }
  }

  void insert_all() {
    for (std::size_t done = 0; done < rows_.count;) {
      int count = 0;
      std::size_t bytes = 0;
      while (done < rows_.count && count < std::ssize(slots_) && bytes < kMostBytesInBatch) {
        bytes += make_row(done++, count++);
      }
      MemoryContext memory = MemoryContextSwitchTo(batch_memory_);
      table_multi_insert(table_, slots_.data(), count, command_, 0, nullptr);
      for (int i = 0; i < count; ++i) add_to_indexes(slots_[i], UNIQUE_CHECK_YES);
      MemoryContextSwitchTo(memory);
      end_batch(count);
    }
  }

  // This is the second half of ON CONFLICT. Its first, a search for the duplicate, is what a plan
  // has done already. One token serves all rows, since nothing here waits for another writer.
  std::size_t insert_while_unique() {
    const TransactionId transaction = GetCurrentTransactionId();
    const uint32 token = SpeculativeInsertionLockAcquire(transaction);
    std::size_t done = 0;
    for (; done < rows_.count; ++done) {
      make_row(done, 0);
      MemoryContext memory = MemoryContextSwitchTo(batch_memory_);
      table_tuple_insert_speculative(table_, slots_[0], command_, 0, nullptr, token);
      const bool is_unique = add_to_indexes(slots_[0], UNIQUE_CHECK_PARTIAL);
      table_tuple_complete_speculative(table_, slots_[0], token, is_unique);
      MemoryContextSwitchTo(memory);
      end_batch(1);
      if (!is_unique) break;
    }
    SpeculativeInsertionLockRelease(transaction);
    return done;
  }

 private:
  struct Index {
    Relation relation;
    IndexInfo* info;
  };

  std::span<const Index> indexes() const { return std::span(indexes_).first(index_count_); }

  static bool is_simple(const Index& index) {
    const Oid method = index.relation->rd_rel->relam;
    return (method == BTREE_AM_OID || method == GIN_AM_OID) &&
           index.relation->rd_index->indimmediate && index.info->ii_ReadyForInserts &&
           index.info->ii_Expressions == NIL && index.info->ii_Predicate == NIL &&
           index.info->ii_ExclusionOps == nullptr;
  }

  // Returns its size.
  std::size_t make_row(std::size_t row, int slot) {
    CHECK_FOR_INTERRUPTS();
    if (slots_[slot] == nullptr) {
      slots_[slot] = MakeSingleTupleTableSlot(RelationGetDescr(table_), &TTSOpsHeapTuple);
    }
    MemoryContext memory = MemoryContextSwitchTo(batch_memory_);
    std::array<Datum, kMostColumns> values{};
    std::array<bool, kMostColumns> nulls{};
    rows_.make(row, values.data(), nulls.data());
    HeapTuple tuple = heap_form_tuple(RelationGetDescr(table_), values.data(), nulls.data());
    ExecStoreHeapTuple(tuple, slots_[slot], true);
    MemoryContextSwitchTo(memory);
    return tuple->t_len;
  }

  // Returns false if a partial check met what may be a duplicate.
  bool add_to_indexes(TupleTableSlot* row, IndexUniqueCheck check) {
    CHECK_FOR_INTERRUPTS();
    std::array<Datum, INDEX_MAX_KEYS> values;
    std::array<bool, INDEX_MAX_KEYS> nulls;
    for (const auto& [index, info] : indexes()) {
      FormIndexDatum(info, row, nullptr, values.data(), nulls.data());
      const bool is_unique = index_insert(index, values.data(), nulls.data(), &row->tts_tid, table_,
                                          info->ii_Unique ? check : UNIQUE_CHECK_NO, false, info);
      if (info->ii_Unique && check == UNIQUE_CHECK_PARTIAL && !is_unique) return false;
    }
    return true;
  }

  void end_batch(int count) {
    for (int i = 0; i < count; ++i) ExecClearTuple(slots_[i]);
    MemoryContextReset(batch_memory_);
  }

  Relation table_;
  const NewRows& rows_;
  CommandId command_ = GetCurrentCommandId(true);
  MemoryContext batch_memory_;
  std::array<Index, kMostIndexes> indexes_{};
  std::size_t index_count_ = 0;
  std::array<TupleTableSlot*, kMostRowsInBatch> slots_{};
};

template <typename Write>
bool with_writer(const TableSpec& spec, const Reading& reading, const NewRows& rows, Write write) {
  return spec.columns.size() <= kMostColumns &&
         with_plain_table(spec, RowExclusiveLock, reading, [&](Relation table) {
           HeapWriter writer(table, rows);
           const bool can_write = writer.open_indexes();
           if (can_write) write(writer);
           writer.close();
           return can_write;
         });
}

}  // namespace

bool insert_into_heap(const TableSpec& table, const Reading& reading, const NewRows& rows) {
  return with_writer(table, reading, rows, [](HeapWriter& writer) { writer.insert_all(); });
}

std::size_t insert_while_unique(const TableSpec& table, const Reading& reading,
                                const NewRows& rows) {
  std::size_t added = 0;
  with_writer(table, reading, rows,
              [&](HeapWriter& writer) { added = writer.insert_while_unique(); });
  return added;
}

}  // namespace metagraph::pg
