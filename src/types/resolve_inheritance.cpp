// Phase 3: all that a type has once it has inherited, and the lists derived from that.
#include <algorithm>
#include <iterator>
#include <unordered_set>

#include "metagraph/base/interrupt.h"
#include "metagraph/base/text.h"
#include "metagraph/types/names.h"
#include "metagraph/types/options.h"
#include "resolver.h"
#include "templates.h"

namespace metagraph::types {
namespace {

using Types = std::vector<const Type*>;

void index_attributes(Type& type) {
  type.attributes_by_name.reserve(type.attributes.size());
  for (const Attribute& attribute : type.attributes) {
    type.attributes_by_name.emplace(attribute.name(), &attribute);
  }
}

bool descends_from(const Type& type, std::string_view name) {
  return std::ranges::find(type.ancestors, name, &Type::name) != type.ancestors.end();
}

void classify(Type& type) {
  type.internal = descends_from(type, "__internal");
  type.is_dataset = type.name() == "DataSet" || descends_from(type, "DataSet");
  type.is_process =
      !type.is_dataset && (type.name() == "Process" || descends_from(type, "Process"));
}

const Attribute* declared_attribute(const Type& type, std::string_view name) {
  const Attribute* attribute = type.attribute(name);
  return attribute != nullptr && attribute->declared ? attribute : nullptr;
}

void add_once(const Attribute* attribute, std::vector<const Attribute*>& list) {
  if (attribute != nullptr && std::find(list.begin(), list.end(), attribute) == list.end()) {
    list.push_back(attribute);
  }
}

const Attribute* display_text_attribute(const Type& type) {
  const auto chosen_by = [&](const Type& chooser) {
    return declared_attribute(type,
                              option::text(chooser.def.options, option::kDisplayTextAttribute));
  };
  if (const Attribute* own = chosen_by(type)) return own;
  for (const Type* ancestor : type.ancestors) {
    if (const Attribute* inherited = chosen_by(*ancestor)) return inherited;
  }
  return nullptr;
}

void choose_header_attributes(Type& type) {
  for (const Attribute& attribute : type.attributes) {
    if (attribute.def->is_unique && attribute.links.empty()) {
      type.unique_attributes.push_back(&attribute);
    }
  }
  type.header_attributes = type.unique_attributes;
  for (const std::string_view name : {"name", "description", "owner", "createTime"}) {
    add_once(declared_attribute(type, name), type.header_attributes);
  }
  add_once(display_text_attribute(type), type.display_attributes);
  for (const std::string_view name : {"name", "displayName", "qualifiedName"}) {
    add_once(declared_attribute(type, name), type.display_attributes);
  }
}

// An end takes over a declared attribute, which keeps its own constraints.
void cover(Attribute& declared, Link link) {
  if (!declared.is_relationship()) declared.links.clear();
  link.owned = link.owned || declared.def->owned_ref;
  link.legacy = true;
  declared.links.push_back(link);
}

Types intersection(const Types& a, const Types& b) {
  Types both;
  std::set_intersection(a.begin(), a.end(), b.begin(), b.end(), std::back_inserter(both));
  return both;
}

const Type* first_outside(const Types& types, const Types& allowed) {
  for (const Type* type : types) {
    if (!std::binary_search(allowed.begin(), allowed.end(), type)) return type;
  }
  return nullptr;
}

}  // namespace

void Resolver::resolve_inheritance() {
  for (Type* type : parents_first_) {
    checkpoint();
    add_relationship_attributes(*type);
    index_attributes(*type);
    if (type->def.category == Category::Classification) restrict_classification(*type);
    if (type->def.category != Category::Entity) continue;
    classify(*type);
    choose_header_attributes(*type);
    warn_of_uncovered_references(*type);
    apply_entity_options(*type);
  }
  attach_business_attributes();
}

void Resolver::add_relationship_attributes(Type& type) {
  const std::vector<const End*>& ends = notes(type).ends;
  if (ends.empty()) return;
  std::vector<Attribute> merged;
  merged.reserve(type.attributes.size() + ends.size());
  auto declared = type.attributes.begin();
  for (const End* end : ends) {
    const graph::Symbol symbol = end->attribute.symbol;
    while (declared != type.attributes.end() && declared->symbol <= symbol) {
      merged.push_back(std::move(*declared++));
    }
    if (merged.empty() || merged.back().symbol != symbol) {
      merged.push_back(end->attribute);
    } else if (merged.back().declared) {
      cover(merged.back(), end->link());
    } else {
      merged.back().links.push_back(end->link());
    }
  }
  std::move(declared, type.attributes.end(), std::back_inserter(merged));
  type.attributes = std::move(merged);
}

void Resolver::warn_of_uncovered_references(const Type& type) {
  if (notes(type).incomplete) return;
  for (const Attribute& attribute : type.attributes) {
    checkpoint();
    if (attribute.declarer != &type || attribute.links.empty() || attribute.is_relationship()) {
      continue;
    }
    const Type* target = attribute.links.front().target;
    if (target == nullptr || notes(type).broken_ends.contains(attribute.name())) continue;
    report_.warning(
        {type.def, attribute.name()},
        cat("refers to ", subject(target->def), ", but no relationship type covers it"),
        cat("Define a relationship type with the end {\"type\": ", in_quotes(type.name()),
            ", \"name\": ", in_quotes(attribute.name()),
            ", \"isLegacyAttribute\": true} and its other end on ", in_quotes(target->name()),
            ", so that the reference shows from both sides."));
  }
}

void Resolver::apply_entity_options(Type& type) {
  if (type.def.options.empty()) return;
  std::unordered_set<const Attribute*> seen;
  for (const std::string& name : listed_names(type, option::kSchemaAttributes)) {
    const Attribute* attribute = declared_attribute(type, name);
    if (attribute != nullptr && seen.insert(attribute).second) {
      type.schema_attributes.push_back(attribute);
    }
  }
  for (const std::string& name : listed_names(type, option::kAppendRelationships)) {
    const Attribute* attribute = type.attribute(name);
    if (attribute != nullptr && attribute->is_relationship()) {
      type.attributes[attribute - type.attributes.data()].always_appends = true;
    }
  }
  if (!notes(type).incomplete) type.templates = parse_templates(type, report_);
}

std::vector<std::string> Resolver::listed_names(const Type& type, std::string_view option) {
  if (auto names = option::names(type.def.options, option)) return std::move(*names);
  report_.warning({type.def},
                  cat("has ", in_quotes(option::text(type.def.options, option)), " as its option ",
                      option, ", which is ignored because it is not a JSON list of names"));
  return {};
}

void Resolver::attach_business_attributes() {
  for (const BusinessUse& use : business_uses_) {
    spend(use.entity_type->descendants.size());
    const Attribute* attribute = use.declarer->attribute(use.attribute);
    // The uses of one attribute come together, so a repeat can only be the last entry.
    const auto attach = [&](Type& type) {
      std::vector<const Attribute*>& list = type.business_attributes;
      if (list.empty() || list.back() != attribute) list.push_back(attribute);
    };
    attach(*use.entity_type);
    for (const Type* descendant : use.entity_type->descendants) attach(edit(*descendant));
  }
}

void Resolver::restrict_classification(Type& type) {
  const Types own = listed_entity_types(type);
  bool& unknown = notes(type).restriction_unknown;
  std::optional<Types> inherited;
  for (const Type* parent : notes(type).parents) {
    if (notes(*parent).restriction_unknown) unknown = true;
    const Types& allowed = parent->allowed_entity_types;
    if (allowed.empty()) continue;
    spend(allowed.size());
    inherited = inherited ? intersection(*inherited, allowed) : allowed;
  }
  if (unknown) return;
  if (inherited && inherited->empty()) {
    report_.error({type.def}, Code::EntityTypesDisjoint,
                  "has supertypes whose entityTypes have nothing in common");
    unknown = true;
  } else if (const Type* stray = inherited ? first_outside(own, *inherited) : nullptr) {
    report_.error({type.def}, Code::EntityTypesNotSubset,
                  cat("allows ", subject(stray->def), ", which its supertypes do not"),
                  "A classification can only narrow the entityTypes of its supertypes.");
    unknown = true;
  } else {
    type.allowed_entity_types = own.empty() && inherited ? *inherited : own;
  }
}

// With their subtypes, sorted.
Types Resolver::listed_entity_types(const Type& classification) {
  Types types;
  for (const std::string& name : classification.def.entity_types) {
    checkpoint();
    const Type* type = look_up({classification.def}, "has among its entityTypes", name,
                               Category::Entity, Code::UnresolvedTypeName);
    if (type == nullptr || notes(*type).incomplete)
      notes(classification).restriction_unknown = true;
    if (type == nullptr) continue;
    spend(1 + type->descendants.size());
    types.push_back(type);
    types.insert(types.end(), type->descendants.begin(), type->descendants.end());
  }
  std::sort(types.begin(), types.end());
  types.erase(std::unique(types.begin(), types.end()), types.end());
  return types;
}

}  // namespace metagraph::types
