// Memory that lives as long as one call, within a budget.
#pragma once

#include <cstddef>
#include <memory_resource>
#include <string_view>
#include <vector>

namespace metagraph {

namespace detail {

/// The blocks of one arena.
class Blocks : public std::pmr::memory_resource {
 public:
  std::size_t size() const { return size_; }
  void leave_budget();

 private:
  void* do_allocate(std::size_t bytes, std::size_t alignment) override;
  void do_deallocate(void* block, std::size_t bytes, std::size_t alignment) override;
  bool do_is_equal(const memory_resource& other) const noexcept override { return this == &other; }

  std::size_t size_ = 0;
  std::size_t charged_ = 0;
};

/// As a base, it outlives the resource that returns the blocks.
struct HasBlocks {
  Blocks blocks;
};

}  // namespace detail

/// Hands out memory that is freed all at once, when the arena is destroyed. Documents, cells,
/// plans and frontiers live in arenas, so that a call cannot outgrow the budget: an allocation
/// that would throws Code::MemoryExceeded.
class Arena : private detail::HasBlocks, public std::pmr::monotonic_buffer_resource {
 public:
  Arena();

  /// All the memory that it has taken.
  std::size_t size() const { return blocks.size(); }
  /// For an arena that outlives its call: what it has taken so far no longer counts as a call's.
  void leave_budget() { blocks.leave_budget(); }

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
