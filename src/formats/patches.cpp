#include "patches.h"

#include <algorithm>
#include <array>
#include <initializer_list>
#include <unordered_set>
#include <utility>

#include "metagraph/base/interrupt.h"
#include "metagraph/base/json_text.h"
#include "metagraph/base/text.h"
#include "metagraph/types/definition_json.h"
#include "metagraph/types/draft.h"
#include "metagraph/types/names.h"

namespace metagraph::formats {
namespace {

using types::AttributeDef;
using types::Category;
using types::TypeDef;

// What an action works with. Those that fail say why through the draft.
struct Patching {
  const types::Registry& registry;
  const types::Type& type;
  json::Value patch;
  TypeDef payload;
  TypeDef def;  // The type's, at its new typeVersion.
  types::Draft& draft;
  std::string reason_to_skip = {};

  void update() { draft.update(std::move(def)); }
  void fail(Code code, std::string_view predicate) {
    draft.report().error({type.def}, code, predicate);
  }
  void reject_parameter(std::string_view key, json::Value value) {
    fail(Code::InvalidPatch,
         cat("cannot take ", json::excerpt(value), " as the parameter ", in_quotes(key)));
  }
};

// Saving keeps the last of each name, so appending also replaces.
template <typename Item>
void append(std::vector<Item>& items, const std::vector<Item>& more) {
  items.insert(items.end(), more.begin(), more.end());
}

void add_attributes(Patching& p) {
  append(p.def.attributes, p.payload.attributes);
  p.update();
}

void add_elements(Patching& p) {
  append(p.def.elements, p.payload.elements);
  p.update();
}

void add_supertypes(Patching& p) {
  if (p.payload.super_types.empty()) {
    p.reason_to_skip = "the patch has no superTypes";
    return;
  }
  append(p.def.super_types, p.payload.super_types);
  p.update();
}

void set_service_type(Patching& p) {
  p.def.service_type = p.payload.service_type;
  p.update();
}

void merge_options(Patching& p) {
  if (p.payload.options.empty())
    p.fail(Code::InvalidPatch, "gets no typeDefOptions from the patch");
  for (const auto& [key, value] : p.payload.options) p.def.options[key] = value;
  p.update();
}

// Whether every stored instance can be given the attribute's default.
bool can_be_filled_in(const AttributeDef& attribute) {
  const auto kind = types::built_in_kind(attribute.type_name);
  return kind && *kind != types::Kind::Reference && !attribute.is_unique &&
         !attribute.default_value.value_or("").empty();
}

void add_mandatory_attributes(Patching& p) {
  std::unordered_set<std::string> taken;
  for (const AttributeDef& attribute : p.def.attributes)
    taken.insert(types::folded(attribute.name));
  for (const AttributeDef& attribute : p.payload.attributes) {
    checkpoint();
    if (!attribute.is_optional && can_be_filled_in(attribute) &&
        !taken.contains(types::folded(attribute.name))) {
      p.def.attributes.push_back(attribute);
    }
  }
  if (p.def.attributes.size() == p.type.def.attributes.size()) {
    p.reason_to_skip =
        "the patch has no new attribute that is mandatory, primitive, not unique and has a default";
    return;
  }
  p.draft.replace(p.type, std::move(p.def));
}

bool set_metadata(AttributeDef& attribute, std::string_view key, json::Value value) {
  if (equal_ignoring_case(key, "searchWeight")) {
    const std::int64_t weight = value.integer().value_or(0);
    if (weight != -1 && (weight < 1 || weight > 10)) return false;
    attribute.search_weight = static_cast<std::int32_t>(weight);
    return true;
  }
  if (equal_ignoring_case(key, "indexType")) {
    attribute.index_type = value.text();
    return value.text() == "DEFAULT" || value.text() == "STRING";
  }
  // An index can be given up, but a patch cannot build one.
  attribute.is_indexable = attribute.is_indexable && value.is_true();
  return equal_ignoring_case(key, "isIndexable") && value.kind() == json::Kind::Boolean;
}

void update_attribute_metadata(Patching& p) {
  const std::string_view name = p.patch["attributeName"].text();
  for (AttributeDef& attribute : p.def.attributes) {
    if (!equal_ignoring_case(attribute.name, name)) continue;
    for (const auto& [key, value] : p.patch["params"].members()) {
      checkpoint();
      if (!value.is_null() && !set_metadata(attribute, key, value)) p.reject_parameter(key, value);
    }
  }
  p.update();
}

// Stored edges keep their label, which the attributes that are about to go have decided so far.
void pin_label(Patching& p) {
  const std::string_view given = p.patch["params"]["relationshipLabel"].text();
  const auto& [first, second] = p.def.ends;
  if (!given.empty()) {
    p.def.relationship_label = given;
  } else if (first.is_legacy && second.is_legacy) {
    p.fail(Code::PatchNeedsLabel, "has two legacy ends, so the patch needs a relationshipLabel");
  } else if (first.is_legacy || second.is_legacy) {
    p.def.relationship_label = p.registry.symbols().name(p.type.end_links[0].label);
  }
}

void remove_end_attributes(Patching& p, const std::string& holder) {
  const types::Type& type = p.registry.require(holder);
  TypeDef def = type.def;
  std::erase_if(def.attributes, [&](const AttributeDef& attribute) {
    return std::any_of(p.def.ends.begin(), p.def.ends.end(),
                       [&](const types::RelationshipEnd& end) {
                         return end.type == holder && end.name == attribute.name;
                       });
  });
  p.draft.replace(type, std::move(def));
}

void remove_legacy_attributes(Patching& p) {
  const json::Value params = p.patch["params"];
  pin_label(p);
  if (const json::Value category = params["relationshipCategory"]; !category.is_null()) {
    const auto parsed = types::parse_relationship_category(category.text());
    if (!parsed) p.reject_parameter("relationshipCategory", category);
    p.def.relationship_category = parsed.value_or(p.def.relationship_category);
  }
  if (params["swapEnds"].is_true() || equal_ignoring_case(params["swapEnds"].text(), "true")) {
    std::swap(p.def.ends[0], p.def.ends[1]);
  }
  remove_end_attributes(p, p.def.ends[0].type);
  if (p.def.ends[1].type != p.def.ends[0].type) remove_end_attributes(p, p.def.ends[1].type);
  p.draft.replace(p.type, std::move(p.def));
}

constexpr unsigned set_of(std::initializer_list<Category> categories) {
  unsigned bits = 0;
  for (const Category category : categories) bits |= 1U << static_cast<unsigned>(category);
  return bits;
}

struct Action {
  std::string_view name;
  unsigned categories;
  void (*apply)(Patching&);
};

constexpr unsigned kAnyCategory = ~0U;
constexpr unsigned kWithInstances =
    set_of({Category::Entity, Category::Classification, Category::Struct});

constexpr std::array<Action, 9> kActions{{
    {"ADD_ATTRIBUTE", kWithInstances | set_of({Category::Relationship}), add_attributes},
    {"ADD_MANDATORY_ATTRIBUTE", kWithInstances, add_mandatory_attributes},
    {"ADD_SUPER_TYPES", set_of({Category::Entity}), add_supertypes},
    {"REMOVE_LEGACY_REF_ATTRIBUTES", set_of({Category::Relationship}), remove_legacy_attributes},
    {"SET_SERVICE_TYPE", kAnyCategory, set_service_type},
    {"UPDATE_ATTRIBUTE", kWithInstances, add_attributes},
    {"UPDATE_ATTRIBUTE_METADATA", set_of({Category::Entity, Category::Struct}),
     update_attribute_metadata},
    {"UPDATE_ENUMDEF", set_of({Category::Enum}), add_elements},
    {"UPDATE_TYPEDEF_OPTIONS", kAnyCategory, merge_options},
}};

const Action* action_named(std::string_view name) {
  const auto* found = std::ranges::find(kActions, name, &Action::name);
  return found == kActions.end() ? nullptr : found;
}

// A patch spells its payload much as a definition does.
TypeDef read_payload(json::Value patch, const TypeDef& target, types::Reporter& report) {
  Arena arena;
  json::Object def(arena);
  def.add("category", name_of(target.category)).add("name", target.name);
  def.add("options", patch["typeDefOptions"]);
  for (const std::string_view key : {"attributeDefs", "elementDefs", "superTypes", "serviceType"}) {
    def.add(key, patch[key]);
  }
  types::Problems problems;
  types::TypeDefs defs = types::read_definitions(def.value(), problems);
  for (types::Problem& problem : problems) report.add(std::move(problem));
  return std::move(defs.front());
}

bool is_at_version(std::string_view version, std::string_view wanted) {
  return equal_ignoring_case(version, wanted) || version.starts_with(cat(wanted, '.'));
}

struct Result {
  Outcome outcome;
  std::string message = {};
};

Result run(const Action& action, std::shared_ptr<const types::Registry>& registry,
           const types::Type& type, json::Value patch, const types::Author& author) {
  types::Draft draft(*registry, author);
  Patching patching{*registry, type, patch, read_payload(patch, type.def, draft.report()),
                    type.def,  draft};
  patching.def.type_version = patch["updateToVersion"].text();
  action.apply(patching);
  if (!patching.reason_to_skip.empty() && !draft.report().failed()) {
    return {Outcome::Skipped, patching.reason_to_skip};
  }
  const types::Change change = draft.finish();
  for (const types::Problem& problem : change.problems) {
    if (problem.severity == types::Severity::Error) return {Outcome::Failed, problem.message};
  }
  registry = change.registry;
  return {Outcome::Applied};
}

Result try_patch(std::shared_ptr<const types::Registry>& registry, json::Value patch,
                 const types::Author& author) {
  if (!patch.is_object()) {
    return {Outcome::Failed, cat("a patch must be an object, not ", json::excerpt(patch))};
  }
  const Action* action = action_named(patch["action"].text());
  if (action == nullptr) {
    return {Outcome::Failed, cat("the action ", json::excerpt(patch["action"]), " is unknown")};
  }
  const types::Type* type = registry->find(patch["typeName"].text());
  if (type == nullptr) {
    return {Outcome::Failed, cat("type ", json::excerpt(patch["typeName"]), " does not exist")};
  }
  const std::string_view wanted = patch["applyToVersion"].text();
  if (wanted.empty()) return {Outcome::Failed, "the patch has no applyToVersion"};
  if (!is_at_version(type->def.type_version, wanted)) {
    return {Outcome::Skipped, cat(subject(type->def), " is at typeVersion ",
                                  abridged(type->def.type_version), ", not ", abridged(wanted))};
  }
  if ((action->categories & set_of({type->def.category})) == 0) {
    return {Outcome::Failed, cat(action->name, " does not apply to ", subject(type->def))};
  }
  return run(*action, registry, *type, patch, author);
}

}  // namespace

std::string patch_id(json::Value patch) {
  if (const std::string_view id = patch["id"].text(); !id.empty()) return std::string(id);
  return cat(patch["action"].text(), ':', patch["typeName"].text(), ':',
             patch["applyToVersion"].text(), ':', patch["updateToVersion"].text());
}

ModelStep apply_patch(std::shared_ptr<const types::Registry>& registry, json::Value patch,
                      const types::Author& author) {
  auto [outcome, message] = try_patch(registry, patch, author);
  return {std::string(patch["typeName"].text()), patch_id(patch), outcome, std::move(message)};
}

}  // namespace metagraph::formats
