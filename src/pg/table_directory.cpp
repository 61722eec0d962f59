#include "metagraph/pg/table_directory.h"

#include "metagraph/pg/datums.h"

namespace metagraph::pg {
namespace {

// An array cannot hold arrays of different lengths, so the keys of all rows come in one.
#define METAGRAPH_INSERT_ROWS                                                        \
  "INSERT INTO {} SELECT type_id, vertex, deleted, qualified_name, name, $8[lo:hi] " \
  "FROM unnest($1, $2, $3, $4, $5, $6, $7) "                                         \
  "AS r (type_id, vertex, deleted, qualified_name, name, lo, hi)"

constexpr const char* kAdd = METAGRAPH_INSERT_ROWS;

constexpr const char* kReplace = METAGRAPH_INSERT_ROWS R"sql(
  ON CONFLICT (type_id, vertex) DO UPDATE
  SET (deleted, qualified_name, name, value_keys) =
      (excluded.deleted, excluded.qualified_name, excluded.name, excluded.value_keys))sql";

constexpr const char* kRemove = R"sql(
  DELETE FROM {} WHERE ctid = ANY (ARRAY(
    SELECT (SELECT ctid FROM {} WHERE type_id = r.type_id AND vertex = r.vertex)
    FROM unnest($1, $2) AS r (type_id, vertex))))sql";

constexpr const char* kLacking = R"sql(
  SELECT n FROM unnest($1, $2, $3, $4, $5, $6, $7) WITH ORDINALITY
                AS r (type_id, vertex, deleted, qualified_name, name, lo, hi, n)
  WHERE (SELECT (d.deleted, d.qualified_name, d.name, d.value_keys) IS NOT DISTINCT FROM
                (r.deleted, r.qualified_name, r.name, $8[lo:hi])
         FROM {} d WHERE d.type_id = r.type_id AND d.vertex = r.vertex) IS NOT TRUE)sql";

constexpr const char* kListFirst =
    "SELECT vertex FROM {} WHERE type_id = $1 ORDER BY vertex LIMIT $2";

constexpr const char* kListNext =
    "SELECT vertex FROM {} WHERE type_id = $1 AND vertex > $3 ORDER BY vertex LIMIT $2";

// The "+ 0" keeps the planner from walking all the entities of the types instead.
constexpr const char* kHaving =
    "SELECT vertex FROM {} WHERE value_keys @> $2 AND type_id + 0 = ANY ($1)";

std::int32_t number_of(graph::Symbol type) { return static_cast<std::int32_t>(type); }

}  // namespace

void TableDirectory::apply(const catalog::DirectoryChanges& changes) {
  run(kRemove, changes.removed);
  run(kReplace, changes.replaced);
  run(kAdd, changes.added);
}

std::vector<std::size_t> TableDirectory::lacking(std::span<const catalog::DirectoryRow> rows) {
  std::vector<std::size_t> found;
  run(kLacking, rows,
      [&](const Datum* values, const bool*) { found.push_back(DatumGetInt64(values[0]) - 1); });
  return found;
}

void TableDirectory::run(const char* sql, std::span<const catalog::DirectoryRow> rows,
                         const RowHandler& on_row) {
  if (rows.empty()) return;
  ArrayArgument types(INT4OID);
  ArrayArgument vertices(UUIDOID);
  ArrayArgument deleted(BOOLOID);
  ArrayArgument qualified_names(TEXTOID);
  ArrayArgument names(TEXTOID);
  ArrayArgument first_keys(INT4OID);
  ArrayArgument last_keys(INT4OID);
  ArrayArgument keys(INT4OID);
  for (const catalog::DirectoryRow& row : rows) {
    types.add(number_of(row.type));
    vertices.add(row.vertex.first_guid);
    deleted.add(row.deleted);
    qualified_names.add(row.qualified_name);
    names.add(row.name);
    first_keys.add(keys.size() + 1);
    for (const catalog::ValueKey key : row.value_keys) keys.add(key);
    last_keys.add(keys.size());
  }
  statements_.run(sql, table_, reading_,
                  {{INT4ARRAYOID, types.datum()},
                   {UUIDARRAYOID, vertices.datum()},
                   {BOOLARRAYOID, deleted.datum()},
                   {TEXTARRAYOID, qualified_names.datum()},
                   {TEXTARRAYOID, names.datum()},
                   {INT4ARRAYOID, first_keys.datum()},
                   {INT4ARRAYOID, last_keys.datum()},
                   {INT4ARRAYOID, keys.datum()}},
                  on_row);
}

std::vector<graph::VertexId> TableDirectory::select(const char* sql,
                                                    std::initializer_list<Argument> arguments) {
  std::vector<graph::VertexId> ids;
  statements_.run(sql, table_, reading_, arguments,
                  [&](const Datum* values, const bool*) { ids.push_back({guid_of(values[0])}); });
  return ids;
}

std::vector<graph::VertexId> TableDirectory::list(graph::Symbol type,
                                                  std::optional<graph::VertexId> after,
                                                  std::size_t limit) {
  const Argument of_type{INT4OID, Int32GetDatum(number_of(type))};
  const Argument most{INT8OID, Int64GetDatum(static_cast<std::int64_t>(limit))};
  if (!after) return select(kListFirst, {of_type, most});
  return select(kListNext, {of_type, most, {UUIDOID, guid_datum(after->first_guid)}});
}

std::vector<graph::VertexId> TableDirectory::having(std::span<const graph::Symbol> types,
                                                    std::span<const catalog::ValueKey> keys) {
  ArrayArgument type_numbers(INT4OID);
  ArrayArgument wanted(INT4OID);
  for (const graph::Symbol type : types) type_numbers.add(number_of(type));
  for (const catalog::ValueKey key : keys) wanted.add(key);
  return select(kHaving, {{INT4ARRAYOID, type_numbers.datum()}, {INT4ARRAYOID, wanted.datum()}});
}

}  // namespace metagraph::pg
