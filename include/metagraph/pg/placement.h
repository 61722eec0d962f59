// Where the meta table says that a tenant is. It is read without SQL, because the caller has no
// right to the table and every call asks, and as it is by now, whatever the snapshot.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace metagraph::pg {

/// The data source that is this database.
constexpr std::string_view kLocal = "local";

/// Of a tenant's tables in this database.
enum class State : std::uint8_t {
  Absent,
  Active,
  Frozen,
  Arriving,  ///< A frozen copy of a tenant that another database still owns.
  Left,      ///< Another database has taken over, and they wait to be dropped.
};

/// As in the meta table, where State::Absent is null.
std::string_view name_of(State state);

struct Placement {
  std::string data_source;
  State state = State::Absent;

  bool is_local() const { return data_source == kLocal; }
};

std::optional<Placement> placement_of(const std::string& tenant);

/// Whether this database has the tenant.
bool is_listed(const std::string& tenant);

/// Throws Code::TenantElsewhere, with its address, if the tenant is on another data source.
void refuse_if_elsewhere(const std::string& tenant);

}  // namespace metagraph::pg
