#include "metagraph/pg/typed_view.h"

#include "metagraph/base/text.h"
#include "metagraph/pg/datums.h"
#include "metagraph/pg/lists.h"
#include "metagraph/pg/statements.h"
#include "metagraph/pg/tenant.h"
#include "metagraph/pg/versions.h"

namespace metagraph::pg {
namespace {

constexpr const char* kServer = "metagraph";
constexpr const char* kTableSuffix = "rows";

constexpr const char* kDependents = R"sql(
  SELECT FROM pg_depend WHERE refclassid = 'pg_class'::regclass AND deptype = 'n'
    AND refobjid = $1)sql";

constexpr const char* kViewOptions = R"sql(
  SELECT format('%I = %L', option_name, option_value)
  FROM pg_class, pg_options_to_table(reloptions) WHERE oid = $1)sql";

std::string literal(const std::string& text) {
  return guarded([&] { return quote_literal_cstr(text.c_str()); });
}

void add_item(std::string& list, std::string_view item) {
  list += cat(list.empty() ? "" : ", ", item);
}

RangeVar* parse_name(std::string_view name) {
  return makeRangeVarFromNameList(textToQualifiedNameList(
      cstring_to_text_with_len(name.data(), static_cast<int>(name.size()))));
}

Oid id_of(const ViewName& name) {
  return guarded([&] { return get_relname_relid(name.name.c_str(), name.schema); });
}

ViewName name_of(Oid relation) {
  return {guarded([&] { return get_rel_namespace(relation); }),
          guarded([&] { return get_rel_name(relation); })};
}

std::uint64_t ask_catalog(const char* sql, Oid relation, const RowHandler& on_row = nullptr) {
  std::uint64_t count = 0;
  as_role(GetUserId(), [&] {
    count = run_sql(sql, {{OIDOID, ObjectIdGetDatum(relation)}}, on_row);
  });
  return count;
}

bool is_typed_table(Oid relation) {
  return guarded([&] {
    if (get_rel_relkind(relation) != RELKIND_FOREIGN_TABLE) return false;
    const ForeignTable& table = *GetForeignTable(relation);
    const auto has = [&](std::string_view name) {
      return std::ranges::any_of(items<DefElem>(table.options),
                                 [&](const DefElem* each) { return each->defname == name; });
    };
    return table.serverid == get_foreign_server_oid(kServer, false) && has(option::kType) &&
           has(option::kTenant);
  });
}

// The one relation of which a view shows every row, and the columns in their order.
Oid mirrored_relation(Relation view) {
  if (view->rd_rel->relkind != RELKIND_VIEW) return InvalidOid;
  const Query& query = *get_view_query(view);
  const List* from = query.jointree->fromlist;
  if (list_length(from) != 1 || !IsA(linitial(from), RangeTblRef) ||
      query.jointree->quals != nullptr || query.sortClause != NIL || query.groupClause != NIL ||
      query.distinctClause != NIL || query.limitCount != nullptr || query.limitOffset != nullptr) {
    return InvalidOid;
  }
  for (const TargetEntry* each : items<TargetEntry>(query.targetList)) {
    if (!IsA(each->expr, Var) || castNode(Var, each->expr)->varattno != each->resno) {
      return InvalidOid;
    }
  }
  return items<RangeTblEntry>(query.rtable)[linitial_node(RangeTblRef, from)->rtindex - 1]->relid;
}

// DROP VIEW leaves the table behind, and that one makes way.
ViewName table_name_for(const ViewName& view) {
  const char* name = view.name.c_str();
  const ViewName usual{view.schema,
                       guarded([&] { return makeObjectName(name, nullptr, kTableSuffix); })};
  if (const Oid left = id_of(usual); is_typed_table(left) &&
                                     guarded([&] { return owns(RelationRelationId, left); }) &&
                                     ask_catalog(kDependents, left) == 0) {
    run_sql(cat("DROP FOREIGN TABLE ", usual.sql()));
  }
  // The shortened name could be the view's own.
  const char* suffix = usual.name == view.name ? "table" : kTableSuffix;
  return {view.schema,
          guarded([&] { return ChooseRelationName(name, nullptr, suffix, view.schema, false); })};
}

std::string definition_of(const ViewColumn& column) {
  std::string sql = cat(identifier(column.name), ' ',
                        guarded([&] { return format_type_be_qualified(column.type); }));
  if (!column.attribute) return sql;
  return cat(sql, " OPTIONS (", option::kAttribute, ' ', literal(*column.attribute), ')');
}

void comment_on(const ViewName& view, std::span<const ViewColumn> columns) {
  for (const ViewColumn& column : columns) {
    if (column.comment.empty()) continue;
    run_sql(cat("COMMENT ON COLUMN ", view.sql(), '.', identifier(column.name), " IS ",
                literal(column.comment)));
  }
}

}  // namespace

ViewName ViewName::for_creation(std::string_view text) {
  const RangeVar* parsed = guarded([&] { return parse_name(text); });
  return {guarded([&] { return RangeVarGetCreationNamespace(parsed); }), parsed->relname};
}

ViewName ViewName::of_existing(std::string_view text) {
  return name_of(
      guarded([&] { return RangeVarGetRelid(parse_name(text), AccessShareLock, false); }));
}

bool ViewName::exists() const { return id_of(*this) != InvalidOid; }

std::string ViewName::sql() const {
  return guarded(
      [&] { return quote_qualified_identifier(get_namespace_name_or_temp(schema), name.c_str()); });
}

void TypedView::create(const ViewName& name, const ViewSubject& subject,
                       std::span<const ViewColumn> columns) {
  const bool with_deleted = subject.deleted == catalog::Deleted::Included;
  const std::string table = table_name_for(name).sql();
  std::string definitions;
  for (const ViewColumn& column : columns) add_item(definitions, definition_of(column));
  run_sql(cat("CREATE FOREIGN TABLE ", table, " (", definitions, ") SERVER ", kServer, " OPTIONS (",
              option::kTenant, ' ', literal(subject.tenant), ", ", option::kType, ' ',
              literal(subject.type), ", ", option::kDeleted,
              with_deleted ? " 'included', " : " 'excluded', ", option::kAttributes,
              subject.has_chosen_attributes ? " 'chosen')" : " 'all')"));
  run_sql(cat("CREATE VIEW ", name.sql(), " AS SELECT * FROM ", table));
  run_sql(cat("COMMENT ON FOREIGN TABLE ", table, " IS ",
              literal(cat("What the view ", name.sql(), " reads."))));
  run_sql(cat("COMMENT ON VIEW ", name.sql(), " IS ",
              literal(cat("The active ", with_deleted ? "and deleted " : "", "entities of type ",
                          subject.type, " and its subtypes in tenant ", subject.tenant, '.'))));
  comment_on(name, columns);
}

TypedView::TypedView(ViewName name) : name_(std::move(name)) {
  Relation view = guarded([&] {
    const RangeVar* where =
        makeRangeVar(get_namespace_name(name_.schema), pstrdup(name_.name.c_str()), -1);
    // Readers go on unless something has to change.
    return relation_open(RangeVarGetRelidExtended(where, ShareUpdateExclusiveLock, 0,
                                                  RangeVarCallbackOwnsRelation, nullptr),
                         NoLock);
  });
  const Oid table = guarded([&] { return mirrored_relation(view); });
  for (int i = 0; i < RelationGetDescr(view)->natts; ++i) {
    column_names_.emplace_back(NameStr(TupleDescAttr(RelationGetDescr(view), i)->attname));
  }
  const Oid id = RelationGetRelid(view);
  guarded([&] { relation_close(view, NoLock); });

  if (is_typed_table(table)) {
    guarded([&] { LockRelationOid(table, AccessShareLock); });
    shown_ = read_view_table(table);
  }
  if (shown_.type == nullptr || shown_.columns.size() != column_names_.size()) {
    throw Error(Code::NotATypedView,
                cat(name_.sql(), " is not a view as metagraph.create_view() makes them"));
  }
  table_ = name_of(table);
  ask_catalog(kViewOptions, id,
              [&](const Datum* values, const bool*) { add_item(options_, bytes_of(values[0])); });
}

ViewSubject TypedView::subject() const {
  return {shown_.tenant(), shown_.type, shown_.deleted, shown_.has_chosen_attributes};
}

void TypedView::append(std::span<const ViewColumn> columns) const {
  if (columns.empty()) return;
  // Queries lock the view before the table, so this must too.
  const Oid view = id_of(name_);
  guarded([&] { LockRelationOid(view, AccessExclusiveLock); });
  std::string additions;
  for (const ViewColumn& column : columns) add_item(additions, "ADD " + definition_of(column));
  run_sql(cat("ALTER FOREIGN TABLE ", table_.sql(), ' ', additions));

  std::string names;
  for (const std::string& name : column_names_) add_item(names, identifier(name));
  run_sql(cat("CREATE OR REPLACE VIEW ", name_.sql(), " (", names, ')',
              options_.empty() ? "" : cat(" WITH (", options_, ')'), " AS SELECT * FROM ",
              table_.sql()));
  comment_on(name_, columns);
}

void TypedView::drop() const {
  run_sql(cat("DROP VIEW ", name_.sql()));
  run_sql(cat("DROP FOREIGN TABLE ", table_.sql()));
}

}  // namespace metagraph::pg
