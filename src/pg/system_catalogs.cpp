#include "metagraph/pg/system_catalogs.h"

#include <array>
#include <utility>
#include <vector>

#include "metagraph/base/interrupt.h"
#include "metagraph/base/on_exit.h"
#include "metagraph/base/text.h"
#include "metagraph/pg/table_scan.h"

namespace metagraph::pg {
namespace {

// A copy of the fixed part of a row.
template <typename Row>
std::optional<Row> cached_row(int cache, Oid id, int column = 0) {
  return guarded([&]() -> std::optional<Row> {
    HeapTuple tuple = column == 0
                          ? SearchSysCache1(cache, ObjectIdGetDatum(id))
                          : SearchSysCache2(cache, ObjectIdGetDatum(id), Int16GetDatum(column));
    if (!HeapTupleIsValid(tuple)) return std::nullopt;
    Row row{};
    std::memcpy(&row, GETSTRUCT(tuple),
                std::min<std::size_t>(sizeof row, tuple->t_len - tuple->t_data->t_hoff));
    ReleaseSysCache(tuple);
    return row;
  });
}

// Visits the rows whose columns from `first_column` on hold `keys`.
template <typename Row, std::size_t Size, typename Visit>
void scan(Oid catalog, Oid index, int first_column, std::array<Oid, Size> keys, Visit visit) {
  guarded([&] {
    std::array<ScanKeyData, Size> wanted{};
    for (std::size_t i = 0; i < Size; ++i) {
      ScanKeyInit(&wanted[i], static_cast<AttrNumber>(first_column + i), BTEqualStrategyNumber,
                  F_OIDEQ, ObjectIdGetDatum(keys[i]));
    }
    for_each_row({catalog, index, wanted}, [&](HeapTuple row, TupleDesc /*columns*/) {
      visit(*reinterpret_cast<Row*>(GETSTRUCT(row)));
    });
  });
}

std::optional<ObjectName> name_of_schema(Oid id) {
  const auto row = cached_row<FormData_pg_namespace>(NAMESPACEOID, id);
  if (!row) return std::nullopt;
  return ObjectName{"pg_schema", NameStr(row->nspname)};
}

std::optional<ObjectName> name_of_table_or_view(Oid id) {
  const auto row = cached_row<FormData_pg_class>(RELOID, id);
  if (!row) return std::nullopt;
  const bool is_view = row->relkind == RELKIND_VIEW || row->relkind == RELKIND_MATVIEW;
  const bool is_table = row->relkind == RELKIND_RELATION || row->relkind == RELKIND_FOREIGN_TABLE ||
                        row->relkind == RELKIND_PARTITIONED_TABLE;
  const std::optional<ObjectName> schema = name_of_schema(row->relnamespace);
  if (!schema || !(is_view || is_table)) return std::nullopt;
  return ObjectName{is_view ? "pg_view" : "pg_table",
                    schema->schema,
                    NameStr(row->relname),
                    {},
                    row->relnamespace};
}

std::optional<ObjectName> name_of_part(std::string_view type_name, Oid relation,
                                       const NameData& part) {
  const std::optional<ObjectName> whole = name_of_table_or_view(relation);
  if (!whole) return std::nullopt;
  return ObjectName{type_name, whole->schema, whole->relation, NameStr(part), relation};
}

}  // namespace

std::string quoted_if_needed(const std::string& name) {
  const OnExit put_back(
      [all = std::exchange(quote_all_identifiers, false)] { quote_all_identifiers = all; });
  return guarded([&] { return quote_identifier(name.c_str()); });
}

std::string ObjectName::qualified(const std::string& database) const {
  std::string name = quoted_if_needed(database);
  for (const std::string* each : {&schema, &relation, &part}) {
    if (!each->empty()) name += cat('.', quoted_if_needed(*each));
  }
  return name;
}

std::optional<ObjectName> name_of(const DatabaseObject& object) {
  if (object.catalog == NamespaceRelationId) return name_of_schema(object.id);
  if (object.catalog == ConstraintRelationId) {
    const auto key = cached_row<FormData_pg_constraint>(CONSTROID, object.id);
    if (!key || key->contype != CONSTRAINT_FOREIGN) return std::nullopt;
    return name_of_part("pg_foreign_key", key->conrelid, key->conname);
  }
  if (object.catalog != RelationRelationId) return std::nullopt;
  if (object.column != 0) {
    const auto column = cached_row<FormData_pg_attribute>(ATTNUM, object.id, object.column);
    if (!column || column->attisdropped || object.column < 0) return std::nullopt;
    return name_of_part("pg_column", object.id, column->attname);
  }
  const Oid table = relation_of(object);
  if (table == object.id) return name_of_table_or_view(table);
  const auto index = cached_row<FormData_pg_class>(RELOID, object.id);
  return index ? name_of_part("pg_index", table, index->relname) : std::nullopt;
}

Oid relation_of(const DatabaseObject& object) {
  Oid found = InvalidOid;
  switch (object.catalog) {
    case RelationRelationId:
      found = guarded([&] { return IndexGetRelation(object.id, true); });
      return found != InvalidOid ? found : object.id;
    case ConstraintRelationId: {
      const auto constraint = cached_row<FormData_pg_constraint>(CONSTROID, object.id);
      return constraint ? constraint->conrelid : InvalidOid;
    }
    case AttrDefaultRelationId:
      return guarded([&] { return GetAttrDefaultColumnAddress(object.id).objectId; });
    case RewriteRelationId:
      scan<FormData_pg_rewrite>(RewriteRelationId, RewriteOidIndexId, Anum_pg_rewrite_oid,
                                std::array{object.id},
                                [&](const auto& rule) { found = rule.ev_class; });
      return found;
    default:
      return InvalidOid;
  }
}

std::set<Oid> relations_using(const DatabaseObject& object) {
  std::set<Oid> relations;
  std::set<DatabaseObject> met;
  for (std::vector waiting{object}; !waiting.empty();) {
    const DatabaseObject used = waiting.back();
    waiting.pop_back();
    std::set<DatabaseObject> users;
    scan<FormData_pg_depend>(DependRelationId, DependReferenceIndexId, Anum_pg_depend_refclassid,
                             std::array{used.catalog, used.id}, [&](const auto& row) {
                               users.insert({row.classid, row.objid});
                             });
    for (const DatabaseObject& user : users) {
      checkpoint();
      relations.insert(relation_of(user));
      // The names of these contain that of what they use: an array's, a row's, a schema member's.
      const bool passes_on = user.catalog == TypeRelationId || used.catalog == NamespaceRelationId;
      if (passes_on && met.insert(user).second) waiting.push_back(user);
    }
  }
  relations.erase(InvalidOid);
  return relations;
}

std::set<Oid> ancestors_of(Oid relation) {
  std::set<Oid> ancestors;
  for (std::vector waiting{relation}; !waiting.empty();) {
    const std::array child{waiting.back()};
    waiting.pop_back();
    scan<FormData_pg_inherits>(InheritsRelationId, InheritsRelidSeqnoIndexId,
                               Anum_pg_inherits_inhrelid, child, [&](const auto& row) {
                                 if (ancestors.insert(row.inhparent).second) {
                                   waiting.push_back(row.inhparent);
                                 }
                               });
  }
  return ancestors;
}

Oid find_schema(const std::string& name) {
  return guarded([&] { return get_namespace_oid(name.c_str(), true); });
}

int count_columns(Oid relation) {
  const auto row = cached_row<FormData_pg_class>(RELOID, relation);
  return row ? row->relnatts : 0;
}

}  // namespace metagraph::pg
