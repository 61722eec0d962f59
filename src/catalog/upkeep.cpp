#include "metagraph/catalog/upkeep.h"

#include <algorithm>
#include <string>
#include <utility>

#include "metagraph/base/json.h"
#include "metagraph/graph/cells.h"

namespace metagraph::catalog {
namespace {

constexpr Bytes kKey = "upkeep";
constexpr std::array<Bytes, Upkeep::ItemCount> kColumns{
    "retention", "split_size", "target_shards", "cells_to_visit", "cells_visited", "paused"};

}  // namespace

Upkeep::Upkeep(kcv::Store& store) : store_(store) {
  Arena arena;
  for (const kcv::Cell& cell :
       kcv::read_slice(store, kcv::StoreId::System, graph::whole_key(kKey), arena)) {
    const auto* const known = std::ranges::find(kColumns, cell.column);
    if (known == kColumns.end()) continue;
    values_[known - kColumns.begin()] = json::Value::number(cell.value).integer();
  }
}

void Upkeep::set(Item item, std::optional<std::int64_t> value) {
  if (std::exchange(values_[item], value) == value) return;
  const std::string text = std::to_string(value.value_or(0));
  kcv::Mutation mutation;
  if (value) {
    mutation.put.push_back({{kKey, kColumns[item]}, text});
  } else {
    mutation.erased.push_back({kKey, kColumns[item]});
  }
  store_.mutate(kcv::StoreId::System, mutation, 0);
}

}  // namespace metagraph::catalog
