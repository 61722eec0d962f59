// The entry points of the foreign-data wrapper.

#include "metagraph/pg/foreign_scan.h"
#include "metagraph/pg/foreign_table.h"

namespace metagraph::pg {
namespace {

// The server's own refusal would name a table that the caller did not, and give no remedy.
List* refuse_write(PlannerInfo* /*root*/, ModifyTable* /*plan*/, Index /*target*/, int /*part*/) {
  return at_border([]() -> List* {
    throw Error(Code::ReadOnlyView, "the views of the catalog are read-only",
                "Write with functions such as metagraph.upsert(), patch(), delete() and tag().");
  });
}

}  // namespace

METAGRAPH_FUNCTION(fdw_handler) {
  auto* routine = static_cast<FdwRoutine*>(guarded([] { return palloc0(sizeof(FdwRoutine)); }));
  routine->type = T_FdwRoutine;
  add_planner_callbacks(*routine);
  add_executor_callbacks(*routine);
  routine->PlanForeignModify = refuse_write;
  call.set_result(Made{PointerGetDatum(routine)});
}

METAGRAPH_FUNCTION(fdw_validator) {
  const Datum options = call.datum(0);
  check_options(guarded([&] { return untransformRelOptions(options); }),
                DatumGetObjectId(call.datum(1)));
}

}  // namespace metagraph::pg
