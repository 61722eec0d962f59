// The few small cells of system_properties that every call reads first.
#pragma once

#include <string>

#include "metagraph/kcv/shards.h"
#include "metagraph/kcv/store.h"

namespace metagraph::catalog {

/// Its value is new after every change of types, and is never used twice, so it can key a cache.
constexpr kcv::Address kTypesVersionAddress{"configuration", "types"};
/// The same for policies. It is absent while there are none.
constexpr kcv::Address kPoliciesVersionAddress{"configuration", "policies"};

struct Configuration {
  kcv::ShardMap shards;
  std::string types_version;
  std::string policies_version;

  bool operator==(const Configuration&) const = default;
};

/// None if the snapshot is older than the tenant. Throws Code::UnsupportedFormat if the tenant is
/// in a format that this release does not know.
std::optional<Configuration> read_configuration(kcv::Store& store);

/// For a new tenant, which has no types.
void write_configuration(kcv::Store& store, int shards);

/// No other writer may be at work in the tenant.
void write_shard_map(kcv::Store& store, const kcv::ShardMap& map);

}  // namespace metagraph::catalog
