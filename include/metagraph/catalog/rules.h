// Decides, from a role's level and the policies that concern it, what the role may do.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "metagraph/catalog/policy.h"
#include "metagraph/catalog/profiles.h"

namespace metagraph::catalog {

/// Whether a regular expression of Java's matches all of a text.
using RegexMatcher = bool (*)(std::string_view pattern, std::string_view text);

/// Whether it has none of the characters that are special in a regular expression.
bool is_plain_name(std::string_view pattern);

/// As policy.h defines it for Patterns.
bool matches_any(std::span<const std::string> patterns, std::string_view text, RegexMatcher regex);

/// A use of a privilege. What is left out is not known, and the ruling may then stay open.
struct Use {
  Privilege privilege = Privilege::EntityRead;
  const Profile* entity = nullptr;
  /// The type that a type's privilege is used on, or that of an entity without a profile.
  const types::Type* type = nullptr;
  std::optional<std::string_view> subject;
  const types::Type* tag = nullptr;  ///< The subject, if it is one.
  int end = 0;                       ///< Which end of a relationship the entity is: 1 or 2.

  static Use of_type(Privilege privilege, const types::Type& type) {
    return {.privilege = privilege, .type = &type, .subject = type.name()};
  }
  static Use of_tag(Privilege privilege, const Profile* entity, const types::Type& tag) {
    return {.privilege = privilege, .entity = entity, .subject = tag.name(), .tag = &tag};
  }
};

struct Ruling {
  std::optional<bool> allows;        ///< None if that depends on what the use left out.
  const Policy* policy = nullptr;    ///< What decided, or may; nullptr if it was the level.
  const types::Type* tag = nullptr;  ///< The entity's tag that the policy named, or none covered.

  bool is_allowed() const { return allows == true; }
};

/// It must be used with one version of the types, since it remembers which match.
class Rules {
 public:
  /// The policies must outlive it.
  Rules(Level level, std::vector<const Policy*> policies, RegexMatcher regex)
      : level_(level), policies_(std::move(policies)), regex_(regex) {}

  Level level() const { return level_; }

  Ruling rule(const Use& use);

  /// Whether there is any use of one of them that it might allow.
  bool may_ever(Privileges privileges);

  /// The same rules with only the denials that name this tag, among their tags or subjects.
  Rules denials_naming(const types::Type& tag);

  void forget_types() { type_matches_.clear(); }

 private:
  enum class Match : std::uint8_t { No, Maybe, Yes };

  struct Finding {
    Match match = Match::No;
    const Policy* policy = nullptr;
    const types::Type* tag = nullptr;
  };

  bool matches_type(const Patterns& patterns, const types::Type& type);
  Finding apply(const Policy& policy, const Use& use);
  Finding strongest(PolicyEffect effect, const Use& use);
  Finding grant_for(const Use& use);

  Level level_;
  std::vector<const Policy*> policies_;
  RegexMatcher regex_;
  std::map<std::pair<const Patterns*, graph::Symbol>, bool> type_matches_;
};

/// Why, as a clause: `policy "pii" denies it on what is tagged "PII"`.
std::string reason_for(const Ruling& ruling, Privilege privilege, Level level);

}  // namespace metagraph::catalog
