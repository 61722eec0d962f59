// The part of running a DSL query that groups, aggregates and merges rows.
#pragma once

#include "metagraph/search/dsl_answer.h"

namespace metagraph::search::dsl {

/// For a plan that groups or merges, whose last stage matches `where`. Without a field to group
/// by, all matches are one group. Groups come in the order of their first rows or of an aggregate,
/// and else of their keys. Its memory follows the number of distinct rows.
Answer grouped_answer(catalog::Session& session, const Plan& plan, const Condition& where,
                      Arena& arena);

}  // namespace metagraph::search::dsl
