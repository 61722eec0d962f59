// Memory that lives as long as one call, within a budget.
#pragma once

#include <cstddef>
#include <memory_resource>
#include <string_view>
#include <vector>

namespace metagraph {

/// Hands out memory that is freed all at once, when the arena is destroyed. Documents, cells,
/// plans and frontiers live in arenas, so that a call cannot outgrow the budget: an allocation
/// that would throws Code::MemoryExceeded.
class Arena : public std::pmr::monotonic_buffer_resource {
 public:
  Arena();

  std::string_view copy(std::string_view bytes);

  /// Constructs an object that is never destroyed, so it must own nothing outside the arena.
  template <typename T, typename... Args>
  T& make(Args&&... args) {
    return *new (allocate(sizeof(T), alignof(T))) T(std::forward<Args>(args)...);
  }
};

/// Sets the most that all the arenas of this process may hold together. It starts unlimited.
void set_memory_budget(std::size_t bytes);

}  // namespace metagraph
