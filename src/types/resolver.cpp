#include "resolver.h"

#include <algorithm>

#include "check_definition.h"
#include "metagraph/base/interrupt.h"
#include "metagraph/base/text.h"
#include "metagraph/types/limits.h"
#include "metagraph/types/names.h"

namespace metagraph::types {
namespace {

std::vector<TypeDef*> in_order_of_names(TypeDefs& defs) {
  std::vector<TypeDef*> sorted;
  sorted.reserve(defs.size());
  for (TypeDef& def : defs) sorted.push_back(&def);
  std::ranges::stable_sort(sorted, {}, &TypeDef::name);
  return sorted;
}

}  // namespace

const DataType* reference_in(const DataType& type) {
  const DataType& value = type.element != nullptr ? *type.element : type;
  return value.kind == Kind::Reference ? &value : nullptr;
}

std::string legacy_label(const Type& holder, std::string_view attribute) {
  if (attribute.find('.') != std::string_view::npos) return cat("__", attribute);
  return cat("__", holder.name(), '.', attribute);
}

const Attribute* find_attribute(std::span<const Attribute> attributes, graph::Symbol symbol) {
  const auto found = std::ranges::lower_bound(attributes, symbol, {}, &Attribute::symbol);
  return found != attributes.end() && found->symbol == symbol ? &*found : nullptr;
}

bool Resolver::resolve(TypeDefs defs) {
  if (defs.size() > kMaxTypes) {
    report_.add({.code = Code::LimitExceeded,
                 .message = cat("there would be ", defs.size(), " types, more than ", kMaxTypes)});
    return false;
  }
  try {
    adopt(std::move(defs));
    resolve_names();
    resolve_hierarchy();
    report_.set_phase(2);
    link_types();
    report_.set_phase(3);
    resolve_inheritance();
  } catch (const TooLarge&) {
    report_.add({.code = Code::LimitExceeded,
                 .message = cat("the types would have more than ", kMaxResolvedEntries,
                                " attributes and links to other types, counting inherited ones")});
  }
  return !report_.failed();
}

void Resolver::adopt(TypeDefs defs) {
  std::vector<Type>& types = registry_.types_;
  types.reserve(defs.size());
  for (TypeDef* def : in_order_of_names(defs)) {
    checkpoint();
    if (!types.empty() && types.back().name() == def->name) {
      report_defined_twice(types.back().def.category, *def, report_);
      continue;
    }
    check_definition(*def, report_);
    // A long name would be copied into the label of each of the type's references.
    if (def->name.empty() || def->name.size() > kMaxNameLength) continue;
    Type& type = types.emplace_back();
    type.def = std::move(*def);
    type.symbol = registry_.symbols_.intern(type.name());
    const auto number = static_cast<std::size_t>(type.symbol);
    if (number >= registry_.types_by_symbol_.size()) registry_.types_by_symbol_.resize(number + 1);
    registry_.types_by_symbol_[number] = &type;
  }
  notes_.resize(types.size());
}

Type* Resolver::look_up(Place place, std::string_view role, std::string_view name,
                        Category category, Code wrong_category) {
  const Type* type = registry_.find(name);
  if (type != nullptr && type->def.category == category) return &edit(*type);
  if (type == nullptr && !built_in_kind(name) && !parse_collection(name)) {
    report_unknown(place, role, name, category);
  } else {
    report_.error(place, wrong_category,
                  cat(role, ' ', in_quotes(name), ", which is not ", noun_with_article(category)));
  }
  return nullptr;
}

void Resolver::report_unknown(Place place, std::string_view role, std::string_view name,
                              std::optional<Category> category) {
  std::vector<std::string_view> candidates;
  if (report_.can_afford_hint()) {
    if (!category) candidates = built_in_names();
    for (const Type& type : registry_.types_) {
      if (!category || type.def.category == category) candidates.emplace_back(type.name());
    }
  }
  report_.error(place, Code::UnresolvedTypeName,
                cat(role, ' ', in_quotes(name), ", which does not exist"),
                did_you_mean(name, candidates));
}

bool Resolver::is_new_conflict(const void* first, const void* second) {
  return !conflicts_.contains({second, first}) && conflicts_.emplace(first, second).second;
}

void Resolver::spend(std::size_t entries) {
  checkpoint();
  entries_ += entries;
  if (entries_ > kMaxResolvedEntries) throw TooLarge{};
}

}  // namespace metagraph::types
