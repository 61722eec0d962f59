#include "metagraph/types/draft.h"

#include <limits>
#include <utility>

#include "check_definition.h"
#include "metagraph/base/interrupt.h"
#include "metagraph/types/names.h"
#include "update_rules.h"

namespace metagraph::types {
namespace {

void stamp_new(TypeDef& def, const Author& author) {
  if (!def.guid) def.guid = author.new_guid();
  if (def.description.empty()) def.description = def.name;
  if (def.type_version.empty()) def.type_version = "1.0";
  if (def.version == 0) def.version = 1;
  if (def.create_time == 0) def.create_time = author.time;
  if (def.update_time == 0) def.update_time = author.time;
  def.created_by = author.user;
  def.updated_by = author.user;
}

void carry_over(const TypeDef& old, TypeDef& def) {
  if (def.description.empty()) def.description = old.description;
  if (def.type_version.empty()) def.type_version = old.type_version;
  if (def.service_type.empty()) def.service_type = old.service_type;
  def.guid = old.guid;
  def.version = old.version;
  def.create_time = old.create_time;
  def.update_time = old.update_time;
  def.created_by = old.created_by;
  def.updated_by = old.updated_by;
}

void stamp_changed(TypeDef& def, const Author& author) {
  // A client may have created the type with any version.
  if (def.version < std::numeric_limits<std::int64_t>::max()) ++def.version;
  def.update_time = author.time;
  def.updated_by = author.user;
}

std::string hint_for_missing(const Registry& registry, const TypeDef& def) {
  std::vector<std::string_view> candidates;
  for (const Type& type : registry.all()) {
    if (type.def.category == def.category) candidates.emplace_back(type.name());
  }
  return did_you_mean(def.name, candidates);
}

}  // namespace

Draft::Draft(const Registry& current, const Author& author)
    : current_(current), author_(author), defs_(current.definitions()) {
  for (const TypeDef& def : defs_) {
    if (def.guid) names_by_guid_.emplace(*def.guid, def.name);
  }
}

void Draft::create(TypeDef def) {
  if (!claim_name(def)) return;
  if (const Type* existing = current_.find(def.name)) {
    const Category category = existing->def.category;
    if (category == def.category) {
      report_.error({def}, Code::TypeExists, "already exists", "Use update_types to change it.");
    } else {
      report_.error({def}, Code::TypeExists,
                    cat("already exists as ", noun_with_article(category)));
    }
    return;
  }
  normalize(def);
  stamp_new(def, author_);
  if (const auto [owner, is_new] = names_by_guid_.emplace(*def.guid, def.name); !is_new) {
    report_.error({def}, Code::TypeExists,
                  cat("has the guid ", def.guid->to_string(), ", which belongs to type ",
                      in_quotes(owner->second)),
                  "Leave the guid out to get a new one.");
  }
  if (def.category == Category::Struct && def.attributes.empty()) {
    report_.error({def}, Code::BadRequest, "has no attributeDefs");
  }
  defs_.push_back(std::move(def));
}

void Draft::update(TypeDef def) {
  const Type* type = find_updated(def);
  if (type == nullptr) {
    // It joins the draft all the same, or the definitions that use it would be reported too.
    if (!def.name.empty() && claim_name(def)) defs_.push_back(std::move(def));
    return;
  }
  if (def.name.empty()) def.name = type->name();
  if (!check_identity(type->def, def, report_) || !claim_name(def)) return;
  normalize(def);
  drop_attributes_that_became_ends(*type, def);
  check_update(type->def, def, report_);
  overwrite(*type, std::move(def));
}

void Draft::replace(const Type& type, TypeDef def) {
  if (!claim_name(def)) return;
  normalize(def);
  overwrite(type, std::move(def));
}

Change Draft::finish() {
  Change change;
  change.registry = Registry::resolve(std::move(defs_), current_.symbols(), problems_);
  if (report_.failed()) change.registry = nullptr;
  std::erase_if(problems_, [&](const Problem& problem) {
    return problem.severity == Severity::Warning && !requested_.contains(problem.type_name);
  });
  change.problems = std::move(problems_);
  return change;
}

bool Draft::claim_name(const TypeDef& def) {
  checkpoint();
  const auto [first, is_new] = requested_.emplace(def.name, def.category);
  if (is_new || def.name.empty()) return true;
  report_defined_twice(first->second, def, report_);
  return false;
}

const Type* Draft::find_updated(const TypeDef& def) {
  const Type* named = current_.find(def.name);
  if (def.guid) {
    const auto owner = names_by_guid_.find(*def.guid);
    const Type* type = owner == names_by_guid_.end() ? nullptr : current_.find(owner->second);
    if (type != nullptr) return type;
    report_.error({def}, Code::TypeGuidNotFound,
                  cat("has the guid ", def.guid->to_string(), ", which no stored type has"),
                  "Leave the guid out to find the type by its name.");
  } else if (named == nullptr) {
    report_.error({def}, Code::TypeNotFound, "does not exist",
                  report_.can_afford_hint() ? hint_for_missing(current_, def) : "");
  }
  return named;
}

void Draft::overwrite(const Type& type, TypeDef def) {
  carry_over(type.def, def);
  if (def == type.def) return;
  stamp_changed(def, author_);
  defs_[&type - current_.all().data()] = std::move(def);
}

}  // namespace metagraph::types
