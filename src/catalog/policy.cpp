#include "metagraph/catalog/policy.h"

#include <map>

#include "metagraph/base/interrupt.h"
#include "metagraph/base/text.h"
#include "metagraph/catalog/configuration.h"
#include "metagraph/graph/cells.h"

namespace metagraph::catalog {
namespace {

constexpr Bytes kKey = "policies";
constexpr char kVersion = 1;

// Its lists, in the order in which they are stored.
auto lists_of(auto& policy) {
  auto& where = policy.where;
  return std::array{&policy.roles, &policy.except_roles, &where.types,        &where.names,
                    &where.tags,   &where.subjects,      &where.covered_tags, &where.categories};
}

std::string encode(const Policy& policy) {
  std::string out{kVersion, static_cast<char>(policy.effect), static_cast<char>(policy.where.end)};
  put_varint(out, policy.privileges.bits());
  for (const NameList* list : lists_of(policy)) {
    put_varint(out, *list ? (*list)->size() + 1 : 0);
    if (!*list) continue;
    for (const std::string& each : **list) put_sized(out, each);
  }
  put_sized(out, policy.description);
  put_signed(out, policy.set_at);
  put_sized(out, policy.set_by);
  return out;
}

Policy decode(const kcv::Cell& cell) {
  ByteReader reader(cell.value);
  if (reader.byte() != kVersion) throw_damaged("a policy has an unknown version");
  Policy policy{std::string(cell.column), static_cast<PolicyEffect>(reader.byte())};
  if (policy.effect > PolicyEffect::Deny) throw_damaged("a policy has an unknown effect");
  policy.where.end = reader.byte();
  policy.privileges = Privileges::from_bits(reader.varint());
  for (NameList* list : lists_of(policy)) {
    std::uint64_t left = reader.varint();
    if (left > 0) list->emplace();
    for (; left > 1; --left) (*list)->emplace_back(reader.sized());
  }
  policy.description = reader.sized();
  policy.set_at = reader.signed_varint();
  policy.set_by = reader.sized();
  return policy;
}

}  // namespace

std::string_view name_of(PolicyEffect effect) {
  constexpr std::array<std::string_view, 3> kNames{"revoke", "grant", "deny"};
  return kNames[static_cast<std::size_t>(effect)];
}

PolicyEffect effect_called(std::string_view name) {
  for (const PolicyEffect each : {PolicyEffect::Revoke, PolicyEffect::Grant, PolicyEffect::Deny}) {
    if (equal_ignoring_case(name, name_of(each))) return each;
  }
  throw Error(Code::InvalidParameters,
              cat("effect is ", in_quotes(name), ", not deny, grant or revoke"));
}

bool Policy::says_the_same(const Policy& other) const {
  return std::tie(name, effect, privileges, roles, except_roles, where, description) ==
         std::tie(other.name, other.effect, other.privileges, other.roles, other.except_roles,
                  other.where, other.description);
}

std::vector<Policy> read_policies(kcv::Store& store) {
  Arena arena;
  std::vector<Policy> policies;
  for (const kcv::Cell& cell :
       kcv::read_slice(store, kcv::StoreId::System, graph::whole_key(kKey), arena)) {
    checkpoint();
    policies.push_back(decode(cell));
  }
  return policies;
}

bool write_policies(Session& session, std::span<const Policy> policies) {
  if (policies.size() > kMostPolicies) {
    throw Error(Code::LimitExceeded, cat("a tenant can have at most ", kMostPolicies, " policies"));
  }
  const std::vector<Policy> stored = read_policies(session.store());
  std::map<std::string_view, const Policy*> left_over;
  for (const Policy& policy : stored) left_over[policy.name] = &policy;

  Arena arena;
  kcv::Mutation mutation;
  const graph::Byline byline = session.byline();
  for (const Policy& policy : policies) {
    checkpoint();
    const auto before = left_over.extract(policy.name);
    if (before && before.mapped()->says_the_same(policy)) continue;
    Policy stamped = policy;
    stamped.set_at = byline.at;
    stamped.set_by = byline.role;
    mutation.put.push_back({{kKey, policy.name}, arena.copy(encode(stamped))});
  }
  for (const auto& [name, policy] : left_over) mutation.erased.push_back({kKey, name});
  if (mutation.put.empty() && mutation.erased.empty()) return false;

  const Guid version = session.guid_maker().next();
  if (policies.empty()) {
    mutation.erased.push_back(kPoliciesVersionAddress);
  } else {
    mutation.put.push_back({kPoliciesVersionAddress, version.bytes()});
  }
  session.store().mutate(kcv::StoreId::System, mutation, 0);
  return true;
}

}  // namespace metagraph::catalog
