// Finds the mistakes that would make a policy mean less than its author thinks.
#pragma once

#include <string>
#include <vector>

#include "metagraph/catalog/rules.h"

namespace metagraph::catalog {

/// Throws unless the policy has a usable name and patterns, and conditions that fit every one of
/// its privileges.
void check_form(const Policy& policy, Session& session);

/// Throws if a plain name among its types, tags or subjects is that of no fitting type.
void check_type_names(const Policy& policy, const types::Registry& types);

/// A clause for each of those, plain or not, that matches no fitting type.
std::vector<std::string> unmatched_patterns(const Policy& policy, const types::Registry& types,
                                            RegexMatcher regex);

}  // namespace metagraph::catalog
