#include "metagraph/pg/plain_table.h"

#include "metagraph/pg/citus.h"
#include "metagraph/pg/settings.h"

namespace metagraph::pg {
namespace {

bool has_columns(Relation table, std::span<const ColumnShape> shapes) {
  const TupleDesc columns = RelationGetDescr(table);
  if (columns->natts != std::ssize(shapes)) return false;
  for (int i = 0; i < columns->natts; ++i) {
    const auto& column = *TupleDescAttr(columns, i);
    if (column.atttypid != shapes[i].type || column.attnotnull != shapes[i].not_null ||
        column.attgenerated != '\0') {
      return false;
    }
  }
  return true;
}

bool is_plain_to_read(Relation table) {
  const auto& form = *table->rd_rel;
  return form.relkind == RELKIND_RELATION && form.relowner == GetUserId() && !form.relrowsecurity &&
         !form.relhassubclass && table->rd_tableam == GetHeapamTableAmRoutine() &&
         !citus::is_distributed(RelationGetRelid(table));
}

bool is_plain_to_write(Relation table) {
  return table->trigdesc == nullptr && table->rd_rules == nullptr &&
         table->rd_rel->relchecks == 0 && !table->rd_rel->relispartition;
}

}  // namespace

bool with_plain_table(const TableSpec& spec, LOCKMODE mode, const Reading& reading,
                      const TableWork& work) {
  if (reading.snapshot == InvalidSnapshot || !direct_access_is_enabled()) return false;
  const bool writes = mode != AccessShareLock;
  // A statement has the right errors for these.
  if (writes && (!reading.writable || XactReadOnly)) return false;
  return guarded([&] {
    RangeVar name{T_RangeVar,
                  nullptr,
                  const_cast<char*>(spec.schema.c_str()),
                  const_cast<char*>(spec.name.c_str()),
                  true,
                  RELPERSISTENCE_PERMANENT};
    Relation table = relation_openrv_extended(&name, mode, true);
    if (table == nullptr) return false;
    bool done = false;
    if (is_plain_to_read(table) && has_columns(table, spec.columns) &&
        (!writes || is_plain_to_write(table))) {
      MemoryContext memory =
          AllocSetContextCreate(CurrentMemoryContext, "metagraph table", ALLOCSET_DEFAULT_SIZES);
      MemoryContext caller_memory = MemoryContextSwitchTo(memory);
      push_snapshot(reading);
      done = work(table);
      PopActiveSnapshot();
      MemoryContextSwitchTo(caller_memory);
      MemoryContextDelete(memory);
      if (writes) CommandCounterIncrement();
    }
    relation_close(table, NoLock);
    return done;
  });
}

}  // namespace metagraph::pg
