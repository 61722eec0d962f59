// The SQL functions that make, drop and list policies.
#include <algorithm>
#include <set>

#include "metagraph/base/text.h"
#include "metagraph/catalog/policy_checks.h"
#include "metagraph/formats/atlas_policies.h"
#include "metagraph/pg/call.h"
#include "metagraph/pg/data_guard.h"
#include "metagraph/pg/guard.h"
#include "metagraph/pg/session.h"
#include "metagraph/pg/tenant_schema.h"
#include "metagraph/pg/text_rules.h"
#include "metagraph/pg/tracking_map.h"
#include "metagraph/types/names.h"

namespace metagraph::pg {
namespace {

using catalog::NameList;
using catalog::Policy;
using catalog::Privilege;

// It waits for writers as a change of types does, so that none commits under the old policies.
void edit_policies(Call& call,
                   const std::function<void(TableSession&, std::vector<Policy>&)>& edit) {
  with_session(call.tenant(), Purpose::ChangeTypes, Level::Admin, [&](TableSession& session) {
    std::vector<Policy> policies = *session.policies();
    const bool was_guarded = std::ranges::any_of(policies, &Policy::is_on_data);
    edit(session, policies);
    if (!catalog::write_policies(session, policies)) return;
    const bool is_guarded = std::ranges::any_of(policies, &Policy::is_on_data);
    set_data_guard(session.tenant().names, is_guarded);
    if (was_guarded || is_guarded) announce_change();
  });
}

NameList list_of(const Call& call, int argument, std::string_view name) {
  if (call.is_null(argument)) return std::nullopt;
  const std::vector<std::string_view> items = call.strings(argument);
  if (items.empty()) {
    throw Error(Code::InvalidParameters, cat(name, " is empty, and would match nothing"),
                "Pass NULL for no condition.");
  }
  return std::vector<std::string>(items.begin(), items.end());
}

Policy policy_of(const Call& call) {
  Policy policy{.name = std::string(call.bytes(0)),
                .effect = catalog::effect_called(call.bytes(1)),
                .roles = list_of(call, 3, "roles"),
                .except_roles = list_of(call, 4, "except_roles"),
                .where = {list_of(call, 5, "types"), list_of(call, 6, "names"),
                          list_of(call, 7, "tags"), list_of(call, 8, "subjects")},
                .description = std::string(call.bytes_or_empty(9))};
  for (const std::string_view name : call.strings(2)) {
    policy.privileges.add(catalog::privilege_called(name));
  }
  return policy;
}

// Why it may do less than it says.
std::vector<std::string> problems_of(const Policy& policy, TableSession& session) {
  std::vector<std::string> problems =
      catalog::unmatched_patterns(policy, session.types(), matches_cached_pattern);
  for (const std::string& role : missing_roles(policy)) {
    problems.push_back(cat("role ", in_quotes(role), " does not exist"));
  }
  if (!policy.is_on_data()) return problems;
  if (!is_guarding_data()) problems.emplace_back("metagraph is not in shared_preload_libraries");
  if (tracked_by(session.tenant().names.tenant()).schemas.empty()) {
    problems.emplace_back("the tenant tracks no schema");
  }
  return problems;
}

void check_new(const Policy& policy, TableSession& session) {
  catalog::check_form(policy, session);
  catalog::check_type_names(policy, session.types());
  if (const std::vector<std::string> missing = missing_roles(policy); !missing.empty()) {
    guarded([&] { return get_role_oid(missing.front().c_str(), false); });
  }
  if (policy.is_on_data() && !is_guarding_data()) {
    throw Error(Code::NotPreloaded,
                cat("policy ", in_quotes(policy.name),
                    " is on data, and cannot be enforced unless metagraph is preloaded"),
                "Add metagraph to shared_preload_libraries, and restart the server.");
  }
  const std::string about = cat("policy ", in_quotes(policy.name), ": ");
  for (const std::string& problem : problems_of(policy, session)) warn(about + problem);
  for (const std::string& name : policy.where.names.value_or(std::vector<std::string>())) {
    if (!name.starts_with('%') && !name.ends_with('%')) continue;
    warn(cat(about, "the \"%\" in ", in_quotes(name), " matches only itself"),
         "A pattern is a regular expression, in which \".*\" stands for any text.");
  }
}

Field field_of(const NameList& list, Arena& arena) {
  if (!list) return {};
  return std::span<const std::string_view>(
      arena.make<std::pmr::vector<std::string_view>>(list->begin(), list->end(), &arena));
}

}  // namespace

METAGRAPH_FUNCTION(create_policy) {
  const Policy policy = policy_of(call);
  edit_policies(call, [&](TableSession& session, std::vector<Policy>& policies) {
    check_new(policy, session);
    const auto stored = std::ranges::find(policies, policy.name, &Policy::name);
    if (stored == policies.end()) return policies.push_back(policy);
    if (!call.boolean(10) && !stored->says_the_same(policy)) {
      throw Error(Code::PolicyExists,
                  cat("policy ", in_quotes(policy.name), " exists, and says something else"),
                  "Pass replace => true.");
    }
    *stored = policy;
  });
  call.set_result(std::string_view(policy.name));
}

METAGRAPH_FUNCTION(drop_policy) {
  const std::string_view name = call.bytes(0);
  edit_policies(call, [&](TableSession&, std::vector<Policy>& policies) {
    if (std::erase_if(policies, [&](const Policy& each) { return each.name == name; }) > 0) return;
    std::vector<std::string_view> names;
    for (const Policy& each : policies) names.emplace_back(each.name);
    throw Error(Code::PolicyNotFound, cat("policy ", in_quotes(name), " does not exist"),
                types::did_you_mean(name, names));
  });
}

METAGRAPH_FUNCTION(import_policies) {
  edit_policies(call, [&](TableSession& session, std::vector<Policy>& policies) {
    const auto [imported, warnings] = formats::read_atlas_policies(call.json(0), session);
    std::erase_if(policies, [](const Policy& each) {
      return each.name.starts_with(formats::kAtlasPolicyPrefix);
    });
    std::set<std::string> missing;
    for (const Policy& policy : imported) {
      catalog::check_form(policies.emplace_back(policy), session);
      for (std::string& role : missing_roles(policy)) missing.insert(std::move(role));
    }
    for (const std::string& warning : warnings) warn(warning);
    for (const std::string& role : missing) {
      warn(cat("role ", in_quotes(role), " does not exist"),
           "Its grants will hold once it is created and given a level.");
    }
    call.set_result(static_cast<std::int32_t>(imported.size()));
  });
}

METAGRAPH_FUNCTION(list_policies) {
  with_session(call.tenant(), Purpose::Read, Level::Admin, [&](TableSession& session) {
    for (const Policy& policy : *session.policies()) {
      std::vector<std::string_view> privileges;
      for (const Privilege each : policy.privileges.members()) {
        privileges.push_back(info_of(each).name);
      }
      std::string problems;
      for (const std::string& each : problems_of(policy, session)) {
        problems += cat(problems.empty() ? "" : "; ", each);
      }
      const catalog::PolicyConditions& where = policy.where;
      Arena row;
      call.add_row({unless_empty(policy.name), name_of(policy.effect),
                    std::span<const std::string_view>(privileges), field_of(policy.roles, row),
                    field_of(policy.except_roles, row), field_of(where.types, row),
                    field_of(where.names, row), field_of(where.tags, row),
                    field_of(where.subjects, row), field_of(where.covered_tags, row),
                    field_of(where.categories, row), where.end == 0 ? Field() : where.end,
                    unless_empty(policy.description), Instant{policy.set_at},
                    unless_empty(policy.set_by), unless_empty(problems)});
    }
  });
}

}  // namespace metagraph::pg
