#include "metagraph/catalog/rules.h"

#include <algorithm>

#include "metagraph/base/interrupt.h"
#include "metagraph/base/text.h"

namespace metagraph::catalog {

using types::Type;

bool is_plain_name(std::string_view pattern) {
  return pattern.find_first_of(R"(\^$.|?*+()[]{})") == std::string_view::npos;
}

bool matches_any(std::span<const std::string> patterns, std::string_view text, RegexMatcher regex) {
  return std::ranges::any_of(patterns, [&](const std::string& pattern) {
    checkpoint();
    return pattern == ".*" || equal_ignoring_case(pattern, text) ||
           (!is_plain_name(pattern) && regex(pattern, text));
  });
}

bool Rules::matches_type(const Patterns& patterns, const Type& type) {
  const std::pair key(&patterns, type.symbol);
  if (const auto known = type_matches_.find(key); known != type_matches_.end()) {
    return known->second;
  }
  const auto is_named = [&](const Type* each) {
    return matches_any(*patterns, each->name(), regex_);
  };
  const bool matches = is_named(&type) || std::ranges::any_of(type.ancestors, is_named);
  return type_matches_[key] = matches;
}

Rules::Finding Rules::apply(const Policy& policy, const Use& use) {
  Finding finding{policy.privileges.has(use.privilege) ? Match::Yes : Match::No, &policy};
  const auto test = [&](bool is_condition, bool is_known, const auto& holds) {
    if (!is_condition || finding.match == Match::No) return;
    finding.match = !is_known ? Match::Maybe : holds() ? finding.match : Match::No;
  };
  const PolicyConditions& where = policy.where;
  const Profile* entity = use.entity;
  const Type* type = entity != nullptr ? entity->type : use.type;
  test(where.end != 0, use.end != 0, [&] { return use.end == where.end; });
  test(where.types.has_value(), type != nullptr, [&] { return matches_type(where.types, *type); });
  test(where.categories.has_value(), type != nullptr,
       [&] { return matches_any(*where.categories, name_of(type->def.category), regex_); });
  test(where.tags.has_value(), entity != nullptr, [&] {
    const auto found = std::ranges::find_if(
        entity->tags, [&](const Type* tag) { return matches_type(where.tags, *tag); });
    if (found != entity->tags.end()) finding.tag = *found;
    return finding.tag != nullptr;
  });
  test(where.subjects.has_value(), use.subject.has_value(), [&] {
    return use.tag != nullptr ? matches_type(where.subjects, *use.tag)
                              : matches_any(*where.subjects, *use.subject, regex_);
  });
  test(where.names.has_value(), entity != nullptr,
       [&] { return matches_any(*where.names, entity->name, regex_); });
  return finding;
}

Rules::Finding Rules::strongest(PolicyEffect effect, const Use& use) {
  Finding best;
  for (const Policy* policy : policies_) {
    if (policy->effect != effect) continue;
    if (const Finding finding = apply(*policy, use); finding.match > best.match) best = finding;
    if (best.match == Match::Yes) break;
  }
  return best;
}

// A refusal has the first tag that no grant covers, if that is all that stands in the way.
Rules::Finding Rules::grant_for(const Use& use) {
  Finding best;
  std::vector<const Type*> uncovered;
  if (use.entity != nullptr) uncovered = use.entity->tags;
  for (const Policy* policy : policies_) {
    if (policy->effect != PolicyEffect::Grant) continue;
    Finding finding = apply(*policy, use);
    const Patterns& covered = policy->where.covered_tags;
    if (finding.match == Match::Yes && covered) {
      std::erase_if(uncovered, [&](const Type* tag) { return matches_type(covered, *tag); });
      if (use.entity == nullptr) finding.match = Match::Maybe;
      if (!uncovered.empty()) {
        if (best.match == Match::No) best.tag = uncovered.front();
        continue;
      }
    }
    if (finding.match > best.match) best = finding;
    if (best.match == Match::Yes) break;
  }
  return best;
}

Ruling Rules::rule(const Use& use) {
  const Finding denial = strongest(PolicyEffect::Deny, use);
  if (denial.match == Match::Yes) return {false, denial.policy, denial.tag};

  const bool level_gives = level_ >= info_of(use.privilege).level;
  const Finding revocation = level_gives ? strongest(PolicyEffect::Revoke, use) : Finding();
  Ruling ruling{true};
  if (!level_gives || revocation.match != Match::No) {
    const Finding grant = grant_for(use);
    if (grant.match == Match::Maybe) return {std::nullopt, grant.policy};
    if (grant.match == Match::No) {
      if (revocation.match == Match::Maybe) return {std::nullopt, revocation.policy};
      if (grant.tag != nullptr) return {false, nullptr, grant.tag};
      return {false, revocation.policy, revocation.tag};
    }
    ruling = {true, grant.policy, grant.tag};
  }
  return denial.match == Match::Maybe ? Ruling{std::nullopt, denial.policy} : ruling;
}

bool Rules::may_ever(Privileges privileges) {
  return std::ranges::any_of(privileges.members(),
                             [&](Privilege each) { return rule({each}).allows != false; });
}

Rules Rules::denials_naming(const Type& tag) {
  std::vector<const Policy*> naming;
  for (const Policy* policy : policies_) {
    const auto names = [&](const Patterns& list) { return list && matches_type(list, tag); };
    if (policy->effect == PolicyEffect::Deny &&
        (names(policy->where.tags) || names(policy->where.subjects))) {
      naming.push_back(policy);
    }
  }
  return {Level::Admin, std::move(naming), regex_};
}

std::string reason_for(const Ruling& ruling, Privilege privilege, Level level) {
  const std::string tag = ruling.tag != nullptr ? in_quotes(ruling.tag->name()) : "";
  if (ruling.policy == nullptr) {
    if (ruling.is_allowed()) return cat("the level ", name_of(level), " gives it");
    if (!tag.empty()) return cat("no grant of it covers the tag ", tag);
    return cat("it needs the level ", name_of(info_of(privilege).level), ", or a grant");
  }
  constexpr std::array<std::string_view, 3> kVerbs{"revokes", "grants", "denies"};
  const PolicyEffect effect = ruling.policy->effect;
  return cat("policy ", in_quotes(ruling.policy->name), ' ',
             kVerbs[static_cast<std::size_t>(effect)], " it",
             !ruling.allows ? " in some cases" : "", tag.empty() ? "" : " on what is tagged ", tag,
             ruling.allows && effect == PolicyEffect::Revoke ? ", and no grant gives it back" : "");
}

}  // namespace metagraph::catalog
