#include "metagraph/base/arena.h"

#include <atomic>
#include <cstring>
#include <limits>
#include <utility>

#include "metagraph/base/error.h"
#include "metagraph/base/text.h"

namespace metagraph {
namespace {

constexpr std::size_t kFirstBlock = 8192;

std::size_t budget = std::numeric_limits<std::size_t>::max();
std::atomic<std::size_t> in_use = 0;  // The program has threads.

}  // namespace

void* detail::Blocks::do_allocate(std::size_t bytes, std::size_t alignment) {
  if (const std::size_t used = in_use; used > budget || bytes > budget - used) {
    throw Error(Code::MemoryExceeded,
                cat("the call needs more than its ", budget >> 20U, " MB of memory"),
                "Ask for less at a time, or raise metagraph.max_memory.");
  }
  void* block = std::pmr::new_delete_resource()->allocate(bytes, alignment);
  size_ += bytes;
  charged_ += bytes;
  in_use += bytes;
  return block;
}

// An arena returns all its blocks at once.
void detail::Blocks::do_deallocate(void* block, std::size_t bytes, std::size_t alignment) {
  std::pmr::new_delete_resource()->deallocate(block, bytes, alignment);
  size_ -= bytes;
  leave_budget();
}

void detail::Blocks::leave_budget() { in_use -= std::exchange(charged_, 0); }

Arena::Arena() : monotonic_buffer_resource(kFirstBlock, &blocks) {}

std::string_view Arena::copy(std::string_view bytes) {
  if (bytes.empty()) return {};
  auto* copied = static_cast<char*>(allocate(bytes.size(), 1));
  std::memcpy(copied, bytes.data(), bytes.size());
  return {copied, bytes.size()};
}

void set_memory_budget(std::size_t bytes) { budget = bytes; }

}  // namespace metagraph
