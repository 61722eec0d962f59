#include "metagraph/pg/table_directory.h"

#include "metagraph/pg/commit_gate.h"
#include "metagraph/pg/datums.h"
#include "metagraph/pg/guard.h"
#include "metagraph/pg/heap_writer.h"
#include "metagraph/pg/text_search.h"

namespace metagraph::pg {
namespace {

#define METAGRAPH_INSERT_ROWS "INSERT INTO {} SELECT * FROM unnest($1, $2, $3, $4, $5, $6, $7)"

constexpr const char* kAdd = METAGRAPH_INSERT_ROWS;

constexpr const char* kReplace = METAGRAPH_INSERT_ROWS R"sql(
  ON CONFLICT (type_id, vertex) DO UPDATE
  SET (deleted, qualified_name, name, owner, words) =
      (excluded.deleted, excluded.qualified_name, excluded.name, excluded.owner, excluded.words))sql";

constexpr const char* kRemove = R"sql(
  DELETE FROM {} WHERE ctid = ANY (ARRAY(
    SELECT (SELECT ctid FROM {} WHERE type_id = r.type_id AND vertex = r.vertex)
    FROM unnest($1, $2) AS r (type_id, vertex))))sql";

constexpr const char* kLacking = R"sql(
  SELECT n FROM unnest($1, $2, $3, $4, $5, $6, $7) WITH ORDINALITY
                AS r (type_id, vertex, deleted, qualified_name, name, owner, words, n)
  WHERE (SELECT (d.deleted, d.qualified_name, d.name, d.owner, d.words) IS NOT DISTINCT FROM
                (r.deleted, r.qualified_name, r.name, r.owner, r.words)
         FROM {} d WHERE d.type_id = r.type_id AND d.vertex = r.vertex) IS NOT TRUE)sql";

constexpr const char* kListFirst =
    "SELECT vertex FROM {} WHERE type_id = $1 ORDER BY vertex LIMIT $2";

constexpr const char* kListNext =
    "SELECT vertex FROM {} WHERE type_id = $1 AND vertex > $3 ORDER BY vertex LIMIT $2";

constexpr const char* kScanListings =
    "SELECT type_id, vertex, deleted FROM {} WHERE type_id = ANY ($1) ORDER BY type_id, vertex";
constexpr const char* kScanTypes =
    "SELECT * FROM {} WHERE type_id = ANY ($1) ORDER BY type_id, vertex";
constexpr const char* kScanMatching = "SELECT * FROM {} WHERE words @@ ANY ($1)";

constexpr double kSampleBytes = 4 << 20;
constexpr const char* kSize = "SELECT pg_relation_size($1::regclass)";
constexpr const char* kScanSample = "SELECT * FROM {} TABLESAMPLE SYSTEM ($1) REPEATABLE (0)";

constexpr std::array<ColumnShape, 7> kColumns{{{INT4OID, true},
                                               {UUIDOID, true},
                                               {BOOLOID, true},
                                               {TEXTOID, false},
                                               {TEXTOID, false},
                                               {TEXTOID, false},
                                               {TSVECTOROID, true}}};

std::int32_t number_of(graph::Symbol type) { return static_cast<std::int32_t>(type); }

}  // namespace

void TableDirectory::apply(const catalog::DirectoryChanges& changes) {
  commit_gate::open();
  run(kRemove, changes.removed);
  run(kReplace, changes.replaced);
  if (!add_to_heap(changes.added)) run(kAdd, changes.added);
}

bool TableDirectory::add_to_heap(std::span<const catalog::DirectoryRow> rows) {
  std::string tsvector;
  const auto make = [&](std::size_t number, Datum* values, bool* nulls) {
    const catalog::DirectoryRow& row = rows[number];
    values[0] = Int32GetDatum(number_of(row.type));
    values[1] = guid_datum(row.vertex.first_guid);
    values[2] = BoolGetDatum(row.deleted);
    for (int column = 3; const auto& text : {row.qualified_name, row.name, row.owner}) {
      nulls[column] = !text;
      values[column++] = text ? bytes_datum(*text) : 0;
    }
    write_tsvector(tsvector, row.words);
    values[6] = bytes_datum(tsvector);
  };
  return rows.empty() ||
         insert_into_heap({names_.schema(), kName, kColumns}, reading_, {rows.size(), make});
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
  ArrayArgument owners(TEXTOID);
  ArrayArgument words(TSVECTOROID);
  std::string tsvector;
  for (const catalog::DirectoryRow& row : rows) {
    types.add(number_of(row.type));
    vertices.add(row.vertex.first_guid);
    deleted.add(row.deleted);
    qualified_names.add(row.qualified_name);
    names.add(row.name);
    owners.add(row.owner);
    write_tsvector(tsvector, row.words);
    words.add(std::string_view(tsvector));
  }
  statements_.run(sql, table_, reading_,
                  {{INT4ARRAYOID, types.datum()},
                   {UUIDARRAYOID, vertices.datum()},
                   {BOOLARRAYOID, deleted.datum()},
                   {TEXTARRAYOID, qualified_names.datum()},
                   {TEXTARRAYOID, names.datum()},
                   {TEXTARRAYOID, owners.datum()},
                   {TSVECTORARRAYOID, words.datum()}},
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

void TableDirectory::scan(const char* sql, std::initializer_list<Argument> arguments,
                          Columns columns, const RowVisitor& visit) {
  catalog::DirectoryRow row;
  statements_.stream(sql, table_, reading_, arguments, [&](const Datum* values, const bool* nulls) {
    row.type = static_cast<graph::Symbol>(DatumGetInt32(values[0]));
    row.vertex = {guid_of(values[1])};
    row.deleted = DatumGetBool(values[2]);
    if (columns == Columns::Listing) return visit(row);
    guarded([&] {
      const auto text = [&](int column) {
        return nulls[column] ? std::nullopt : std::optional(bytes_of(values[column]));
      };
      row.qualified_name = text(3);
      row.name = text(4);
      row.owner = text(5);
      read_tsvector(values[6], row.words);
    });
    return visit(row);
  });
}

void TableDirectory::scan_types(std::span<const graph::Symbol> types, Columns columns,
                                const RowVisitor& visit) {
  ArrayArgument numbers(INT4OID);
  for (const graph::Symbol type : types) numbers.add(number_of(type));
  scan(columns == Columns::All ? kScanTypes : kScanListings, {{INT4ARRAYOID, numbers.datum()}},
       columns, visit);
}

void TableDirectory::scan_matching(const catalog::WordQuery& query, const RowVisitor& visit) {
  scan(kScanMatching, {{TSQUERYARRAYOID, tsqueries_datum(query, grades_())}}, Columns::All, visit);
}

double TableDirectory::scan_sample(const RowVisitor& visit) {
  double share = 1;
  statements_.run(kSize, table_, reading_, {text_argument(table_)},
                  [&](const Datum* values, const bool*) {
                    const auto size = static_cast<double>(DatumGetInt64(values[0]));
                    if (size > kSampleBytes) share = kSampleBytes / size;
                  });
  if (share == 1) return share;
  const Argument percent{FLOAT4OID, Float4GetDatum(static_cast<float>(100 * share))};
  scan(kScanSample, {percent}, Columns::All, visit);
  return share;
}

}  // namespace metagraph::pg
