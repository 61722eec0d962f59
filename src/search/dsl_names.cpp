#include "metagraph/search/dsl_names.h"

#include <algorithm>

#include "metagraph/base/interrupt.h"
#include "metagraph/base/text.h"
#include "metagraph/search/condition.h"
#include "metagraph/types/names.h"

namespace metagraph::search::dsl {
namespace {

using types::Category;
using types::Type;

std::string_view first_part(std::string_view name) { return name.substr(0, name.find('.')); }

bool leads(std::string_view start, std::string_view name) {
  return name.starts_with(start) && (name.size() == start.size() || name[start.size()] == '.');
}

// What follows `start` and its dot.
Word after(std::string_view start, const Word& name) {
  return {name.text.substr(std::min(start.size() + 1, name.text.size())), name.at};
}

const types::Attribute* reference_of(const Type* type, std::string_view name) {
  const types::Attribute* attribute = type == nullptr ? nullptr : type->attribute(name);
  return attribute != nullptr && !attribute->links.empty() ? attribute : nullptr;
}

bool is_source(const Type& type) {
  return type.def.category == Category::Entity || type.def.category == Category::Classification;
}

void cross(Path& path, const types::Attribute& reference, const Word& name) {
  if (path.hops.size() == kMaxHops) {
    name.at.fail(Code::DslTooComplex, cat("a name may cross at most ", kMaxHops, " references"));
  }
  path.hops.push_back({path.type, &reference});
  path.type = target_of(reference);
}

// The reference of `holder` that leads to `target`, if there is just one.
const types::Attribute* only_reference(const Type* holder, const Type& target) {
  if (holder == nullptr) return nullptr;
  const auto leads_there = [&](const types::Attribute& each) {
    return !each.links.empty() && target_of(each) == &target;
  };
  if (std::ranges::count_if(holder->attributes, leads_there) != 1) return nullptr;
  return &*std::ranges::find_if(holder->attributes, leads_there);
}

}  // namespace

void Scope::narrow(const Type& type) {
  const Type*& known = stage_types_.back();
  if (known == nullptr || !known->is_a(type)) known = &type;
}

void Scope::follow(const Hop& hop) {
  stage_types_.push_back(target_of(*hop.attribute));
  bindings_.push_back({hop.attribute->name(), Origin::Reference, stage()});
}

void Scope::add_source(std::string_view name, const Type* tag) {
  bindings_.push_back({std::string(name), Origin::Source, stage(), tag});
}

void Scope::add_alias(const Word& name, const Type* tag) {
  for (const Binding& binding : bindings_) {
    if (binding.origin != Origin::Alias || binding.name != name.text) continue;
    name.at.fail(Code::DslMisuse, cat("the alias ", in_quotes(name.text), " is given twice"));
  }
  bindings_.push_back({name.text, Origin::Alias, stage(), tag});
}

bool Scope::is_reference(std::string_view name) const {
  return reference_of(here().type, name) != nullptr;
}

Path Scope::resolve(const Word& name) const {
  checkpoint();
  if (name.text.empty()) return here();
  for (const Origin origin : {Origin::Alias, Origin::Source}) {
    if (std::optional<Path> path = from_binding(name, origin)) return *std::move(path);
  }
  if (!is_reference(first_part(name.text)) && !field_named(types_, here().type, name.text)) {
    if (std::optional<Path> path = from_binding(name, Origin::Reference)) return *std::move(path);
    if (std::optional<Path> path = from_type(name)) return *std::move(path);
  }
  return extend(here(), name);
}

Path Scope::extend(Path path, const Word& name) const {
  Word rest = name;
  while (const types::Attribute* reference = reference_of(path.type, first_part(rest.text))) {
    cross(path, *reference, name);
    rest = after(reference->name(), rest);
  }
  if (rest.text.empty()) return path;
  path.field = field_named(types_, path.type, rest.text);
  if (path.field && !path.field->is_link()) return path;
  const Type* tag = leading_type(types_, rest.text);
  if (tag == nullptr || tag->def.category != Category::Classification || tag->name() == rest.text) {
    reject(path.type, rest);
  }
  return from_tag(std::move(path), *tag, after(tag->name(), rest));
}

std::optional<Path> Scope::from_binding(const Word& name, Origin origin) const {
  const Binding* best = nullptr;
  for (const Binding& each : bindings_) {
    if (each.origin != origin || !leads(each.name, name.text)) continue;
    // A tag's name always means the tag of the present entities.
    if (origin == Origin::Source && each.tag != nullptr && each.stage != stage()) continue;
    if (best == nullptr || each.name.size() >= best->name.size()) best = &each;
  }
  if (best == nullptr) return std::nullopt;
  const Word rest = after(best->name, name);
  // A type may have an attribute of its own name.
  if (origin == Origin::Source && rest.text.empty() && !is_reference(name.text) &&
      field_named(types_, here().type, name.text)) {
    return std::nullopt;
  }
  const Path start{.stage = best->stage, .type = stage_types_[best->stage]};
  if (best->tag == nullptr || rest.text.empty()) return extend(start, rest);
  const bool is_of_entity = origin == Origin::Alias && best->tag->attribute(rest.text) == nullptr &&
                            (field_named(types_, start.type, rest.text) ||
                             reference_of(start.type, first_part(rest.text)) != nullptr);
  return is_of_entity ? extend(start, rest) : from_tag(start, *best->tag, rest);
}

// An entity type's name stands for the entities themselves if they are of it, and otherwise for
// their one reference to it.
std::optional<Path> Scope::from_type(const Word& name) const {
  const Type* type = leading_type(types_, name.text);
  if (type == nullptr || type->def.category != Category::Entity) return std::nullopt;
  Path path = here();
  if (path.type == nullptr || !path.type->is_a(*type)) {
    const bool is_subtype = path.type == nullptr || type->is_a(*path.type);
    const types::Attribute* reference = is_subtype ? nullptr : only_reference(path.type, *type);
    if (reference == nullptr) {
      name.at.fail(Code::DslMisuse,
                   cat("the entities here need not be of type ", in_quotes(type->name())),
                   "Name the type as a source, or name a reference that leads to it.");
    }
    cross(path, *reference, name);
  }
  return extend(std::move(path), after(type->name(), name));
}

Path Scope::from_tag(Path path, const Type& tag, const Word& name) const {
  path.tag = &tag;
  path.field = field_named(types_, &tag, name.text);
  if (!path.field) reject(&tag, name);
  return path;
}

void Scope::reject(const Type* owner, const Word& name) const {
  if (owner == nullptr) {
    name.at.fail(
        Code::DslUnknownName, cat(in_quotes(name.text), " is not an attribute of every type"),
        "Name a type as a further source, as in \"PII, Asset\", or put a tag's name before "
        "its attribute.");
  }
  std::string hint;
  try {
    require_field(types_, owner, name.text);
  } catch (const Error& error) {
    hint = error.hint();
  }
  if (const std::string_view first = first_part(name.text); hint.empty() && first != name.text) {
    std::vector<std::string_view> known;
    for (const Binding& binding : bindings_) known.push_back(binding.name);
    for (const Type& type : types_.all()) known.push_back(type.name());
    for (const types::Attribute& each : owner->attributes) known.push_back(each.name());
    if (std::ranges::count(known, first) == 0) hint = types::did_you_mean(first, known);
  }
  name.at.fail(Code::DslUnknownName,
               cat(types::subject(owner->def), " has no attribute ", in_quotes(name.text)),
               std::move(hint));
}

const Type* leading_type(const types::Registry& types, std::string_view name) {
  for (;;) {
    checkpoint();
    if (const Type* type = types.find(name); type != nullptr && is_source(*type)) return type;
    const std::size_t dot = name.rfind('.');
    if (dot == std::string_view::npos) return nullptr;
    name = name.substr(0, dot);
  }
}

const Type& require_tag(const types::Registry& types, const Word& name) {
  try {
    return types.require(name.text, Category::Classification, Code::DslUnknownName);
  } catch (const Error& error) {
    name.at.fail(Code::DslUnknownName, error.message(), error.hint());
  }
}

void reject_source(const types::Registry& types, const Word& name, const Type* previous) {
  std::vector<std::string_view> known;
  for (const Type& type : types.all()) {
    if (is_source(type)) known.push_back(type.name());
  }
  std::string problem = cat(in_quotes(name.text), " is no entity type or tag");
  if (previous != nullptr) {
    problem += cat(", and no reference of ", in_quotes(previous->name()));
    // A misspelt keyword reads as a further source.
    known.insert(known.end(), {"where", "groupby", "select", "orderby", "limit"});
    for (const types::Attribute& each : previous->attributes) {
      if (!each.links.empty()) known.push_back(each.name());
    }
  }
  name.at.fail(Code::DslUnknownName, problem, types::did_you_mean(name.text, known));
}

}  // namespace metagraph::search::dsl
