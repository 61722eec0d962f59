#include "metagraph/kcv/read_set.h"

#include <algorithm>

namespace metagraph::kcv {

std::vector<Slice> ReadSet::read(StoreId store, std::span<const SliceQuery> queries) {
  if (queries.empty()) return {};
  std::vector<Slice> answers = store_.read(store, queries, arena_);
  Reads& reads = reads_[static_cast<std::size_t>(store)];
  reads.queries.insert(reads.queries.end(), queries.begin(), queries.end());
  reads.answers.insert(reads.answers.end(), answers.begin(), answers.end());
  return answers;
}

void ReadSet::forget_empty(StoreId store, const std::function<bool(Bytes key)>& may_forget) {
  auto& [queries, answers] = reads_[static_cast<std::size_t>(store)];
  std::size_t kept = 0;
  for (std::size_t i = 0; i < queries.size(); ++i) {
    if (answers[i].empty() && may_forget(queries[i].key)) continue;
    queries[kept] = queries[i];
    answers[kept++] = answers[i];
  }
  queries.resize(kept);
  answers.resize(kept);
}

bool ReadSet::empty() const {
  return std::ranges::all_of(reads_, [](const Reads& reads) { return reads.queries.empty(); });
}

bool ReadSet::still_holds() const {
  return std::all_of(kCatalogStores.begin(), kCatalogStores.end(), [&](StoreId store) {
    const Reads& reads = reads_[static_cast<std::size_t>(store)];
    Arena scratch;
    const std::vector<Slice> answers = store_.read(store, reads.queries, scratch);
    for (std::size_t i = 0; i < answers.size(); ++i) {
      const auto same = [&](const Cell& planned, const Cell& latest) {
        return planned == latest ||
               (equivalent_ && equivalent_(reads.queries[i].key, planned, latest));
      };
      if (!std::ranges::equal(reads.answers[i], answers[i], same)) return false;
    }
    return true;
  });
}

}  // namespace metagraph::kcv
