#include "metagraph/pg/index_reader.h"

#include "metagraph/base/text.h"
#include "metagraph/pg/datums.h"
#include "metagraph/pg/versions.h"

namespace metagraph::pg {
namespace {

using kcv::SliceQuery;
using Queries = std::span<const SliceQuery* const>;

enum Column : AttrNumber { Change = 1, Key, Name, Value };

// Stepping over this many entries takes about as long as descending the index again.
constexpr int kMostSkipped = 24;
constexpr std::size_t kLongestRun = 256;

// An index that is marked indcheckxmin may lack rows that an old snapshot sees.
bool is_store_key(Relation index) {
  const auto& form = *index->rd_index;
  return form.indisvalid && !form.indcheckxmin && form.indnatts == 2 &&
         form.indkey.values[0] == Key && form.indkey.values[1] == Name;
}

// A long value is stored compressed or elsewhere, and unpacking it allocates.
template <typename Use>
auto unpacked(Datum stored, Use use) {
  auto* value = reinterpret_cast<varlena*>(DatumGetPointer(stored));
  if (VARATT_IS_COMPRESSED(value) || VARATT_IS_EXTERNAL(value)) value = detoast_attr(value);
  const auto result = use(Bytes(VARDATA_ANY(value), VARSIZE_ANY_EXHDR(value)));
  if (PointerGetDatum(value) != stored) pfree(value);
  return result;
}

// A position in the index.
class Cursor {
 public:
  Cursor(Relation table, Relation index)
      : row_(table_slot_create(table, nullptr)),
        scan_(begin_index_scan(table, index, GetActiveSnapshot(), kConditions)) {
    scan_->xs_want_itup = true;
    ScanKeyInit(&in_key_[0], 1, BTEqualStrategyNumber, F_BYTEAEQ, 0);
    ScanKeyInit(&in_key_[1], 2, BTGreaterEqualStrategyNumber, F_BYTEAGE, 0);
    ScanKeyInit(&in_key_[2], 2, BTLessStrategyNumber, F_BYTEALT, 0);
    // A scan keeps its number of conditions, and the index drops one that is repeated.
    ScanKeyInit(&across_keys_[0], 1, BTGreaterEqualStrategyNumber, F_BYTEAGE, 0);
    across_keys_[1] = across_keys_[0];
    ScanKeyInit(&across_keys_[2], 1, BTLessEqualStrategyNumber, F_BYTEALE, 0);
  }

  void close() {
    if (visibility_page_ != InvalidBuffer) ReleaseBuffer(visibility_page_);
    index_endscan(scan_);
    ExecDropSingleTupleTableSlot(row_);
  }

  // Moves to the first entry of `key` with start <= column < end, and will go no further.
  void seek_in_key(Bytes key, Bytes start, Bytes end) { seek(in_key_, {key, start, end}); }
  // The same for first <= key <= last.
  void seek_keys(Bytes first, Bytes last) { seek(across_keys_, {first, first, last}); }

  // Moves on to `at`, unless that is far.
  bool skip_to(const kcv::Address& at) {
    for (int skipped = 0; is_before(at); ++skipped) {
      if (skipped == kMostSkipped) return false;
      step();
    }
    return true;
  }

  bool is_before(const kcv::Address& at) const {
    if (!has_entry_) return false;
    const int order = unpacked(in_entry(Key), [&](Bytes key) { return key.compare(at.key); });
    if (order != 0) return order < 0;
    return unpacked(in_entry(Name), [&](Bytes column) { return column < at.column; });
  }

  void step() {
    CHECK_FOR_INTERRUPTS();
    has_entry_ = index_getnext_tid(scan_, ForwardScanDirection) != nullptr;
  }

  // The entry's row, or nullptr if the snapshot does not see it.
  TupleTableSlot* row() { return index_fetch_heap(scan_, row_) ? row_ : nullptr; }

  // None if the snapshot does not see it.
  std::optional<kcv::Cell> cell(bool columns_only, Arena& arena) {
    const auto copy = [&](Datum stored) {
      return unpacked(stored, [&](Bytes bytes) { return arena.copy(bytes); });
    };
    if (columns_only && is_visible_to_all()) return kcv::Cell{copy(in_entry(Name))};
    if (row() == nullptr) return std::nullopt;
    slot_getallattrs(row_);
    const Datum* values = row_->tts_values;
    return kcv::Cell{copy(values[Name - 1]), copy(values[Value - 1]),
                     DatumGetInt64(values[Change - 1])};
  }

 private:
  static constexpr int kConditions = 3;
  using Conditions = std::array<ScanKeyData, kConditions>;

  void seek(Conditions& conditions, const std::array<Bytes, kConditions>& bounds) {
    for (int i = 0; i < kConditions; ++i) {
      if (conditions[i].sk_argument != 0) pfree(DatumGetPointer(conditions[i].sk_argument));
      conditions[i].sk_argument = bytes_datum(bounds[i]);
    }
    index_rescan(scan_, conditions.data(), kConditions, nullptr, 0);
    step();
  }

  Datum in_entry(Column column) const {
    bool is_null = false;
    return index_getattr(scan_->xs_itup, column - Key + 1, scan_->xs_itupdesc, &is_null);
  }

  // As in an index-only scan, which must tell SERIALIZABLE of the page that it does not visit.
  bool is_visible_to_all() {
    const BlockNumber page = ItemPointerGetBlockNumber(&scan_->xs_heaptid);
    if (!VM_ALL_VISIBLE(scan_->heapRelation, page, &visibility_page_)) return false;
    PredicateLockPage(scan_->heapRelation, page, scan_->xs_snapshot);
    return true;
  }

  TupleTableSlot* row_;
  IndexScanDesc scan_;
  Conditions in_key_{};
  Conditions across_keys_{};
  Buffer visibility_page_ = InvalidBuffer;
  bool has_entry_ = false;
};

// Keys that were made together start alike: guids of one call, or the names of a table's columns.
bool may_be_neighbours(Bytes a, Bytes b) {
  const auto shared = std::ranges::mismatch(a, b).in1 - a.begin();
  return a < b && 2 * shared >= std::ssize(a);
}

// Takes a cursor from query to query, by steps where they seem close and by descents elsewhere.
class Navigator {
 public:
  Navigator(Cursor& cursor, Queries queries) : cursor_(cursor), queries_(queries) {}

  // They must come in order.
  void move_to(std::size_t number) {
    const SliceQuery& query = *queries_[number];
    const bool is_new_key = number == 0 || query.key != queries_[number - 1]->key;
    if (number >= covered_) {
      plan_run(number, is_new_key && wary_for_ == 0);
      if (wary_for_ > 0) --wary_for_;
      if (spans_keys_) cursor_.seek_keys(query.key, queries_[covered_ - 1]->key);
      if (spans_keys_ && cursor_.skip_to({query.key, query.start})) return;
    } else if (cursor_.skip_to({query.key, query.start})) {
      if (is_new_key) penalty_ = 1;
      return;
    }
    if (spans_keys_) {
      // A wrong guess costs a few descents, so each makes the next one wait twice as long.
      wary_for_ = std::exchange(penalty_, 2 * penalty_);
      plan_run(number, false);
    }
    cursor_.seek_in_key(query.key, query.start, queries_[covered_ - 1]->end);
  }

 private:
  // Covers the queries from `first` on that ask for one range after another.
  void plan_run(std::size_t first, bool across_keys) {
    const auto follows = [&](const SliceQuery& last, const SliceQuery& next) {
      if (last.start > last.end || next.start > next.end) return false;
      if (last.key == next.key) return last.end <= next.start;
      return across_keys && may_be_neighbours(last.key, next.key);
    };
    const std::size_t most = std::min(queries_.size(), first + kLongestRun);
    covered_ = first + 1;
    while (covered_ < most && follows(*queries_[covered_ - 1], *queries_[covered_])) ++covered_;
    spans_keys_ = queries_[covered_ - 1]->key != queries_[first]->key;
  }

  Cursor& cursor_;
  Queries queries_;
  std::size_t covered_ = 0;  // The cursor's range holds the queries before this one.
  bool spans_keys_ = false;
  std::size_t wary_for_ = 0;
  std::size_t penalty_ = 1;
};

// Calls `take(cursor, query number)` at each entry that a query covers, until the query has its
// limit. It returns whether the entry counted. Those that did not use up `patience`.
template <typename Take>
bool for_each_entry(Relation table, LOCKMODE mode, Queries queries, std::size_t& patience,
                    Take take) {
  const Oid primary_key = primary_key_of(table);
  if (primary_key == InvalidOid) return false;
  Relation index = index_open(primary_key, mode);
  const bool is_usable = is_store_key(index);
  if (is_usable) {
    Cursor cursor(table, index);
    Navigator navigator(cursor, queries);
    for (std::size_t i = 0; i < queries.size() && patience > 0; ++i) {
      navigator.move_to(i);
      const kcv::Address end{queries[i]->key, queries[i]->end};
      for (std::uint32_t left = queries[i]->limit; left > 0 && cursor.is_before(end);) {
        if (take(cursor, i) ? --left == 0 : --patience == 0) break;
        cursor.step();
      }
    }
    cursor.close();
  }
  index_close(index, NoLock);
  return is_usable;
}

// A cell keeps its address through updates, so the latest version needs no second look.
void lock_row(Relation table, ItemPointerData row, kcv::LockMode mode, TupleTableSlot* slot) {
  constexpr std::array kModes{LockTupleKeyShare, LockTupleNoKeyExclusive, LockTupleExclusive};
  const uint8 flags = TUPLE_LOCK_FLAG_LOCK_UPDATE_IN_PROGRESS |
                      (IsolationUsesXactSnapshot() ? 0 : TUPLE_LOCK_FLAG_FIND_LAST_VERSION);
  TM_FailureData failure;
  const TM_Result result =
      table_tuple_lock(table, &row, GetActiveSnapshot(), slot, GetCurrentCommandId(true),
                       kModes[static_cast<std::size_t>(mode)], LockWaitBlock, flags, &failure);
  if (result == TM_Ok || result == TM_SelfModified) return;
  if ((result == TM_Updated || result == TM_Deleted) && IsolationUsesXactSnapshot()) {
    ereport(ERROR, errcode(ERRCODE_T_R_SERIALIZATION_FAILURE),
            errmsg("could not serialize access due to concurrent update"));
  }
  if (result != TM_Deleted) elog(ERROR, "locking a cell gave the unexpected result %d", result);
}

}  // namespace

bool read_from_index(const TableSpec& spec, const Reading& reading, Queries queries, Arena& arena,
                     ReadCells& out) {
  return with_plain_table(spec, AccessShareLock, reading, [&](Relation table) {
    return for_each_entry(
        table, AccessShareLock, queries, out.patience, [&](Cursor& cursor, std::size_t query) {
          const std::optional<kcv::Cell> cell = cursor.cell(queries[query]->columns_only, arena);
          if (!cell) return false;
          out.cells.push_back(*cell);
          ++out.counts[query];
          return true;
        });
  });
}

bool lock_from_index(const TableSpec& spec, const Reading& reading,
                     std::span<const kcv::Lock* const> locks) {
  Arena arena;
  std::pmr::vector<const SliceQuery*> queries(&arena);
  for (const kcv::Lock* lock : locks) {
    const Bytes end = arena.copy(cat(lock->at.column, '\0'));
    queries.push_back(&arena.make<SliceQuery>(SliceQuery{lock->at.key, lock->at.column, end, 1}));
  }
  std::pmr::vector<std::pair<ItemPointerData, kcv::LockMode>> rows(&arena);
  return with_plain_table(spec, RowShareLock, reading, [&](Relation table) {
    std::size_t endless = SIZE_MAX;
    // All are found first, so that no page of the index stays pinned during a wait.
    const bool found =
        for_each_entry(table, RowShareLock, queries, endless, [&](Cursor& cursor, auto lock) {
          const TupleTableSlot* row = cursor.row();
          if (row != nullptr) rows.emplace_back(row->tts_tid, locks[lock]->mode);
          return row != nullptr;
        });
    TupleTableSlot* slot = table_slot_create(table, nullptr);
    for (const auto& [row, mode] : rows) {
      CHECK_FOR_INTERRUPTS();
      lock_row(table, row, mode, slot);
    }
    ExecDropSingleTupleTableSlot(slot);
    return found;
  });
}

}  // namespace metagraph::pg
