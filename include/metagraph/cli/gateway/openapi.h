// Describes the routes, from the same table that serves them.
#pragma once

#include <string>

#include "metagraph/cli/gateway/router.h"

namespace metagraph::cli::gateway {

/// An OpenAPI 3.0 document, as JSON.
std::string openapi_document(const Router& router);

}  // namespace metagraph::cli::gateway
