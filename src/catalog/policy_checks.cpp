#include "metagraph/catalog/policy_checks.h"

#include <algorithm>

#include "metagraph/base/text.h"
#include "metagraph/types/names.h"

namespace metagraph::catalog {
namespace {

using types::Category;

constexpr std::size_t kMostItems = 1000;
constexpr std::size_t kLongestItem = 4096;

[[noreturn]] void reject(const Policy& policy, std::string_view problem, std::string hint = {}) {
  throw Error(Code::InvalidParameters, cat("policy ", in_quotes(policy.name), ": ", problem),
              std::move(hint));
}

void check_fit(const Policy& policy, Privilege privilege) {
  const PrivilegeInfo& info = info_of(privilege);
  const PolicyConditions& where = policy.where;
  const auto check = [&](const Patterns& given, std::string_view argument, bool fits) {
    if (!given || fits) return;
    reject(policy, cat(argument, " cannot narrow the privilege ", info.name),
           "Give that privilege a policy of its own.");
  };
  check(where.types, "types", info.held_on != HeldOn::Tenant);
  check(where.names, "names", info.held_on == HeldOn::Entity);
  check(where.tags, "tags", info.held_on == HeldOn::Entity);
  check(where.subjects, "subjects", info.subject != SubjectKind::None);
  if (privilege == Privilege::DataRead && policy.effect != PolicyEffect::Deny) {
    reject(policy, "data-read can only be denied", "GRANT gives access to a table.");
  }
}

void check_size(const Policy& policy, const NameList& list) {
  const auto is_long = [](const std::string& item) { return item.size() > kLongestItem; };
  if (list && (list->size() > kMostItems || std::ranges::any_of(*list, is_long))) {
    throw Error(Code::LimitExceeded,
                cat("policy ", in_quotes(policy.name), ": a list can have at most ", kMostItems,
                    " items of ", kLongestItem, " bytes"));
  }
}

void check_pattern(const Policy& policy, const std::string& pattern, Session& session) {
  try {
    if (!is_plain_name(pattern)) session.matches_pattern(pattern, "");
  } catch (const Error& error) {
    if (error.code() != Code::InvalidPattern) throw;
    throw Error(error.code(), cat("policy ", in_quotes(policy.name), ": ", error.message()),
                "A pattern is a regular expression, in which \".*\" stands for any text.");
  }
}

// A pattern that is meant for the names of types.
struct TypePattern {
  const std::string& text;
  std::string_view argument;
  std::vector<std::string_view> names;  // Of the types that it could mean.

  std::string complaint() const {
    return cat(in_quotes(text), " in ", argument, " matches no type that fits there");
  }
};

std::vector<TypePattern> type_patterns(const Policy& policy, const types::Registry& types) {
  std::vector<Category> of_subjects;
  bool is_about_types = false;
  bool has_free_subjects = false;
  for (const Privilege privilege : policy.privileges.members()) {
    const SubjectKind kind = info_of(privilege).subject;
    if (kind == SubjectKind::Tag) of_subjects.push_back(Category::Classification);
    if (kind == SubjectKind::Relationship) of_subjects.push_back(Category::Relationship);
    if (kind == SubjectKind::BusinessMetadata) of_subjects.push_back(Category::BusinessMetadata);
    is_about_types |= kind == SubjectKind::Type;
    has_free_subjects |= kind == SubjectKind::Type || kind == SubjectKind::Label;
  }
  std::vector<TypePattern> found;
  const auto add = [&](const Patterns& patterns, std::string_view argument,
                       const std::vector<Category>& categories) {
    if (!patterns) return;
    std::vector<std::string_view> names;
    for (const types::Type& type : types.all()) {
      if (categories.empty() || std::ranges::count(categories, type.def.category) > 0) {
        names.emplace_back(type.name());
      }
    }
    for (const std::string& text : *patterns) found.push_back({text, argument, names});
  };
  add(policy.where.types, "types",
      is_about_types ? std::vector<Category>() : std::vector{Category::Entity});
  add(policy.where.tags, "tags", {Category::Classification});
  if (!has_free_subjects) add(policy.where.subjects, "subjects", of_subjects);
  return found;
}

bool matches_some(const TypePattern& pattern, RegexMatcher regex) {
  return std::ranges::any_of(pattern.names, [&](std::string_view name) {
    return matches_any({&pattern.text, 1}, name, regex);
  });
}

}  // namespace

void check_form(const Policy& policy, Session& session) {
  if (policy.name.empty() || policy.name.size() > kLongestPolicyName) {
    throw Error(Code::InvalidParameters, cat("the policy name ", in_quotes(policy.name),
                                             " is not 1 to ", kLongestPolicyName, " bytes long"));
  }
  if (policy.privileges.empty()) reject(policy, "it names no privilege");
  for (const Privilege privilege : policy.privileges.members()) check_fit(policy, privilege);
  check_size(policy, policy.roles);
  check_size(policy, policy.except_roles);
  const PolicyConditions& where = policy.where;
  for (const Patterns* patterns : {&where.types, &where.names, &where.tags, &where.subjects,
                                   &where.covered_tags, &where.categories}) {
    check_size(policy, *patterns);
    if (!*patterns) continue;
    for (const std::string& pattern : **patterns) check_pattern(policy, pattern, session);
  }
}

void check_type_names(const Policy& policy, const types::Registry& types) {
  for (const TypePattern& pattern : type_patterns(policy, types)) {
    if (!is_plain_name(pattern.text) || matches_some(pattern, nullptr)) continue;
    throw Error(Code::TypeNotFound,
                cat("policy ", in_quotes(policy.name), ": ", pattern.complaint()),
                types::did_you_mean(pattern.text, pattern.names));
  }
}

std::vector<std::string> unmatched_patterns(const Policy& policy, const types::Registry& types,
                                            RegexMatcher regex) {
  std::vector<std::string> complaints;
  for (const TypePattern& pattern : type_patterns(policy, types)) {
    if (!matches_some(pattern, regex)) complaints.push_back(pattern.complaint());
  }
  return complaints;
}

}  // namespace metagraph::catalog
