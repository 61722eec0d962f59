// Makes a Request of what libmicrohttpd has parsed.
#pragma once

#include <string_view>
#include <vector>

#include "metagraph/cli/gateway/http.h"

struct MHD_Connection;

namespace metagraph::cli::gateway {

/// All but the body. The library must have left `path` and the query percent-encoded.
Request read_head(MHD_Connection* connection, const char* method, const char* path);

/// The fields of a multipart or URL-encoded body. Throws Refusal for any other.
std::vector<FormField> read_form(MHD_Connection* connection, std::string_view body);

}  // namespace metagraph::cli::gateway
