// A tenant's policies, and how they lie in cells. docs/storage.md describes the same format.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "metagraph/catalog/privileges.h"
#include "metagraph/catalog/session.h"

namespace metagraph::catalog {

/// In rising strength: a revocation takes away what the level gives, a grant gives whatever the
/// level and revocations say, and a denial overrides all.
enum class PolicyEffect : std::uint8_t { Revoke, Grant, Deny };

/// "revoke", "grant" or "deny".
std::string_view name_of(PolicyEffect effect);
/// The reverse, in any case. Throws Code::InvalidParameters.
PolicyEffect effect_called(std::string_view name);

/// An absent list is no condition, and an empty one is never met.
using NameList = std::optional<std::vector<std::string>>;

/// A text matches a pattern if they are equal but for case, or if the pattern is a regular
/// expression of Java's that matches all of it.
using Patterns = NameList;

/// All must hold. Types and tags also match by their supertypes.
struct PolicyConditions {
  Patterns types;
  Patterns names;
  Patterns tags;  ///< The entity shows one of them, directly or as a copy.
  Patterns subjects;
  /// Makes a grant cover only these of an entity's tags. Other grants must cover the rest.
  Patterns covered_tags;
  Patterns categories;  ///< Of a type.
  int end = 0;          ///< 1 or 2 if it is about just that end of a relationship.

  bool operator==(const PolicyConditions&) const = default;
};

struct Policy {
  std::string name;
  PolicyEffect effect = PolicyEffect::Deny;
  Privileges privileges;
  NameList roles;
  NameList except_roles;
  PolicyConditions where;
  std::string description;
  graph::Time set_at = 0;
  std::string set_by;

  bool is_on_data() const { return privileges.has(Privilege::DataRead); }
  /// Whether they are the same but for when and by whom they were set.
  bool says_the_same(const Policy& other) const;
};

constexpr std::size_t kMostPolicies = 10'000;
constexpr std::size_t kLongestPolicyName = 200;

/// In order of their names.
std::vector<Policy> read_policies(kcv::Store& store);

/// Makes these the tenant's only policies, and stamps those that differ. No other writer may be at
/// work in the tenant. Returns whether anything changed.
bool write_policies(Session& session, std::span<const Policy> policies);

}  // namespace metagraph::catalog
