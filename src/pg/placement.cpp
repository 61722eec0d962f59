#include "metagraph/pg/placement.h"

#include <array>

#include "metagraph/base/error.h"
#include "metagraph/base/text.h"
#include "metagraph/pg/datums.h"
#include "metagraph/pg/guard.h"
#include "metagraph/pg/table_scan.h"

namespace metagraph::pg {
namespace {

constexpr std::array<std::string_view, 5> kStates{"", "active", "frozen", "arriving", "left"};

// The text columns that follow the key of a row. Null is empty.
template <std::size_t Count>
std::optional<std::array<std::string, Count>> find_row(const char* table_name, const char* index,
                                                       const std::string& name) {
  std::optional<std::array<std::string, Count>> found;
  guarded([&] {
    const Oid schema = get_namespace_oid("metagraph", false);
    ScanKeyData key;
    ScanKeyInit(&key, 1, BTEqualStrategyNumber, F_TEXTEQ, CStringGetTextDatum(name.c_str()));
    const TableScan scan{
        get_relname_relid(table_name, schema), get_relname_relid(index, schema), {&key, 1}};
    for_each_row(scan, [&](HeapTuple row, TupleDesc columns) {
      for (int number = 2; std::string & text : found.emplace()) {
        bool is_null = false;
        const Datum value = heap_getattr(row, number++, columns, &is_null);
        if (!is_null) text = bytes_of(value);
      }
    });
  });
  return found;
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
