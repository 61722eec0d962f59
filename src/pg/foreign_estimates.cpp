#include "metagraph/pg/foreign_estimates.h"

#include "metagraph/catalog/screen.h"
#include "metagraph/pg/placement.h"
#include "metagraph/pg/session.h"
#include "metagraph/pg/table_size.h"

namespace metagraph::pg {
namespace {

// A small tenant is planned for as if it had this many, since a plan may be kept while it grows.
constexpr double kLeastEntities = 10'000;
constexpr double kLeastOfType = 1000;
// Nothing counts these.
constexpr double kRelationshipsPerEntity = 1.5;
constexpr double kTagsPerEntity = 0.1;
constexpr double kShareOfUncountedType = 0.2;
constexpr std::array<Share, 2> kStatuses{{{"ACTIVE", 0.95}, {"DELETED", 0.05}}};

template <typename Item>
std::span<Item> allocate(std::size_t count) {
  return {static_cast<Item*>(guarded([&] { return palloc0(count * sizeof(Item)); })), count};
}

double estimated_rows(Oid id) {
  return guarded([&] {
    Relation table = table_open(id, AccessShareLock);
    RelOptInfo size{};
    estimate_rel_size(table, nullptr, &size.pages, &size.tuples, &size.allvisfrac);
    table_close(table, AccessShareLock);
    return size.tuples;
  });
}

// From the directory's own statistics, which are as old as its last ANALYZE.
std::span<Share> type_shares(Oid directory, const graph::Symbols& symbols) {
  AttStatsSlot common{};
  guarded([&] {
    HeapTuple row = SearchSysCache3(STATRELATTINH, ObjectIdGetDatum(directory),
                                    Int16GetDatum(get_attnum(directory, "type_id")), false);
    if (!HeapTupleIsValid(row)) return;
    get_attstatsslot(&common, row, STATISTIC_KIND_MCV, InvalidOid,
                     ATTSTATSSLOT_VALUES | ATTSTATSSLOT_NUMBERS);
    ReleaseSysCache(row);
  });
  const std::span<Share> shares = allocate<Share>(common.nvalues);
  std::size_t count = 0;
  for (int i = 0; i < common.nvalues; ++i) {
    const auto symbol = static_cast<graph::Symbol>(DatumGetInt32(common.values[i]));
    if (!symbols.has(symbol)) continue;  // It is newer than the snapshot.
    const std::string_view name = symbols.name(symbol);
    shares[count++] = {guarded([&] { return pnstrdup(name.data(), name.size()); }),
                       common.numbers[i]};
  }
  return shares.first(count);
}

void narrow_to(const types::Registry& types, const types::Type& type, Estimates& estimates) {
  double share = estimates.types.empty() ? kShareOfUncountedType : 0;
  for (const Share& each : std::exchange(estimates.types, {})) {
    const types::Type* counted = types.find(each.value);
    if (counted != nullptr && counted->is_a(type)) share += each.of_rows;
  }
  estimates.rows = std::max(estimates.rows * share, kLeastOfType);
  for (std::size_t i = 0; i < estimates.table.columns.size(); ++i) {
    Column& column = estimates.table.columns[i];
    if (column.key == catalog::Key::TypeName) {
      column.distinct = std::min(column.distinct, static_cast<float>(type.descendants.size() + 1));
    }
    if (column.attribute == nullptr) continue;
    estimates.can_lead[i] = catalog::can_start_from(type, column.attribute);
    if (!estimates.can_lead[i] || column.type == BOOLOID) {
      column.distinct = 0;
    } else if (type.attribute(column.attribute)->def->is_unique) {
      column.distinct = -1;
    }
  }
}

void measure(TableSession& session, Estimates& estimates) {
  const Oid directory = session.tenant().relation("directory");
  const double rows = session.tenant().is_distributed ? static_cast<double>(size_of(directory).rows)
                                                      : estimated_rows(directory);
  estimates.rows = std::max(rows, kLeastEntities);
  if (estimates.table.kind != RowKind::Entities) return;
  const types::Registry& types = session.types();
  // EXPLAIN would count what is hidden.
  if (hiding_screen(session) == nullptr) estimates.types = type_shares(directory, types.symbols());
  if (estimates.table.type == nullptr) return;
  if (const types::Type* type = types.find(estimates.table.type))
    narrow_to(types, *type, estimates);
}

bool may_read(const std::string& tenant) {
  return ActiveSnapshotSet() && is_listed(tenant) && has_level(GetUserId(), tenant, Level::Read);
}

void add_common_values(std::span<const Share> shares, Datum* values, bool* nulls) {
  auto* texts = static_cast<Datum*>(palloc(shares.size() * sizeof(Datum)));
  auto* numbers = static_cast<Datum*>(palloc(shares.size() * sizeof(Datum)));
  int count = 0;
  for (const Share& each : shares) {
    texts[count] = CStringGetTextDatum(each.value);
    numbers[count++] = Float4GetDatum(each.of_rows);
  }
  values[Anum_pg_statistic_stakind1 - 1] = Int16GetDatum(STATISTIC_KIND_MCV);
  values[Anum_pg_statistic_staop1 - 1] = ObjectIdGetDatum(TextEqualOperator);
  values[Anum_pg_statistic_stacoll1 - 1] = ObjectIdGetDatum(DEFAULT_COLLATION_OID);
  values[Anum_pg_statistic_stanumbers1 - 1] = PointerGetDatum(
      construct_array(numbers, count, FLOAT4OID, sizeof(float4), true, TYPALIGN_INT));
  values[Anum_pg_statistic_stavalues1 - 1] =
      PointerGetDatum(construct_array(texts, count, TEXTOID, -1, false, TYPALIGN_INT));
  nulls[Anum_pg_statistic_stanumbers1 - 1] = nulls[Anum_pg_statistic_stavalues1 - 1] = false;
}

}  // namespace

Estimates& estimate(Oid table) {
  Estimates& estimates = allocate<Estimates>(1)[0];
  estimates = {read_view_table(table), kLeastEntities};
  const std::span<const Column> columns = estimates.table.columns;
  estimates.can_lead = allocate<bool>(columns.size());
  std::ranges::transform(columns, estimates.can_lead.begin(), [](const Column& column) {
    return column.key && column.attribute == nullptr;
  });
  if (const std::string tenant = estimates.table.tenant(); may_read(tenant)) {
    reading(tenant, [&](TableSession& session) { measure(session, estimates); });
  }
  if (estimates.table.kind == RowKind::Relationships) estimates.rows *= kRelationshipsPerEntity;
  if (estimates.table.kind == RowKind::Tags) estimates.rows *= kTagsPerEntity;
  return estimates;
}

HeapTuple column_statistics(const Estimates& estimates, int column) {
  const Column& described = estimates.table.column(column);
  if (described.distinct == 0) return nullptr;
  std::span<const Share> shares;
  if (described.key == catalog::Key::TypeName) shares = estimates.types;
  if (!described.key && std::strcmp(described.name, "status") == 0) shares = kStatuses;

  std::array<Datum, Natts_pg_statistic> values{};
  std::array<bool, Natts_pg_statistic> nulls{};
  std::fill(nulls.begin() + Anum_pg_statistic_stanumbers1 - 1, nulls.end(), true);
  values[Anum_pg_statistic_stadistinct - 1] =
      Float4GetDatum(shares.empty() ? described.distinct : static_cast<float>(shares.size()));
  if (!shares.empty()) add_common_values(shares, values.data(), nulls.data());
  Relation statistics = table_open(StatisticRelationId, AccessShareLock);
  HeapTuple row = heap_form_tuple(RelationGetDescr(statistics), values.data(), nulls.data());
  table_close(statistics, AccessShareLock);
  return row;
}

}  // namespace metagraph::pg
