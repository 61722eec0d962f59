// Trees are walked with lists of work, not by recursion: a chain of WITH queries is as deep as it
// is long, and may lead back to itself.

#include "metagraph/pg/query_lineage.h"

#include <tuple>
#include <utility>
#include <vector>

#include "metagraph/base/interrupt.h"
#include "metagraph/pg/lists.h"
#include "metagraph/pg/system_catalogs.h"

namespace metagraph::pg {
namespace {

constexpr int kWhole = 0;  // As a column's number: all of the row.

template <typename T>
const T& as(const void* node) {
  return *static_cast<const T*>(node);
}

// Counts from 1, as the server's trees do. nullptr if there is none.
template <typename T>
const T* nth(const List* list, int number) {
  return number >= 1 && number <= list_length(list) ? items<T>(list)[number - 1] : nullptr;
}

// The nodes directly within an expression or a query.
std::vector<const Node*> children_of(const Node* node) {
  List* found = NIL;
  bool (*const collect)(Node*, void*) = [](Node* child, void* list) {
    if (child != nullptr) *static_cast<List**>(list) = lappend(*static_cast<List**>(list), child);
    return false;
  };
#if PG_VERSION_NUM < 160000
  const auto walker = reinterpret_cast<bool (*)()>(reinterpret_cast<void (*)()>(collect));
#else
  const auto walker = collect;
#endif
  guarded([&] {
    Node* const whole = const_cast<Node*>(node);
    if (IsA(whole, Query)) {
      query_tree_walker(castNode(Query, whole), walker, &found, QTW_IGNORE_JOINALIASES);
    } else {
      expression_tree_walker(whole, walker, &found);
    }
  });
  std::vector<const Node*> children(items<Node>(found).begin(), items<Node>(found).end());
  guarded([&] { list_free(found); });
  return children;
}

// The table or view whose rows a value has the type of, if any.
Oid relation_typing(const Node* value) {
  return guarded([&] { return get_typ_typrelid(getBaseType(exprType(value))); });
}

const List* output_list(const Query& query) {
  return query.commandType == CMD_SELECT ? query.targetList : query.returningList;
}

// A query, within those whose columns it may use.
struct Scope {
  const Query* query;
  const Scope* outer;

  auto operator<=>(const Scope&) const = default;

  const Scope& up(Index levels) const {
    const Scope* scope = this;
    for (; levels > 0; --levels) scope = scope->outer;
    return *scope;
  }
};

class ColumnTracer {
 public:
  const Scope& scope_of(const void* query, const Scope* outer) {
    return *scopes_.insert({static_cast<const Query*>(query), outer}).first;
  }

  std::set<ColumnId> sources_of_output(const Scope& scope, int column) {
    add_output(scope, column, kWhole);
    return finish();
  }

  // `assignments` is the list that has the expression.
  std::set<ColumnId> sources_of(const Scope& scope, const void* expression,
                                const List* assignments) {
    assignments_ = assignments;
    add(expression, scope);
    return finish();
  }

 private:
  // A value, or just one field of it.
  using Work = std::tuple<const Node*, const Scope*, int>;

  void add(const void* node, const Scope& scope, int field = kWhole) {
    const Work work{static_cast<const Node*>(node), &scope, field};
    if (node != nullptr && met_.insert(work).second) waiting_.push_back(work);
  }

  std::set<ColumnId> finish() {
    while (!waiting_.empty()) {
      checkpoint();
      const auto [node, scope, field] = waiting_.back();
      waiting_.pop_back();
      visit(node, *scope, field);
    }
    met_.clear();
    return std::exchange(sources_, {});
  }

  void visit(const Node* node, const Scope& scope, int field) {
    switch (nodeTag(node)) {
      case T_Var:
        return visit(as<Var>(node), scope, field);
      case T_FieldSelect:
        return visit(as<FieldSelect>(node), scope);
      case T_SubLink:
        return visit(as<SubLink>(node), scope);
      case T_Param:
        return visit(as<Param>(node), scope);
      case T_WindowFunc:
        return visit(as<WindowFunc>(node), scope);
      case T_Aggref:
        add(as<Aggref>(node).args, scope);
        return add(as<Aggref>(node).aggdirectargs, scope);
      case T_GroupingFunc:
        return;
      case T_RowExpr:
        if (field == kWhole) break;
        return add(nth<Node>(as<RowExpr>(node).args, field), scope);
      case T_SetOperationStmt: {
        const auto& operation = as<SetOperationStmt>(node);
        if (operation.op != SETOP_EXCEPT) add(operation.rarg, scope, field);
        return add(operation.larg, scope, field);
      }
      case T_RangeTblRef:
        return add_input(scope, as<RangeTblRef>(node).rtindex, field, kWhole);
      default:
        break;
    }
    for (const Node* child : children_of(node)) add(child, scope);
  }

  void visit(const Var& var, const Scope& scope, int field) {
    const bool is_row = var.varattno == kWhole;
    add_input(scope.up(var.varlevelsup), var.varno, is_row ? field : var.varattno,
              is_row ? kWhole : field);
  }

  void visit(const FieldSelect& selection, const Scope& scope) {
    const auto* row = reinterpret_cast<const Node*>(selection.arg);
    if (IsA(row, FuncExpr)) add_source(relation_typing(row), selection.fieldnum);
    add(row, scope, selection.fieldnum);
  }

  void visit(const SubLink& link, const Scope& scope) {
    if (link.subLinkType == EXISTS_SUBLINK) return;
    add(link.testexpr, scope);
    add_output(scope_of(link.subselect, &scope), kWhole, kWhole);
  }

  // SET (a, b) = (SELECT ...) assigns parameters, each of which names the subquery and a column.
  void visit(const Param& parameter, const Scope& scope) {
    if (parameter.paramkind != PARAM_MULTIEXPR) return;
    const auto [subquery, column] = std::div(parameter.paramid, 1 << 16);
    for (const TargetEntry* entry : items<TargetEntry>(assignments_)) {
      if (IsA(entry->expr, SubLink) && as<SubLink>(entry->expr).subLinkId == subquery) {
        add_output(scope_of(as<SubLink>(entry->expr).subselect, &scope), column, kWhole);
      }
    }
  }

  // rank() has no argument, and is computed from its window alone.
  void visit(const WindowFunc& function, const Scope& scope) {
    add(function.args, scope);
    for (const WindowClause* window : items<WindowClause>(scope.query->windowClause)) {
      if (window->winref != function.winref) continue;
      for (const List* keys : {window->partitionClause, window->orderClause}) {
        for (SortGroupClause* key : items<SortGroupClause>(keys)) {
          add(guarded([&] { return get_sortgroupclause_expr(key, scope.query->targetList); }),
              scope);
        }
      }
    }
  }

  void add_source(Oid relation, int column) {
    if (relation == InvalidOid || column < 0) return;
    if (column != kWhole) {
      sources_.insert({relation, column});
      return;
    }
    for (int each = count_columns(relation); each > 0; --each) sources_.insert({relation, each});
  }

  void add_output(const Scope& scope, int column, int field) {
    if (scope.query->setOperations != nullptr)
      return add(scope.query->setOperations, scope, column);
    add_entries(output_list(*scope.query), scope, column, field);
  }

  void add_entries(const List* entries, const Scope& scope, int column, int field) {
    for (const TargetEntry* entry : items<TargetEntry>(entries)) {
      if (!entry->resjunk && (column == kWhole || entry->resno == column)) {
        add(entry->expr, scope, field);
      }
    }
  }

  void add_element(const List* values, const Scope& scope, int column, int field) {
    add(column == kWhole ? static_cast<const void*>(values) : nth<Node>(values, column), scope,
        field);
  }

  // A column of something in FROM.
  void add_input(const Scope& scope, int index, int column, int field) {
    const Query& query = *scope.query;
    if (query.onConflict != nullptr && index == query.onConflict->exclRelIndex) {
      return add_entries(query.targetList, scope, column, field);
    }
    const RangeTblEntry& input = *nth<RangeTblEntry>(query.rtable, index);
    switch (input.rtekind) {
      case RTE_RELATION:
        return add_source(input.relid, column);
      case RTE_SUBQUERY:
        return add_output(scope_of(input.subquery, &scope), column, field);
      case RTE_JOIN:
        return add_element(input.joinaliasvars, scope, column, field);
      case RTE_FUNCTION:
        return add_functions(input.functions, scope, column);
      case RTE_TABLEFUNC:
        return add(input.tablefunc, scope);
      case RTE_VALUES:
        for (const List* row : items<List>(input.values_lists)) {
          add_element(row, scope, column, field);
        }
        return;
      case RTE_CTE:
        return add_with_query(input.ctename, scope.up(input.ctelevelsup), column, field);
#if PG_VERSION_NUM >= 180000
      case RTE_GROUP:
        return add_element(input.groupexprs, scope, column, field);
#endif
      default:
        return;
    }
  }

  // Their columns stand side by side. One that returns a table's rows is taken to read them there.
  void add_functions(const List* functions, const Scope& scope, int column) {
    int before = 0;
    for (const RangeTblFunction* function : items<RangeTblFunction>(functions)) {
      if (column == kWhole || (column > before && column <= before + function->funccolcount)) {
        add(function->funcexpr, scope);
        add_source(relation_typing(function->funcexpr), std::max(column - before, kWhole));
      }
      before += function->funccolcount;
    }
  }

  void add_with_query(std::string_view name, const Scope& owner, int column, int field) {
    for (const CommonTableExpr* with : items<CommonTableExpr>(owner.query->cteList)) {
      if (with->ctename != name) continue;
      const Scope& scope = scope_of(with->ctequery, &owner);
      if (column <= list_length(with->ctecolnames)) return add_output(scope, column, field);
      // SEARCH and CYCLE append columns, which are made of those that they list.
      const bool is_search =
          with->search_clause != nullptr && column == list_length(with->ctecolnames) + 1;
      const List* listed =
          is_search ? with->search_clause->search_col_list : with->cycle_clause->cycle_col_list;
      int number = 0;
      for (const Node* each : items<Node>(with->ctecolnames)) {
        ++number;
        if (guarded([&] { return list_member(listed, each); })) add_output(scope, number, kWhole);
      }
    }
  }

  const List* assignments_ = NIL;
  std::set<Scope> scopes_;
  std::set<Work> met_;
  std::vector<Work> waiting_;
  std::set<ColumnId> sources_;
};

void add_range_table(const Query& query, std::set<Oid>& relations) {
  int index = 0;
  for (const RangeTblEntry* entry : items<RangeTblEntry>(query.rtable)) {
    const bool is_only_written = ++index == query.resultRelation && query.returningList == NIL;
    const bool is_excluded = query.onConflict != nullptr && index == query.onConflict->exclRelIndex;
    if (entry->rtekind == RTE_RELATION && !is_only_written && !is_excluded) {
      relations.insert(entry->relid);
    }
  }
}

// What the server itself would record as dependencies.
std::set<Oid> relations_in(const Query& whole) {
  std::set<Oid> relations;
  for (std::vector waiting{reinterpret_cast<const Node*>(&whole)}; !waiting.empty();) {
    checkpoint();
    const Node* node = waiting.back();
    waiting.pop_back();
    if (IsA(node, Query)) {
      add_range_table(as<Query>(node), relations);
    } else if (IsA(node, FieldSelect)) {
      relations.insert(relation_typing(reinterpret_cast<Node*>(as<FieldSelect>(node).arg)));
    } else if (IsA(node, RangeTblFunction)) {
      relations.insert(relation_typing(as<RangeTblFunction>(node).funcexpr));
    } else if (IsA(node, Const) && as<Const>(node).consttype == REGCLASSOID) {
      relations.insert(DatumGetObjectId(as<Const>(node).constvalue));
    }
    std::ranges::copy(children_of(node), std::back_inserter(waiting));
  }
  relations.erase(InvalidOid);
  return relations;
}

void add_column(QueryLineage& lineage, const ColumnId& column, std::set<ColumnId> sources) {
  sources.erase(column);
  lineage.columns[column].merge(sources);
}

void add_writes(QueryLineage& lineage, ColumnTracer& tracer, const Scope& scope) {
  const Query& query = *scope.query;
  if (query.commandType == CMD_SELECT || query.commandType == CMD_DELETE) return;
  const Oid table = nth<RangeTblEntry>(query.rtable, query.resultRelation)->relid;
  lineage.outputs.insert(table);
  std::vector<const List*> assignments;
  if (query.commandType != CMD_MERGE) assignments.push_back(query.targetList);
  if (query.onConflict != nullptr) assignments.push_back(query.onConflict->onConflictSet);
  for (const MergeAction* action : items<MergeAction>(query.mergeActionList)) {
    assignments.push_back(action->targetList);
  }
  for (const List* entries : assignments) {
    for (const TargetEntry* entry : items<TargetEntry>(entries)) {
      if (entry->resjunk) continue;
      add_column(lineage, {table, entry->resno}, tracer.sources_of(scope, entry->expr, entries));
    }
  }
}

}  // namespace

QueryLineage trace_select(const Query& query, Oid output) {
  QueryLineage lineage{relations_in(query), {output}};
  lineage.inputs.erase(output);
  ColumnTracer tracer;
  const Scope& scope = tracer.scope_of(&query, nullptr);
  for (const TargetEntry* entry : items<TargetEntry>(query.targetList)) {
    if (entry->resjunk) continue;
    add_column(lineage, {output, entry->resno}, tracer.sources_of_output(scope, entry->resno));
  }
  return lineage;
}

QueryLineage trace_writes(const Query& query) {
  QueryLineage lineage{relations_in(query)};
  ColumnTracer tracer;
  const Scope& scope = tracer.scope_of(&query, nullptr);
  add_writes(lineage, tracer, scope);
  for (const CommonTableExpr* with : items<CommonTableExpr>(query.cteList)) {
    add_writes(lineage, tracer, tracer.scope_of(with->ctequery, &scope));
  }
  // With several outputs, one may well feed another.
  if (lineage.outputs.size() == 1) lineage.inputs.erase(*lineage.outputs.begin());
  return lineage;
}

QueryLineage trace_view(Oid view) {
  // A copy, because the server may rebuild its cache of the view whenever it reads a catalog.
  const auto* definition = guarded([&]() -> const Query* {
    Relation relation = try_relation_open(view, AccessShareLock);
    if (relation == nullptr) return nullptr;
    const void* found = nullptr;
    for (int i = 0; relation->rd_rules != nullptr && i < relation->rd_rules->numLocks; ++i) {
      const RewriteRule& rule = *relation->rd_rules->rules[i];
      if (rule.event == CMD_SELECT) found = copyObjectImpl(linitial(rule.actions));
    }
    relation_close(relation, NoLock);
    return static_cast<const Query*>(found);
  });
  return definition != nullptr ? trace_select(*definition, view) : QueryLineage();
}

}  // namespace metagraph::pg
