#include "metagraph/pg/index_reader.h"

#include <array>

#include "metagraph/pg/datums.h"

namespace metagraph::pg {
namespace {

using kcv::SliceQuery;
using Queries = std::span<const SliceQuery* const>;

enum Column : AttrNumber { Change = 1, Key, Name, Value };

// Stepping over this many entries takes about as long as descending the index again.
constexpr int kMostSkipped = 8;

bool has_store_columns(Relation table) {
  const TupleDesc columns = RelationGetDescr(table);
  if (columns->natts != Value) return false;
  for (int i = 0; i < Value; ++i) {
    const auto* column = TupleDescAttr(columns, i);
    if (!column->attnotnull || column->atttypid != (i + 1 == Change ? INT8OID : BYTEAOID))
      return false;
  }
  return true;
}

// Under Citus, a table may be an empty shell that looks like any other.
bool is_plain(Relation table) {
  const auto& form = *table->rd_rel;
  return form.relkind == RELKIND_RELATION && form.relowner == GetUserId() && !form.relrowsecurity &&
         !form.relhassubclass && table->rd_tableam == GetHeapamTableAmRoutine() &&
         has_store_columns(table) &&
         get_relname_relid("pg_dist_partition", PG_CATALOG_NAMESPACE) == InvalidOid;
}

// An index that is marked indcheckxmin may lack rows that an old snapshot sees.
bool is_store_key(Relation index) {
  const auto& form = *index->rd_index;
  return form.indisvalid && !form.indcheckxmin && form.indnatts == 2 &&
         form.indkey.values[0] == Key && form.indkey.values[1] == Name;
}

// A position in the index, within one key.
class Cursor {
 public:
  Cursor(Relation table, Relation index, Arena& arena)
      : arena_(arena),
        row_(table_slot_create(table, nullptr)),
        scan_(index_beginscan(table, index, GetActiveSnapshot(), kConditions, 0)) {
    scan_->xs_want_itup = true;
    ScanKeyInit(&conditions_[0], 1, BTEqualStrategyNumber, F_BYTEAEQ, 0);
    ScanKeyInit(&conditions_[1], 2, BTGreaterEqualStrategyNumber, F_BYTEAGE, 0);
    ScanKeyInit(&conditions_[2], 2, BTLessStrategyNumber, F_BYTEALT, 0);
  }

  void close() {
    index_endscan(scan_);
    ExecDropSingleTupleTableSlot(row_);
  }

  // Moves to the first entry of `key` with start <= column < end.
  void seek(Bytes key, Bytes start, Bytes end) {
    const std::array bounds{key, start, end};
    for (int i = 0; i < kConditions; ++i) {
      if (conditions_[i].sk_argument != 0) pfree(DatumGetPointer(conditions_[i].sk_argument));
      conditions_[i].sk_argument = bytes_datum(bounds[i]);
    }
    index_rescan(scan_, conditions_.data(), kConditions, nullptr, 0);
    step();
  }

  // Moves on to `start`, unless that is far.
  bool skip_to(Bytes start) {
    for (int skipped = 0; is_before(start); ++skipped) {
      if (skipped == kMostSkipped) return false;
      step();
    }
    return true;
  }

  // Returns how many cells it added.
  std::size_t read(const SliceQuery& query, std::pmr::vector<kcv::Cell>& cells) {
    std::size_t count = 0;
    for (; query.limit > 0 && is_before(query.end); step()) {
      if (!index_fetch_heap(scan_, row_)) continue;
      slot_getallattrs(row_);
      cells.push_back({copy(Name), copy(Value), DatumGetInt64(row_->tts_values[Change - 1])});
      if (++count == query.limit) break;
    }
    return count;
  }

 private:
  static constexpr int kConditions = 3;

  void step() {
    CHECK_FOR_INTERRUPTS();
    has_entry_ = index_getnext_tid(scan_, ForwardScanDirection) != nullptr;
  }

  // A long value is stored compressed or elsewhere, and unpacking it allocates.
  template <typename Use>
  static auto unpacked(Datum stored, Use use) {
    auto* value = PG_DETOAST_DATUM_PACKED(stored);
    const auto result = use(Bytes(VARDATA_ANY(value), VARSIZE_ANY_EXHDR(value)));
    if (PointerGetDatum(value) != stored) pfree(value);
    return result;
  }

  bool is_before(Bytes bound) const {
    bool is_null = false;
    return has_entry_ && unpacked(index_getattr(scan_->xs_itup, 2, scan_->xs_itupdesc, &is_null),
                                  [&](Bytes column) { return column < bound; });
  }

  Bytes copy(Column column) const {
    return unpacked(row_->tts_values[column - 1], [&](Bytes bytes) { return arena_.copy(bytes); });
  }

  Arena& arena_;
  TupleTableSlot* row_;
  IndexScanDesc scan_;
  std::array<ScanKeyData, kConditions> conditions_{};
  bool has_entry_ = false;
};

// The queries at the front that ask for one range of a key after another.
Queries first_run(Queries queries) {
  constexpr std::size_t kLongest = 8;
  std::size_t size = 1;
  while (size < std::min(queries.size(), kLongest) && queries[size]->key == queries[0]->key &&
         queries[size - 1]->end <= queries[size]->start &&
         queries[size]->start <= queries[size]->end &&
         queries[size - 1]->start <= queries[size - 1]->end) {
    ++size;
  }
  return queries.first(size);
}

void read_all(Cursor& cursor, Queries queries, ReadCells& out) {
  for (std::size_t done = 0; done < queries.size();) {
    const Queries run = first_run(queries.subspan(done));
    for (const SliceQuery* query : run) {
      if (query == run.front() || !cursor.skip_to(query->start)) {
        cursor.seek(query->key, query->start, run.back()->end);
      }
      out.counts[done++] = cursor.read(*query, out.cells);
    }
  }
}

}  // namespace

bool read_from_index(const std::string& schema, const std::string& table_name,
                     const Reading& reading, Queries queries, Arena& arena, ReadCells& out) {
  if (reading.snapshot == InvalidSnapshot) return false;
  return guarded([&] {
    // As after a statement, the locks are kept until the transaction ends.
    RangeVar name{T_RangeVar,
                  nullptr,
                  const_cast<char*>(schema.c_str()),
                  const_cast<char*>(table_name.c_str()),
                  true,
                  RELPERSISTENCE_PERMANENT};
    Relation table = relation_openrv_extended(&name, AccessShareLock, true);
    if (table == nullptr) return false;
    const Oid primary_key = is_plain(table) ? RelationGetPrimaryKeyIndex(table) : InvalidOid;
    Relation index = primary_key != InvalidOid ? index_open(primary_key, AccessShareLock) : nullptr;
    const bool is_readable = index != nullptr && is_store_key(index);
    if (is_readable) {
      MemoryContext memory =
          AllocSetContextCreate(CurrentMemoryContext, "metagraph index", ALLOCSET_DEFAULT_SIZES);
      MemoryContext caller_memory = MemoryContextSwitchTo(memory);
      push_snapshot(reading);
      Cursor cursor(table, index, arena);
      read_all(cursor, queries, out);
      cursor.close();
      PopActiveSnapshot();
      MemoryContextSwitchTo(caller_memory);
      MemoryContextDelete(memory);
    }
    if (index != nullptr) index_close(index, NoLock);
    relation_close(table, NoLock);
    return is_readable;
  });
}

}  // namespace metagraph::pg
