// Offers the planner a scan of a foreign table, and a lookup for each way to join it.

#include "metagraph/pg/equalities.h"
#include "metagraph/pg/foreign_estimates.h"
#include "metagraph/pg/foreign_scan.h"
#include "metagraph/pg/lists.h"
#include "metagraph/pg/versions.h"

namespace metagraph::pg {
namespace {

// As multiples of cpu_tuple_cost. They are in the proportion of measured times.
constexpr double kSessionCost = 100;
constexpr double kGuidProbeCost = 5;
constexpr double kValueProbeCost = 50;
constexpr double kRowCost = 10;

get_relation_stats_hook_type next_statistics_hook = nullptr;

// Nothing that the planner runs here owns anything.
template <typename Body>
auto planning(Body body) {
  return at_border([&] { return guarded(body); });
}

const Estimates& estimates_of(const RelOptInfo& rel) {
  return *static_cast<const Estimates*>(rel.fdw_private);
}

struct Access {
  const RestrictInfo* lead = nullptr;  // None for a scan.
  int column = 0;
  double probe_cost = 0;
  double rows_read = 0;

  double cost() const { return probe_cost + rows_read * kRowCost; }
};

// A cursor takes any index before a scan of some types, so this does too.
Access cheapest_access(PlannerInfo* root, const RelOptInfo& rel, const List* clauses) {
  const Estimates& estimates = estimates_of(rel);
  Access best{.rows_read = rel.tuples};
  const auto rank = [&](const Access& access) {
    const bool scans =
        access.column == 0 || estimates.table.column(access.column).key == catalog::Key::TypeName;
    return std::tuple(access.column == 0, scans, access.cost());
  };
  for (RestrictInfo* clause : items<RestrictInfo>(clauses)) {
    const std::optional<Equality> equality = match_equality(root, rel, estimates.table, clause);
    if (!equality || !estimates.can_lead[equality->column - 1]) continue;
    const double probes =
        equality->is_array ? estimated_length(root, reinterpret_cast<Node*>(equality->value)) : 1;
    const Selectivity share = clause_selectivity(root, reinterpret_cast<Node*>(clause),
                                                 static_cast<int>(rel.relid), JOIN_INNER, nullptr);
    const Access access{
        clause, equality->column,
        probes * (equality->value_type == UUIDOID ? kGuidProbeCost : kValueProbeCost),
        clamp_row_est(rel.tuples * share)};
    if (rank(access) < rank(best)) best = access;
  }
  return best;
}

void add_scan_path(PlannerInfo* root, RelOptInfo* rel, Relids outer) {
  const ParamPathInfo* joined = get_baserel_parampathinfo(root, rel, outer);
  List* clauses =
      list_concat_copy(rel->baserestrictinfo, joined != nullptr ? joined->ppi_clauses : NIL);
  const Access access = cheapest_access(root, *rel, clauses);
  List* filters = NIL;
  for (RestrictInfo* clause : items<RestrictInfo>(clauses)) {
    if (!match_equality(root, *rel, estimates_of(*rel).table, clause)) {
      filters = lappend(filters, clause);
    }
  }
  QualCost filtering{};
  cost_qual_eval(&filtering, filters, root);
  const double rows = joined != nullptr ? joined->ppi_rows : rel->rows;
  const Cost startup = kSessionCost * cpu_tuple_cost + filtering.startup;
  const Cost total = startup + access.cost() * cpu_tuple_cost +
                     access.rows_read * filtering.per_tuple + rows * rel->reltarget->cost.per_tuple;
  add_path(rel, &foreign_path(root, rel, rows, startup, total, outer)->path);
}

bool is_column(PlannerInfo* /*root*/, RelOptInfo* rel, EquivalenceClass* /*equals*/,
               EquivalenceMember* member, void* number) {
  return column_number(*rel, member->em_expr) == *static_cast<int*>(number);
}

// The planner keeps most equalities of joins in classes, and not among a table's clauses.
List* join_clauses(PlannerInfo* root, RelOptInfo* rel) {
  List* clauses = list_copy(rel->joininfo);
  const std::span<const bool> can_lead = estimates_of(*rel).can_lead;
  for (int number = 1; rel->has_eclass_joins && number <= std::ssize(can_lead); ++number) {
    if (!can_lead[number - 1]) continue;
    clauses = list_concat(clauses, generate_implied_equalities_for_column(
                                       root, rel, is_column, &number, rel->lateral_referencers));
  }
  return clauses;
}

void estimate_size(PlannerInfo* root, RelOptInfo* rel, Oid table) {
  Estimates* estimates = at_border([&] { return &estimate(table); });
  rel->fdw_private = estimates;
  rel->tuples = estimates->rows;
  root->glob->dependsOnRole = true;  // Another role may not be entitled to these figures.
  set_baserel_size_estimates(root, rel);
}

void add_paths(PlannerInfo* root, RelOptInfo* rel, Oid /*table*/) {
  planning([&] {
    const Estimates& estimates = estimates_of(*rel);
    add_scan_path(root, rel, rel->lateral_relids);
    for (RestrictInfo* clause : items<RestrictInfo>(join_clauses(root, rel))) {
      if (!join_clause_is_movable_to(clause, rel)) continue;
      const std::optional<Equality> equality = match_equality(root, *rel, estimates.table, clause);
      if (!equality || !estimates.can_lead[equality->column - 1]) continue;
      add_scan_path(root, rel,
                    bms_del_member(bms_union(clause->clause_relids, rel->lateral_relids),
                                   static_cast<int>(rel->relid)));
    }
  });
}

List* used_columns(const RelOptInfo& rel, List* filters) {
  Bitmapset* used = nullptr;
  pull_varattnos(reinterpret_cast<Node*>(rel.reltarget->exprs), rel.relid, &used);
  pull_varattnos(reinterpret_cast<Node*>(filters), rel.relid, &used);
  const auto is_used = [&](int number) {
    return bms_is_member(number - FirstLowInvalidHeapAttributeNumber, used);
  };
  const ViewTable& table = estimates_of(rel).table;
  List* numbers = NIL;
  for (int number = 1; number <= std::ssize(table.columns); ++number) {
    const bool is_wanted = is_used(number) || is_used(0);  // 0 is the whole row.
    if (is_wanted && table.column(number).name != nullptr) numbers = lappend_int(numbers, number);
  }
  return numbers;
}

ForeignScan* make_plan(PlannerInfo* root, RelOptInfo* rel, Oid /*table*/, ForeignPath* /*path*/,
                       List* targets, List* clauses, Plan* outer) {
  return planning([&] {
    const ViewTable& table = estimates_of(*rel).table;
    const Access access = cheapest_access(root, *rel, clauses);
    List* filters = NIL;
    List* taken_over = NIL;  // Tested only if FOR UPDATE must look at a row again.
    List* equalities = NIL;
    List* values = NIL;
    for (RestrictInfo* clause : items<RestrictInfo>(clauses)) {
      if (clause->pseudoconstant) continue;
      const std::optional<Equality> equality = match_equality(root, *rel, table, clause);
      const bool is_exact = equality && is_always_restricted(table.column(equality->column));
      List*& tests = is_exact ? taken_over : filters;
      tests = lappend(tests, clause->clause);
      if (!equality) continue;
      List* described = NIL;
      for (const int item : {equality->column, static_cast<int>(equality->value_type),
                             static_cast<int>(equality->is_array)}) {
        described = lappend_int(described, item);
      }
      const int place = clause == access.lead ? 0 : list_length(values);
      equalities = list_insert_nth(equalities, place, described);
      values = list_insert_nth(values, place, equality->value);
    }
    List* details = lappend(NIL, used_columns(*rel, filters));
    details = lappend(lappend(details, equalities), makeInteger(access.column));
    return make_foreignscan(targets, filters, rel->relid, values, details, NIL, taken_over, outer);
  });
}

// Without this the planner takes every column to have 200 values, and a join on guids to explode.
bool find_statistics(PlannerInfo* root, RangeTblEntry* entry, AttrNumber column,
                     VariableStatData* found) {
  const RelOptInfo* rel = found->rel;
  const bool is_ours = rel != nullptr && IS_SIMPLE_REL(rel) && rel->fdwroutine != nullptr &&
                       rel->fdwroutine->GetForeignRelSize == estimate_size &&
                       rel->fdw_private != nullptr && column > 0;
  if (!is_ours) {
    return next_statistics_hook != nullptr && next_statistics_hook(root, entry, column, found);
  }
  found->statsTuple = planning([&] { return column_statistics(estimates_of(*rel), column); });
  found->freefunc = heap_freetuple;
  found->acl_ok = true;
  return true;
}

}  // namespace

void add_planner_callbacks(FdwRoutine& routine) {
  routine.GetForeignRelSize = estimate_size;
  routine.GetForeignPaths = add_paths;
  routine.GetForeignPlan = make_plan;
}

void offer_statistics() {
  next_statistics_hook = std::exchange(get_relation_stats_hook, find_statistics);
}

}  // namespace metagraph::pg
