// The gzip format, by zlib.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

namespace metagraph::cli {

std::string gzip(std::string_view text);

/// Hands what `bytes` stand for to `take` in small parts, so that it can throw at a limit. Returns
/// what is wrong with them, if anything.
std::optional<std::string> gunzip(std::string_view bytes,
                                  const std::function<void(std::string_view)>& take);

}  // namespace metagraph::cli
