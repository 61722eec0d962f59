// Turns the file of Atlas's simple authorizer, atlas-simple-authz-policy.json, into policies.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "metagraph/base/json.h"
#include "metagraph/catalog/policy.h"

namespace metagraph::formats {

/// What the names of those policies start with.
constexpr std::string_view kAtlasPolicyPrefix = "atlas:";

struct AtlasPolicies {
  /// One that revokes from everyone all that Atlas checks, and grants for the file's permissions.
  /// Users and groups become roles of the same names.
  std::vector<catalog::Policy> policies;
  std::vector<std::string> warnings;  ///< About what has no effect.
};

/// Throws Code::InvalidParameters if the document has another shape.
AtlasPolicies read_atlas_policies(json::Value document, catalog::Session& session);

}  // namespace metagraph::formats
