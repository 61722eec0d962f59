#include "metagraph/formats/model_files.h"

#include <algorithm>
#include <array>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "metagraph/base/interrupt.h"
#include "metagraph/base/json_text.h"
#include "metagraph/base/text.h"
#include "metagraph/types/definition_json.h"
#include "metagraph/types/draft.h"
#include "metagraph/types/names.h"
#include "patches.h"

namespace metagraph::formats {
namespace {

using RegistryPtr = std::shared_ptr<const types::Registry>;

// Without its leading zeros, so that a zero and a missing part are both empty.
std::string_view pop_version_part(std::string_view& version) {
  std::string_view part = version.substr(0, version.find('.'));
  version.remove_prefix(std::min(part.size() + 1, version.size()));
  part.remove_prefix(std::min(part.find_first_not_of('0'), part.size()));
  return part;
}

// A part orders by the number that it starts with, and then by the text after that.
auto version_part_key(std::string_view part) {
  return std::pair(std::min(part.find_first_not_of("0123456789"), part.size()), part);
}

bool is_later_version(std::string_view version, std::string_view other) {
  while (!version.empty()) {
    checkpoint();
    const auto part = version_part_key(pop_version_part(version));
    const auto other_part = version_part_key(pop_version_part(other));
    if (part != other_part) return part > other_part;
  }
  return false;
}

template <typename Item>
void carry_over(const std::vector<Item>& old, std::vector<Item>& items, std::string Item::*name) {
  std::unordered_set<std::string> listed;
  for (const Item& item : items) listed.insert(types::folded(item.*name));
  for (const Item& item : old) {
    checkpoint();
    if (!listed.contains(types::folded(item.*name))) items.push_back(item);
  }
}

Outcome apply_definition(const types::Registry& current, types::TypeDef def, types::Draft& draft) {
  const types::Type* known = current.find(def.name);
  if (known == nullptr) {
    draft.create(std::move(def));
    return Outcome::Created;
  }
  if (known->def.category == def.category &&
      !is_later_version(def.type_version, known->def.type_version)) {
    return Outcome::Unchanged;
  }
  def.guid.reset();
  carry_over(known->def.attributes, def.attributes, &types::AttributeDef::name);
  carry_over(known->def.elements, def.elements, &types::EnumElement::value);
  draft.update(std::move(def));
  return Outcome::Updated;
}

void note_warnings(const types::Problems& warnings, std::vector<ModelStep>& steps) {
  std::unordered_map<std::string_view, std::string> by_type;
  for (const types::Problem& warning : warnings) {
    std::string& text = by_type[warning.type_name];
    text += cat(text.empty() ? "" : "; ", warning.message);
  }
  for (ModelStep& step : steps) step.message = by_type[step.type_name];
}

ModelResult apply_definitions(const RegistryPtr& current, json::Value file,
                              const types::Author& author) {
  types::Problems problems;
  types::TypeDefs defs = types::read_definitions(file, problems);
  types::throw_first_error(problems);
  if (defs.empty()) {
    throw Error(Code::BadRequest, "the file holds neither type definitions nor patches",
                problems.empty() ? "" : problems.front().hint);
  }
  ModelResult result{current};
  types::Draft draft(*current, author);
  bool changed = false;
  for (types::TypeDef& def : defs) {
    checkpoint();
    ModelStep& step = result.steps.emplace_back(ModelStep{.type_name = def.name});
    step.outcome = apply_definition(*current, std::move(def), draft);
    changed = changed || step.outcome != Outcome::Unchanged;
  }
  if (!changed) return result;
  const types::Change change = draft.finish();
  types::throw_first_error(change.problems);
  result.registry = change.registry;
  note_warnings(change.problems, result.steps);
  return result;
}

ModelResult apply_patches(RegistryPtr current, json::Value patches, const types::Author& author,
                          SettledPatches& settled) {
  if (!patches.is_array()) {
    throw Error(Code::InvalidPatch, cat("patches must be a list, not ", json::excerpt(patches)));
  }
  ModelResult result{std::move(current)};
  for (const json::Value patch : patches.elements()) {
    checkpoint();
    if (patch.is_null()) continue;
    if (const auto earlier = settled.find(patch_id(patch)); earlier != settled.end()) {
      result.steps.push_back({std::string(patch["typeName"].text()), earlier->first,
                              Outcome::Unchanged,
                              cat("a patch with this id is already ", name_of(earlier->second))});
      continue;
    }
    const ModelStep& step = result.steps.emplace_back(apply_patch(result.registry, patch, author));
    if (step.outcome != Outcome::Failed) settled.emplace(step.patch_id, step.outcome);
  }
  return result;
}

}  // namespace

std::string_view name_of(Outcome outcome) {
  constexpr std::array<std::string_view, 6> kNames{"CREATED", "UPDATED", "UNCHANGED",
                                                   "APPLIED", "SKIPPED", "FAILED"};
  return kNames.at(static_cast<std::size_t>(outcome));
}

ModelResult apply_model_file(std::shared_ptr<const types::Registry> current, json::Value file,
                             const types::Author& author, SettledPatches& settled) {
  const json::Value patches = file["patches"];
  if (patches.is_null()) return apply_definitions(current, file, author);
  return apply_patches(std::move(current), patches, author, settled);
}

}  // namespace metagraph::formats
