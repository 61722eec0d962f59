#include "metagraph/search/basic.h"

#include <algorithm>

#include "metagraph/base/error.h"
#include "metagraph/base/interrupt.h"
#include "metagraph/base/text.h"

namespace metagraph::search {
namespace {

using types::Category;
using types::Type;
using Types = std::vector<const Type*>;

// A filter is compiled for each.
void check_filtered(const Types& listed) {
  constexpr std::size_t kMostFilteredTypes = 100;
  if (listed.size() <= kMostFilteredTypes) return;
  throw Error(Code::LimitExceeded,
              cat("a filter cannot apply to more than ", kMostFilteredTypes, " named types"),
              "Name a supertype of them.");
}

// It has the system attributes alone.
const Type& any_tag() {
  static const auto* const type =
      new Type{{.category = Category::Classification, .name = "_CLASSIFIED"}};
  return *type;
}

void sort_distinct(Types& types) {
  std::ranges::sort(types);
  types.erase(std::unique(types.begin(), types.end()), types.end());
}

// With their subtypes if `whole_families` is set.
Types expanded(std::span<const Type* const> listed, bool whole_families) {
  Types all;
  for (const Type* type : listed) {
    all.push_back(type);
    if (whole_families) all.insert(all.end(), type->descendants.begin(), type->descendants.end());
  }
  sort_distinct(all);
  return all;
}

void add_if_known(Types& found, const types::Registry& types, std::string_view name,
                  Category category) {
  const Type* type = types.find(name);
  if (type != nullptr && type->def.category == category) found.push_back(type);
}

// Empty stands for all.
Types listed_types(const types::Registry& types, std::string_view names) {
  const std::vector<std::string_view> parts = comma_separated(names);
  if (names.empty() || std::ranges::count(parts, "_ALL_ENTITY_TYPES") > 0) return {};
  Types listed;
  for (const std::string_view name : parts) add_if_known(listed, types, name, Category::Entity);
  if (listed.empty()) {
    types.require(parts.empty() ? names : parts[0], Category::Entity, Code::UnknownSearchType);
  }
  sort_distinct(listed);
  return listed;
}

// Nearly everything is an Asset, so its attributes can be used where no type is named.
const Type* usual_type(const types::Registry& types) {
  const Type* asset = types.find("Asset");
  return asset != nullptr && asset->def.category == Category::Entity ? asset : nullptr;
}

Condition of_types(const types::Registry& types, const Criteria& criteria, const Types& listed) {
  if (listed.empty()) {
    AllOf all{{OfType{public_entity_types(types)}}};
    if (criteria.entity_filter) all.parts.push_back(criteria.entity_filter(usual_type(types)));
    return all;
  }
  if (!criteria.entity_filter) return OfType{expanded(listed, criteria.with_subtypes)};
  check_filtered(listed);
  // Attributes of one name may differ in kind from type to type.
  AnyOf any;
  for (const Type* const& type : listed) {
    any.parts.emplace_back(AllOf{
        {OfType{expanded({&type, 1}, criteria.with_subtypes)}, criteria.entity_filter(type)}});
  }
  return any.parts.size() == 1 ? std::move(any.parts[0]) : Condition(std::move(any));
}

Types tags_like(const types::Registry& types, std::string_view pattern) {
  const Field name = require_field(types, nullptr, "__typeName");
  const Comparison like = Comparison::of(name, Operator::Like, {&pattern, 1});
  Types tags = tag_types(types);
  std::string scratch;
  std::erase_if(tags, [&](const Type* tag) {
    return !like.holds(value_of(name, {.type = tag}, types, scratch));
  });
  return tags;
}

Condition of_tags(const types::Registry& types, const Criteria& criteria) {
  const std::vector<std::string_view> names = comma_separated(criteria.tag_names);
  if (std::ranges::count(names, "_NOT_CLASSIFIED") > 0) {
    if (criteria.tag_filter)
      throw Error(Code::BadRequest, "tagFilters cannot be used with _NOT_CLASSIFIED");
    return Not{inner(Tagged{tag_types(types)})};
  }
  Types listed;
  bool has_pattern = false;
  for (std::string_view name : names) {
    if (name == "_CLASSIFIED" || name == "_ALL_CLASSIFICATION_TYPES") name = "*";
    if (name.find('*') == name.npos) {
      add_if_known(listed, types, name, Category::Classification);
      continue;
    }
    if (criteria.tag_filter && name != "*") {
      throw Error(Code::BadRequest,
                  cat("tagFilters cannot be used with the pattern ", in_quotes(name)));
    }
    has_pattern = true;
    std::ranges::copy(tags_like(types, name), std::back_inserter(listed));
  }
  if (listed.empty() && !has_pattern) {
    types.require(names.empty() ? criteria.tag_names : names[0], Category::Classification,
                  Code::UnknownSearchTag);
  }
  if (!criteria.tag_filter) return Tagged{expanded(listed, criteria.with_subtags)};
  if (has_pattern) return Tagged{tag_types(types), inner(criteria.tag_filter(&any_tag()))};
  sort_distinct(listed);
  check_filtered(listed);
  AnyOf any;
  for (const Type* const& tag : listed) {
    any.parts.emplace_back(
        Tagged{expanded({&tag, 1}, criteria.with_subtags), inner(criteria.tag_filter(tag))});
  }
  return any;
}

Condition of_term(catalog::Session& session, std::string_view name) {
  Assigned assigned{terms_called(session, name)};
  if (assigned.terms.empty()) {
    throw Error(Code::UnknownSearchTerm, cat("term ", in_quotes(name), " does not exist"),
                "Give its name, or its qualified name as in \"Revenue@Finance\".");
  }
  return assigned;
}

}  // namespace

std::vector<std::string_view> comma_separated(std::string_view list) {
  std::vector<std::string_view> parts;
  while (!list.empty()) {
    checkpoint();
    const std::size_t size = std::min(list.find(','), list.size());
    if (const std::string_view part = trimmed(list.substr(0, size)); !part.empty()) {
      parts.push_back(part);
    }
    list.remove_prefix(std::min(size + 1, list.size()));
  }
  return parts;
}

Order order_by(const types::Registry& types, const Type* owner, std::string_view name,
               bool descending) {
  Order order{require_field(types, owner != nullptr ? owner : usual_type(types), name), descending};
  if (!order.field.is_scalar()) {
    throw Error(Code::BadRequest, cat("attribute ", in_quotes(name), " is of type ",
                                      order.field.type->name, ", which has no order"));
  }
  return order;
}

Query compile(catalog::Session& session, const Criteria& criteria) {
  const types::Registry& types = session.types();
  const Types listed = listed_types(types, criteria.type_names);
  // The cheapest tests come first.
  AllOf all;
  if (!criteria.with_deleted) all.parts.push_back(is_active(types));
  all.parts.push_back(of_types(types, criteria, listed));
  if (criteria.text) all.parts.push_back(criteria.text->condition);
  if (!criteria.term.empty()) all.parts.push_back(of_term(session, criteria.term));
  if (!criteria.tag_names.empty()) all.parts.push_back(of_tags(types, criteria));

  Query query{std::move(all)};
  if (criteria.text) query.ranking = criteria.text->ranking;
  if (criteria.sort_by.empty()) return query;
  for (const Type* type : listed.empty() ? Types{nullptr} : listed) {
    Order order = order_by(types, type, criteria.sort_by, criteria.descending);
    if (!query.order || order.field.depth > query.order->field.depth)
      query.order = std::move(order);
  }
  return query;
}

}  // namespace metagraph::search
