#include "metagraph/kcv/scan.h"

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

}  // namespace metagraph::kcv
