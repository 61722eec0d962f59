#include "metagraph/base/arena.h"

#include <atomic>
#include <cstring>
#include <limits>

#include "metagraph/base/error.h"
#include "metagraph/base/text.h"

namespace metagraph {
namespace {

constexpr std::size_t kFirstBlock = 8192;

std::size_t budget = std::numeric_limits<std::size_t>::max();
std::atomic<std::size_t> in_use = 0;  // The program has threads.

class BudgetedMemory : public std::pmr::memory_resource {
  void* do_allocate(std::size_t bytes, std::size_t alignment) override {
    if (const std::size_t used = in_use; used > budget || bytes > budget - used) {
      throw Error(Code::MemoryExceeded,
                  cat("the call needs more than its ", budget >> 20U, " MB of memory"),
                  "Ask for less at a time, or raise metagraph.max_memory.");
    }
    void* block = std::pmr::new_delete_resource()->allocate(bytes, alignment);
    in_use += bytes;
    return block;
  }

  void do_deallocate(void* block, std::size_t bytes, std::size_t alignment) override {
    std::pmr::new_delete_resource()->deallocate(block, bytes, alignment);
    in_use -= bytes;
  }

  bool do_is_equal(const memory_resource& other) const noexcept override { return this == &other; }
};

BudgetedMemory* budgeted_memory() {
  static auto* const memory = new BudgetedMemory;
  return memory;
}

}  // namespace

Arena::Arena() : monotonic_buffer_resource(kFirstBlock, budgeted_memory()) {}

std::string_view Arena::copy(std::string_view bytes) {
  if (bytes.empty()) return {};
  auto* copied = static_cast<char*>(allocate(bytes.size(), 1));
  std::memcpy(copied, bytes.data(), bytes.size());
  return {copied, bytes.size()};
}

void set_memory_budget(std::size_t bytes) { budget = bytes; }

}  // namespace metagraph
