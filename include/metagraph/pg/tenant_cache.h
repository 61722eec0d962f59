// What a connection keeps of its tenants between calls.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "metagraph/catalog/configuration.h"
#include "metagraph/catalog/indexing.h"
#include "metagraph/pg/policy_roles.h"
#include "metagraph/pg/statements.h"
#include "metagraph/types/registry.h"

namespace metagraph::pg {

/// It needs no invalidation: whatever `configuration` has in another version is read from `store`
/// again.
class TenantCache {
 public:
  /// It may evict another tenant's. Sessions do not nest, so none is using that one.
  static TenantCache& of(const std::string& tenant);

  explicit TenantCache(std::string tenant) : tenant_(std::move(tenant)) {}

  Statements& statements() { return statements_; }
  const types::Registry& types(const catalog::Configuration& configuration, kcv::Store& store);
  catalog::Grades grades(const catalog::Configuration& configuration, kcv::Store& store);
  Policies policies(const catalog::Configuration& configuration, kcv::Store& store);

  /// True the first time that it is asked.
  bool is_first_use() { return std::exchange(is_unused_, false); }

 private:
  std::string tenant_;
  Statements statements_;
  std::string types_version_;
  std::shared_ptr<const types::Registry> types_;
  std::optional<catalog::Grades> grades_;
  std::string policies_version_;
  Policies policies_ = std::make_shared<std::vector<catalog::Policy>>();
  bool is_unused_ = true;
};

}  // namespace metagraph::pg
