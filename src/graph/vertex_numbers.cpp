#include "metagraph/graph/vertex_numbers.h"

#include <limits>

#include "metagraph/base/interrupt.h"

namespace metagraph::graph {
namespace {

constexpr Number kFree = std::numeric_limits<Number>::max();
constexpr std::size_t kFirstSize = 256;

}  // namespace

VertexNumbers::VertexNumbers(Arena& arena) : ids_(&arena), slots_(kFirstSize, kFree, &arena) {}

std::size_t VertexNumbers::slot_of(const VertexId& id) const {
  const std::size_t mask = slots_.size() - 1;
  std::size_t slot = std::hash<VertexId>{}(id)&mask;
  while (slots_[slot] != kFree && ids_[slots_[slot]] != id) slot = (slot + 1) & mask;
  return slot;
}

void VertexNumbers::grow() {
  slots_.assign(slots_.size() * 4, kFree);
  for (Number number = 0; number < ids_.size(); ++number) {
    checkpoint();
    slots_[slot_of(ids_[number])] = number;
  }
}

std::pair<Number, bool> VertexNumbers::add(const VertexId& id) {
  if (ids_.size() * 2 >= slots_.size()) grow();
  Number& number = slots_[slot_of(id)];
  if (number != kFree) return {number, false};
  number = static_cast<Number>(ids_.size());
  ids_.push_back(id);
  return {number, true};
}

std::optional<Number> VertexNumbers::find(const VertexId& id) const {
  const Number number = slots_[slot_of(id)];
  return number == kFree ? std::nullopt : std::optional(number);
}

}  // namespace metagraph::graph
