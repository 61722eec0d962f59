// Phase 1: the types that attributes and relationship ends name.
#include <algorithm>

#include "definition_lists.h"
#include "metagraph/base/interrupt.h"
#include "metagraph/base/text.h"
#include "metagraph/types/names.h"
#include "metagraph/types/options.h"
#include "resolver.h"

namespace metagraph::types {
namespace {

const Type* entity_type_in(const DataType& type) {
  const DataType* reference = reference_in(type);
  return reference != nullptr ? reference->named : nullptr;
}

const DataType& innermost(const DataType& type) {
  const DataType* inner = &type;
  while (inner->element != nullptr) inner = inner->element;
  return *inner;
}

}  // namespace

void Resolver::resolve_names() {
  for (const Type& type : registry_.types_) {
    std::vector<Attribute>& own = notes(type).own_attributes;
    spend(type.def.attributes.size());
    own.reserve(type.def.attributes.size());
    for (const AttributeDef& def : type.def.attributes) {
      checkpoint();
      if (!def.name.empty()) own.push_back(declare(type, def));
    }
    std::ranges::stable_sort(own, {}, &Attribute::symbol);
    if (type.def.category == Category::Relationship) resolve_end_types(type);
  }
  // A second pass, since an inverse is an attribute of another type.
  for (const Type& type : registry_.types_) {
    for (const Attribute& attribute : notes(type).own_attributes) {
      checkpoint();
      const Place place{type.def, attribute.name()};
      if (attribute.type != &unresolved_) check_constraints(place, attribute);
      if (type.def.category == Category::BusinessMetadata) {
        check_business_attribute(place, attribute);
      }
    }
  }
}

Attribute Resolver::declare(const Type& type, const AttributeDef& def) {
  Attribute attribute{.def = &def,
                      .type = data_type({type.def, def.name}, def.type_name),
                      .declarer = &type,
                      .symbol = registry_.symbols_.intern(def.name),
                      .declared = true};
  attribute.appends_on_partial_update =
      option::is_true(def.options, option::kAppendOnPartialUpdate);
  const DataType* reference = reference_in(*attribute.type);
  if (reference == nullptr) return attribute;
  attribute.soft_reference = option::is_true(def.options, option::kSoftReference);
  if (type.def.category == Category::Entity && !attribute.soft_reference) {
    attribute.links.push_back({.label = registry_.symbols_.intern(legacy_label(type, def.name)),
                               .target = reference->named,
                               .owned = def.owned_ref});
  }
  return attribute;
}

void Resolver::check_constraints(Place place, const Attribute& attribute) {
  const AttributeDef& def = *attribute.def;
  if (def.cardinality != Cardinality::Single && attribute.type->kind != Kind::Array) {
    report_.error(place, Code::CardinalityNeedsArray,
                  cat("has the cardinality ", name_of(def.cardinality), " but its type ",
                      in_quotes(def.type_name), " is not an array"),
                  cat("Use the type ", in_quotes(cat("array<", def.type_name, '>')), '.'));
  }
  const Type* target = entity_type_in(*attribute.type);
  const auto reject = [&](Code code, std::string_view constraint) {
    report_.error(place, code,
                  cat("has the constraint ", constraint, " but its type ", in_quotes(def.type_name),
                      " is not a reference to an entity type"));
  };
  if (def.owned_ref && target == nullptr) reject(Code::OwnedOnNonReference, "ownedRef");
  if (!def.inverse_ref) return;
  if (target == nullptr) {
    reject(Code::InverseOnNonReference, "inverseRef");
  } else {
    check_inverse(place, *target, *def.inverse_ref);
  }
}

void Resolver::check_inverse(Place place, const Type& target, std::string_view inverse) {
  if (inverse.empty()) {
    report_.error(place, Code::ConstraintParameterMissing,
                  "has an inverseRef constraint that names no attribute",
                  R"(Give the constraint "params": {"attribute": ...}.)");
    return;
  }
  const Attribute* found =
      find_attribute(notes(target).own_attributes, registry_.symbols_.find(inverse));
  if (found == nullptr) {
    report_.error(place, Code::InverseAttributeMissing,
                  cat("has the inverse ", in_quotes(inverse), ", which ", subject(target.def),
                      " does not itself declare"));
  } else if (found->type != &unresolved_ && entity_type_in(*found->type) == nullptr) {
    report_.error(place, Code::InverseNotReference,
                  cat("has as its inverse ", subject(target.def, inverse),
                      ", which is not a reference to an entity type"));
  }
}

void Resolver::check_business_attribute(Place place, const Attribute& attribute) {
  const Options& options = attribute.def->options;
  const DataType& value = attribute.type->element ? *attribute.type->element : *attribute.type;
  const Kind inner = innermost(value).kind;
  if (inner == Kind::Struct || inner == Kind::Reference) {
    report_.error(place, Code::InvalidBusinessAttribute,
                  cat("cannot have the type ", in_quotes(attribute.type->name)),
                  "Business metadata holds primitives, enums, and arrays and maps of those.");
  } else if (&value != &unresolved_ && value.kind == Kind::String &&
             !option::integer(options, option::kMaxStringLength)) {
    report_.error(place, Code::IncompleteDefinition,
                  cat("holds strings but has no integer as its option ", option::kMaxStringLength),
                  R"(Add "options": {"maxStrLength": "100"}.)");
  }
  const auto names = option::names(options, option::kApplicableEntityTypes);
  if (!names) {
    report_.error(place, Code::BadRequest,
                  cat("has ", in_quotes(option::text(options, option::kApplicableEntityTypes)),
                      " as its option ", option::kApplicableEntityTypes,
                      ", which must be a JSON list of names"));
    return;
  }
  for (const std::string& name : *names) {
    spend(1);
    Type* type = look_up(place, "applies to", name, Category::Entity, Code::UnresolvedTypeName);
    if (type != nullptr) business_uses_.push_back({attribute.declarer, attribute.name(), type});
  }
}

void Resolver::resolve_end_types(const Type& relationship) {
  for (std::size_t end = 0; end < 2; ++end) {
    const std::string& name = relationship.def.ends[end].type;
    if (name.empty()) continue;
    notes(relationship).end_types[end] =
        look_up({relationship.def}, cat("has in ", kEndKeys[end], " the type"), name,
                Category::Entity, Code::EndTypeNotEntity);
  }
}

}  // namespace metagraph::types
