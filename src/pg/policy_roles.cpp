#include "metagraph/pg/policy_roles.h"

#include <algorithm>

#include "metagraph/base/interrupt.h"
#include "metagraph/pg/guard.h"

namespace metagraph::pg {
namespace {

// No role can have this name.
constexpr std::string_view kEveryone = "public";

Oid role_called(const std::string& name) {
  return guarded([&] { return get_role_oid(name.c_str(), true); });
}

bool is_among(Oid role, const std::vector<std::string>& names) {
  return std::ranges::any_of(names, [&](const std::string& name) {
    checkpoint();
    const Oid named = role_called(name);
    return name == kEveryone ||
           (named != InvalidOid && guarded([&] { return has_privs_of_role(role, named); }));
  });
}

}  // namespace

bool concerns(const catalog::Policy& policy, Oid role) {
  return (!policy.roles || is_among(role, *policy.roles)) &&
         !(policy.except_roles && is_among(role, *policy.except_roles));
}

std::vector<const catalog::Policy*> on_metadata_for(const Policies& policies, Oid role) {
  std::vector<const catalog::Policy*> found;
  for (const catalog::Policy& policy : *policies) {
    const bool is_data_only =
        policy.privileges == catalog::Privileges{catalog::Privilege::DataRead};
    if (!is_data_only && concerns(policy, role)) found.push_back(&policy);
  }
  return found;
}

std::vector<std::string> missing_roles(const catalog::Policy& policy) {
  std::vector<std::string> missing;
  for (const catalog::NameList* names : {&policy.roles, &policy.except_roles}) {
    if (!*names) continue;
    std::ranges::copy_if(**names, std::back_inserter(missing), [](const std::string& name) {
      return name != kEveryone && role_called(name) == InvalidOid;
    });
  }
  return missing;
}

}  // namespace metagraph::pg
