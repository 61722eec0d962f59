// Atlas's basic search: criteria that must all hold.
#pragma once

#include <functional>

#include "metagraph/search/page.h"
#include "metagraph/search/text_query.h"

namespace metagraph::search {

/// Compiles a filter for one of the types that a search names; nullptr stands for all entity types.
using Filter = std::function<Condition(const types::Type*)>;

/// What is empty is not asked for.
struct Criteria {
  std::optional<TextQuery> text;
  /// Names with commas between, of which any may match, or "_ALL_ENTITY_TYPES". Internal types are
  /// found only if they are named.
  std::string_view type_names;
  /// Likewise. A name may have *, and there are "_CLASSIFIED" and "_NOT_CLASSIFIED".
  std::string_view tag_names;
  std::string_view term;
  Filter entity_filter;
  Filter tag_filter;
  bool with_subtypes = true;
  bool with_subtags = true;
  bool with_deleted = true;
  std::string_view sort_by;
  bool descending = false;

  bool asks_for_anything() const {
    return text || !type_names.empty() || !tag_names.empty() || !term.empty();
  }
};

/// The condition, order and ranking. Unknown names in a list are passed over unless all are
/// unknown.
Query compile(catalog::Session& session, const Criteria& criteria);

/// By a field of `owner`. Without one, the attributes of Asset count too.
Order order_by(const types::Registry& types, const types::Type* owner, std::string_view name,
               bool descending);

/// The parts between commas, without the blanks around them. None is empty.
std::vector<std::string_view> comma_separated(std::string_view list);

}  // namespace metagraph::search
