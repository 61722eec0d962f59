// Compiles the tests of a DSL query.
#pragma once

#include <optional>

#include "metagraph/catalog/session.h"
#include "metagraph/search/condition.h"
#include "metagraph/search/dsl_names.h"

namespace metagraph::search::dsl {

/// A condition on the entities of one stage.
struct Filter {
  std::size_t stage = 0;
  Condition condition;
};

/// Filters that must all hold. Only "and" can join tests of different stages.
std::vector<Filter> filters_of(catalog::Session& session, const Scope& scope, const Test& test);

/// What _CLASSIFIED or _NOT_CLASSIFIED means; none for any other name.
std::optional<Condition> any_or_no_tag(const types::Registry& types, std::string_view name);

}  // namespace metagraph::search::dsl
