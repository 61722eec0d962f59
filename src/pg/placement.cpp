#include "metagraph/pg/placement.h"

#include <array>

#include "metagraph/base/error.h"
#include "metagraph/base/text.h"
#include "metagraph/pg/datums.h"
#include "metagraph/pg/guard.h"

namespace metagraph::pg {
namespace {

constexpr std::array<std::string_view, 5> kStates{"", "active", "frozen", "arriving", "left"};

// The text columns that follow the key of a row. Null is empty.
template <std::size_t Count>
std::optional<std::array<std::string, Count>> find_row(const char* table_name, const char* index,
                                                       const std::string& name) {
  std::array<std::string, Count> row;
  const bool is_found = guarded([&] {
    const Oid schema = get_namespace_oid("metagraph", false);
    Relation table = table_open(get_relname_relid(table_name, schema), AccessShareLock);
    ScanKeyData key;
    ScanKeyInit(&key, 1, BTEqualStrategyNumber, F_TEXTEQ, CStringGetTextDatum(name.c_str()));
    SysScanDesc scan =
        systable_beginscan(table, get_relname_relid(index, schema), true, nullptr, 1, &key);
    HeapTuple found = systable_getnext(scan);
    for (int i = 0; found != nullptr && i < std::ssize(row); ++i) {
      bool is_null = false;
      const Datum value = heap_getattr(found, i + 2, RelationGetDescr(table), &is_null);
      if (!is_null) row[i] = bytes_of(value);
    }
    systable_endscan(scan);
    table_close(table, AccessShareLock);
    return found != nullptr;
  });
  return is_found ? std::optional(std::move(row)) : std::nullopt;
}

// Its data source, address and state.
auto tenant_row(const std::string& name) {
  return find_row<3>("tenant_map", "tenant_map_pkey", name);
}

// Its address.
auto data_source_row(const std::string& name) {
  return find_row<1>("data_source_map", "data_source_map_pkey", name);
}

}  // namespace

std::string_view name_of(State state) { return kStates[static_cast<std::size_t>(state)]; }

std::optional<Placement> placement_of(const std::string& tenant) {
  const auto row = tenant_row(tenant);
  if (!row) return std::nullopt;
  const auto& [data_source, address, state] = *row;
  return Placement{data_source,
                   static_cast<State>(std::ranges::find(kStates, state) - kStates.begin())};
}

bool is_listed(const std::string& tenant) {
  const std::optional<Placement> placement = placement_of(tenant);
  return placement && placement->is_local();
}

void refuse_if_elsewhere(const std::string& tenant) {
  const auto row = tenant_row(tenant);
  if (!row || row->front() == kLocal) return;
  auto [data_source, address, state] = *row;
  if (const auto source = data_source_row(data_source); source && address.empty()) {
    address = source->front();
  }
  throw Error(Code::TenantElsewhere,
              cat("tenant ", in_quotes(tenant), " is on the data source ", in_quotes(data_source)),
              cat("Connect to ", address));
}

}  // namespace metagraph::pg
