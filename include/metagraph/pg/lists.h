// The server's lists as ranges. They own nothing, and so may be used inside guarded().
#pragma once

#include <span>

#include "metagraph/pg/server.h"

namespace metagraph::pg {

/// The elements of a list of pointers, which must not change meanwhile.
template <typename Item>
std::span<Item* const> items(const List* list) {
  static_assert(sizeof(ListCell) == sizeof(void*));
  if (list == NIL) return {};
  return {reinterpret_cast<Item* const*>(list->elements), static_cast<std::size_t>(list->length)};
}

}  // namespace metagraph::pg
