#include "metagraph/kcv/scan.h"

#include <algorithm>
#include <string>
#include <vector>

#include "metagraph/base/text.h"

namespace metagraph::kcv {
namespace {

constexpr std::uint32_t kKeysPerBatch = 256;
constexpr std::uint32_t kCellsPerKey = 256;

}  // namespace

void scan_store(Store& store, StoreId id,
                const std::function<void(std::span<const Entry>)>& visit) {
  std::string next_key;
  for (bool more = true; more;) {
    Arena arena;
    const std::vector<Bytes> keys =
        store.keys(id, {next_key, past_the_end(), {}, past_the_end(), kKeysPerBatch}, arena);
    std::vector<SliceQuery> queries;
    queries.reserve(keys.size());
    for (const Bytes key : keys) queries.push_back({key, {}, past_the_end(), kCellsPerKey});

    while (!queries.empty()) {
      Arena scratch;
      const std::vector<Slice> slices = store.read(id, queries, scratch);
      std::vector<Entry> batch;
      std::vector<SliceQuery> unfinished;
      for (std::size_t i = 0; i < slices.size(); ++i) {
        for (const Cell& cell : slices[i])
          batch.push_back({{queries[i].key, cell.column}, cell.value});
        if (slices[i].size() < kCellsPerKey) continue;
        unfinished.push_back(queries[i]);
        unfinished.back().start = arena.copy(cat(slices[i].back().column, '\0'));
      }
      visit(batch);
      queries = std::move(unfinished);
    }
    more = keys.size() == kKeysPerBatch;
    if (more) next_key = cat(keys.back(), '\0');
  }
}

bool scan_slices(Store& store, StoreId id, std::span<const SliceQuery> queries,
                 const std::function<bool(std::span<const Cell>)>& visit) {
  constexpr std::size_t kMostCells = 8192;
  std::vector<SliceQuery> open;
  std::vector<std::string> starts;
  for (std::size_t size = 128; !open.empty() || !queries.empty();
       size = std::min(size * 4, kMostCells)) {
    for (; !queries.empty() && open.size() < size / 8; queries = queries.subspan(1)) {
      open.push_back(queries.front());
      starts.emplace_back(queries.front().start);
    }
    for (std::size_t i = 0; i < open.size(); ++i) {
      open[i].start = starts[i];
      open[i].limit = static_cast<std::uint32_t>(size / open.size());
    }
    Arena arena;
    const std::vector<Slice> slices = store.read(id, open, arena);
    std::vector<Cell> cells;
    std::size_t left = 0;
    for (std::size_t i = 0; i < slices.size(); ++i) {
      cells.insert(cells.end(), slices[i].begin(), slices[i].end());
      if (slices[i].size() < open[i].limit) continue;
      open[left] = open[i];
      starts[left++] = cat(slices[i].back().column, '\0');
    }
    open.resize(left);
    starts.resize(left);
    if (!cells.empty() && !visit(cells)) return false;
  }
  return true;
}

}  // namespace metagraph::kcv
