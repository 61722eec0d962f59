#include "metagraph/pg/tenant_cache.h"

#include <algorithm>
#include <list>

#include "metagraph/catalog/type_store.h"

namespace metagraph::pg {

TenantCache& TenantCache::of(const std::string& tenant) {
  constexpr std::size_t kMostTenants = 32;
  static auto* const recent = new std::list<TenantCache>;
  const auto found = std::ranges::find(*recent, tenant, &TenantCache::tenant_);
  if (found != recent->end()) {
    recent->splice(recent->begin(), *recent, found);
    return recent->front();
  }
  if (recent->size() == kMostTenants) {
    recent->back().statements_.clear();
    recent->pop_back();
  }
  return recent->emplace_front(tenant);
}

const types::Registry& TenantCache::types(const catalog::Configuration& configuration,
                                          kcv::Store& store) {
  if (!types_ || types_version_ != configuration.types_version) {
    types_ = nullptr;
    grades_.reset();
    types_version_ = configuration.types_version;
    types_ = catalog::read_types(store);
  }
  return *types_;
}

catalog::Grades TenantCache::grades(const catalog::Configuration& configuration,
                                    kcv::Store& store) {
  const types::Registry& present = types(configuration, store);
  if (!grades_) grades_ = catalog::grades_in_use(present);
  return *grades_;
}

Policies TenantCache::policies(const catalog::Configuration& configuration, kcv::Store& store) {
  if (policies_version_ != configuration.policies_version) {
    policies_ = std::make_shared<std::vector<catalog::Policy>>(catalog::read_policies(store));
    policies_version_ = configuration.policies_version;
  }
  return policies_;
}

}  // namespace metagraph::pg
