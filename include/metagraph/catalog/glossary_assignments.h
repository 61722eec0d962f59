// Assigning terms to entities. A term's tags follow when the plan commits.
//
// Each function is one plan, reads none of the term's other assignments, and returns how many
// came, changed or went. An unknown guid is Code::EntityNotFound.
#pragma once

#include <optional>
#include <span>
#include <variant>

#include "metagraph/catalog/glossary_writes.h"

namespace metagraph::catalog {

using TermId = std::variant<Guid, TermName>;

struct Assignment {
  Guid entity;
  /// For assign_term(). A key that is absent leaves its value, and a null clears it.
  json::Value attributes;
  /// For unassign_term(). If given it must be the assignment's, or Code::AssignmentGuidWrong.
  std::optional<Guid> relationship;
};

/// The entities must be active.
std::int64_t assign_term(Session& session, const TermId& term,
                         std::span<const Assignment> assignments, Arena& arena);

/// Removes the relationships outright, also those that were deleted with their entities.
std::int64_t unassign_term(Session& session, const TermId& term,
                           std::span<const Assignment> assignments, Arena& arena);

}  // namespace metagraph::catalog
