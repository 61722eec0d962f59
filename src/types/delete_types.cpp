#include <unordered_set>
#include <utility>

#include "metagraph/base/interrupt.h"
#include "metagraph/base/text.h"
#include "metagraph/types/changes.h"
#include "metagraph/types/names.h"
#include "metagraph/types/reporter.h"
#include "metagraph/types/uses.h"

namespace metagraph::types {
namespace {

void report_missing(const Registry& registry, std::string_view name, Reporter& report) {
  const bool built_in = built_in_kind(name) || parse_collection(name);
  std::vector<std::string_view> candidates;
  if (!built_in && report.can_afford_hint()) {
    for (const Type& type : registry.all()) candidates.emplace_back(type.name());
  }
  report.add({.type_name = abridged(name),
              .code = built_in ? Code::BuiltInType : Code::TypeNotFound,
              .message = cat("type ", in_quotes(name),
                             built_in ? " is built in and cannot be deleted" : " does not exist"),
              .hint = did_you_mean(name, candidates)});
}

std::string_view in_words(Role role) {
  switch (role) {
    case Role::Supertype:
      return "has it as a supertype";
    case Role::AllowedEntityType:
      return "lists it in entityTypes";
    case Role::End:
      return "has it as an end";
    case Role::AttributeType:
      return "holds it";
    case Role::AppliesTo:
      return "applies to it";
  }
  return {};
}

// Atlas finds a use that has no edge only afterwards, as a name that no longer resolves.
Code code_for(const Use& use) {
  if (!use.has_edge) return Code::TypeNotFound;
  return use.role == Role::End ? Code::TypeHasRelationships : Code::TypeInUse;
}

void report_use(const Type& user, const Use& use, Reporter& report) {
  report.error(
      {use.used->def}, code_for(use),
      cat("cannot be deleted because ", subject(user.def, use.attribute), ' ', in_words(use.role)),
      cat("Delete ", in_quotes(user.name()), " first, or in the same call."));
}

}  // namespace

Change delete_types(const Registry& current, std::span<const std::string> names) {
  Change change;
  Reporter report(change.problems);
  std::unordered_set<const Type*> deleted;
  for (const std::string& name : names) {
    checkpoint();
    if (const Type* type = current.find(name)) {
      deleted.insert(type);
    } else {
      report_missing(current, name, report);
    }
  }
  TypeDefs survivors;
  for (const Type& type : current.all()) {
    checkpoint();
    if (deleted.contains(&type)) continue;
    for (const Use& use : uses_of(current, type)) {
      if (deleted.contains(use.used)) report_use(type, use, report);
    }
    survivors.push_back(type.def);
  }
  if (report.failed()) return change;
  change.registry = Registry::resolve(std::move(survivors), current.symbols(), change.problems);
  std::erase_if(change.problems,
                [](const Problem& problem) { return problem.severity == Severity::Warning; });
  return change;
}

}  // namespace metagraph::types
