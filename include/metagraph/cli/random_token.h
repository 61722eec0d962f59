// Names for sessions and messages.
#pragma once

#include <string>

namespace metagraph::cli {

/// Twice `bytes` hexadecimal digits that nobody can guess.
std::string random_token(int bytes = 24);

}  // namespace metagraph::cli
