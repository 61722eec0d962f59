// Works through a long list a part at a time, so that each part can have an arena of its own.
#pragma once

#include <algorithm>
#include <cstddef>
#include <span>

namespace metagraph::catalog {

/// Calls `work` with consecutive spans of at most `most` items, none of them empty.
template <typename Items, typename Work>
void in_portions(const Items& items, std::size_t most, Work work) {
  for (std::span rest(items); !rest.empty();) {
    const auto portion = rest.first(std::min(rest.size(), most));
    rest = rest.subspan(portion.size());
    work(portion);
  }
}

}  // namespace metagraph::catalog
