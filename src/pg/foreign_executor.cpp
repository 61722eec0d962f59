// Runs a scan of a foreign table. Each batch of rows is read in a session of its own, since the
// rest of the query runs between batches: as the caller, and perhaps with sessions too.

#include "metagraph/pg/attribute_columns.h"
#include "metagraph/pg/equalities.h"
#include "metagraph/pg/foreign_scan.h"
#include "metagraph/pg/lists.h"
#include "metagraph/pg/session.h"
#include "metagraph/pg/settings.h"

namespace metagraph::pg {
namespace {

// Many scans are stopped after a few rows, so batches start small.
constexpr std::size_t kFirstBatch = 16;
constexpr std::size_t kBatchGrowth = 4;

const ForeignScan& plan_of(const ForeignScanState& node) {
  return *castNode(ForeignScan, node.ss.ps.plan);
}

List* plan_list(const ForeignScanState& node, PlanItem item) {
  return static_cast<List*>(list_nth(plan_of(node).fdw_private, item));
}

class Scan;

std::set<Scan*>& open_scans() {
  static auto* const scans = new std::set<Scan*>;
  return *scans;
}

class Scan {
 public:
  explicit Scan(ForeignScanState& node);
  ~Scan() { open_scans().erase(this); }
  Scan(const Scan&) = delete;
  Scan& operator=(const Scan&) = delete;

  const ViewTable& table() const { return table_; }
  std::int64_t batches() const { return batches_; }

  void restart() {
    source_ = nullptr;
    rows_.clear();
    next_row_ = 0;
  }

  // Leaves the slot empty after the last row.
  void next(TupleTableSlot& slot);

  // Reads all that is left, if it is of that tenant and needs nothing more from its query.
  void read_ahead(const std::string& tenant);

 private:
  struct Condition {
    Equality equality;
    ExprState* value;
  };
  using Evaluated = std::vector<std::pair<const Column*, catalog::Restriction>>;

  Evaluated evaluate() const;
  void open(catalog::Session& session, Evaluated& evaluated);
  void read_batch();
  void keep(std::span<const Field> fields);

  ForeignScanState& node_;
  ViewTable table_;
  std::string tenant_;
  Oid role_ = GetUserId();
  bool has_failed_ = false;
  std::vector<int> numbers_;  // Of the used columns,
  std::vector<Column> used_;  // and those.
  std::vector<Condition> conditions_;
  MemoryContext batch_memory_ = nullptr;

  std::unique_ptr<RowSource> source_;
  std::size_t batch_size_ = 0;
  std::int64_t batches_ = 0;
  std::vector<const NullableDatum*> rows_;
  std::size_t next_row_ = 0;
};

Scan::Scan(ForeignScanState& node)
    : node_(node),
      table_(read_view_table(RelationGetRelid(node.ss.ss_currentRelation))),
      tenant_(table_.tenant()) {
  const List* used = plan_list(node, UsedColumns);
  for (int i = 0; i < list_length(used); ++i) {
    used_.push_back(table_.column(numbers_.emplace_back(list_nth_int(used, i))));
  }
  for (const List* each : items<List>(plan_list(node, Equalities))) {
    Expr* value = items<Expr>(plan_of(node).fdw_exprs)[conditions_.size()];
    conditions_.push_back({{list_nth_int(each, 0), value, static_cast<Oid>(list_nth_int(each, 1)),
                            list_nth_int(each, 2) != 0},
                           guarded([&] { return ExecInitExpr(value, &node.ss.ps); })});
  }
  batch_memory_ = guarded([] {
    return AllocSetContextCreate(CurrentMemoryContext, "metagraph batch", ALLOCSET_DEFAULT_SIZES);
  });
  open_scans().insert(this);
}

Scan::Evaluated Scan::evaluate() const {
  Evaluated evaluated;
  for (const Condition& condition : conditions_) {
    NullableDatum value{};
    guarded([&] {
      value.value =
          ExecEvalExprSwitchContext(condition.value, node_.ss.ps.ps_ExprContext, &value.isnull);
    });
    const Column& column = table_.column(condition.equality.column);
    if (auto restriction = restriction_for(column, condition.equality, value)) {
      evaluated.emplace_back(&column, std::move(*restriction));
    }
  }
  return evaluated;
}

void Scan::open(catalog::Session& session, Evaluated& evaluated) {
  catalog::EntitySelection selection{.deleted = table_.deleted};
  const types::Type* type = nullptr;
  if (table_.type != nullptr) {
    type = &session.types().require(table_.type, types::Category::Entity, Code::UnknownEntityType);
    selection.type = table_.type;
  }
  for (auto& [column, restriction] : evaluated) {
    const types::Attribute* attribute =
        column->attribute != nullptr ? shown_attribute(*type, *column) : nullptr;
    // Equal decimals differ in their stored zeros, so the server compares them.
    if (attribute != nullptr && attribute->type->kind == types::Kind::BigDecimal) continue;
    selection.restrictions.push_back(std::move(restriction));
  }
  source_ = open_rows(table_.kind, used_, std::move(selection));
  batch_size_ = kFirstBatch;
}

void Scan::keep(std::span<const Field> fields) {
  Arena scratch;
  rows_.push_back(guarded([&] {
    auto* row = static_cast<NullableDatum*>(palloc(fields.size() * sizeof(NullableDatum)));
    for (std::size_t i = 0; i < fields.size(); ++i) {
      row[i] = {fields[i].datum(scratch), fields[i].is_null()};
    }
    return row;
  }));
}

void Scan::read_batch() {
  MemoryContext caller_memory = guarded([&] {
    CHECK_FOR_INTERRUPTS();
    PushActiveSnapshot(node_.ss.ps.state->es_snapshot);
    return MemoryContextSwitchTo(batch_memory_);
  });
  // The values are the caller's SQL, so they are worked out before the session.
  Evaluated evaluated = source_ ? Evaluated() : evaluate();
  reading(tenant_, [&](catalog::Session& session) {
    if (!source_) open(session, evaluated);
    source_->read(session, batch_size_, [&](std::span<const Field> fields) { keep(fields); });
  });
  guarded(PopActiveSnapshot);
  MemoryContextSwitchTo(caller_memory);
  batch_size_ = std::min(batch_size_ * kBatchGrowth, catalog::kLargestBatch);
  ++batches_;
}

void Scan::read_ahead(const std::string& tenant) {
  if (tenant != tenant_ || has_failed_ || (!source_ && !conditions_.empty())) return;
  has_failed_ = true;  // A savepoint may hide the error from the scan's own statement.
  as_role(role_, [&] {
    while (!source_ || !source_->done()) {
      read_batch();
      if (MemoryContextMemAllocated(batch_memory_, true) <= max_memory()) continue;
      throw Error(
          Code::MemoryExceeded,
          "the rows of a view that is open during a write need more than metagraph.max_memory",
          "On Citus they are read ahead. Copy those that you need into a table first.");
    }
  });
  has_failed_ = false;
}

void Scan::next(TupleTableSlot& slot) {
  if (has_failed_)
    throw Error(Code::ConcurrentChange, "the rest of a view could not be read before a write");
  while (next_row_ == rows_.size()) {
    if (source_ && source_->done()) return;
    rows_.clear();
    next_row_ = 0;
    guarded([&] { MemoryContextReset(batch_memory_); });
    read_batch();
  }
  const NullableDatum* row = rows_[next_row_++];
  std::fill_n(slot.tts_isnull, table_.columns.size(), true);
  for (std::size_t i = 0; i < numbers_.size(); ++i) {
    slot.tts_values[numbers_[i] - 1] = row[i].value;
    slot.tts_isnull[numbers_[i] - 1] = row[i].isnull;
  }
  ExecStoreVirtualTuple(&slot);
}

Scan& scan_of(const ForeignScanState* node) { return *static_cast<Scan*>(node->fdw_state); }

// An abort ends no scan, so its state goes with the query's memory.
void begin_scan(ForeignScanState* node, int /*flags*/) {
  auto* cleanup = static_cast<MemoryContextCallback*>(palloc(sizeof(MemoryContextCallback)));
  node->fdw_state = at_border([&] { return new Scan(*node); });
  *cleanup = {[](void* scan) { delete static_cast<Scan*>(scan); }, node->fdw_state, nullptr};
  MemoryContextRegisterResetCallback(node->ss.ps.state->es_query_cxt, cleanup);
}

TupleTableSlot* next_row(ForeignScanState* node) {
  TupleTableSlot* slot = ExecClearTuple(node->ss.ss_ScanTupleSlot);
  at_border([&] { scan_of(node).next(*slot); });
  return slot;
}

void explain_scan(ForeignScanState* node, ExplainState* out) {
  const ForeignScan& plan = plan_of(*node);
  const ViewTable& table = scan_of(node).table();
  const int lead = intVal(list_nth(plan.fdw_private, LeadColumn));
  ExplainPropertyText(
      "Access", lead == 0 ? "scan" : psprintf("by %s", quote_identifier(table.column(lead).name)),
      out);
  List* restricted = NIL;
  for (const List* each : items<List>(plan_list(*node, Equalities))) {
    restricted = lappend(restricted, pstrdup(table.column(linitial_int(each)).name));
  }
  if (list_length(restricted) > (lead == 0 ? 0 : 1)) {
    ExplainPropertyList("Also Restricted By", list_copy_tail(restricted, lead == 0 ? 0 : 1), out);
  }
  if (out->verbose) {
    const List* used = plan_list(*node, UsedColumns);
    List* names = NIL;
    for (int i = 0; i < list_length(used); ++i) {
      names = lappend(names, pstrdup(table.column(list_nth_int(used, i)).name));
    }
    if (names != NIL) ExplainPropertyList("Columns Built", names, out);
  }
  if (out->analyze) ExplainPropertyInteger("Batches", nullptr, scan_of(node).batches(), out);
}

}  // namespace

void finish_scans(const std::string& tenant) {
  for (Scan* scan : open_scans()) scan->read_ahead(tenant);
}

void add_executor_callbacks(FdwRoutine& routine) {
  routine.BeginForeignScan = begin_scan;
  routine.IterateForeignScan = next_row;
  routine.ReScanForeignScan = [](ForeignScanState* node) { scan_of(node).restart(); };
  routine.EndForeignScan = [](ForeignScanState* /*node*/) {};
  routine.ExplainForeignScan = explain_scan;
}

}  // namespace metagraph::pg
