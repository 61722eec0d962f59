// What commands ask the home database about the others. Everything here throws Failure.
#pragma once

#include <string>

#include "metagraph/cli/transaction.h"

namespace metagraph::cli {

class Context;

/// The data source that is the home database itself.
constexpr const char* kLocal = "local";

/// As it is stored. kLocal has none.
Text address_of(Transaction& home, const std::string& data_source);
/// What to connect to.
std::string url_of(Transaction& home, const std::string& home_url, const std::string& data_source);

/// Context::print_rows() for a view of the schema metagraph with a row for each tenant, from every
/// data source. If one cannot be asked, it throws after printing the rest.
void print_for_all_tenants(Context& context, const std::string& view,
                           const std::string& tenant_column, const std::string& shown);

}  // namespace metagraph::cli
