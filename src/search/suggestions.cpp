#include "metagraph/search/suggestions.h"

#include <algorithm>
#include <cmath>
#include <unordered_map>
#include <utility>

#include "metagraph/base/error.h"
#include "metagraph/base/text.h"
#include "metagraph/graph/reader.h"
#include "metagraph/graph/values.h"
#include "metagraph/search/text_query.h"

namespace metagraph::search {
namespace {

using catalog::DirectoryRow;

constexpr int kLeastWeight = 8;
constexpr std::size_t kRecordsPerBatch = 1000;

// A sample stands in for more rows than this, if it has enough of them to go by.
constexpr double kMostRowsToCount = 8000;
constexpr std::int64_t kLeastSampled = 40;

// Counts each completion once for an entity.
class Counter {
 public:
  Counter(catalog::Session& session, std::string_view prefix, std::string_view attribute)
      : session_(session), attribute_(attribute) {
    prefix_ = folded_.assign(prefix).letters();
    const FoldedText::Run first = folded_.run_at(0);
    completes_words_ = first.end == prefix_.size() && !folded_.is_unspaced(first);
  }

  std::int64_t rows() const { return rows_; }

  bool add(const DirectoryRow& row) {
    ++rows_;
    if (row.deleted || session_.types().at(row.type).internal) return true;
    if (!attribute_.empty()) {
      waiting_.push_back(row.vertex);
      if (waiting_.size() == kRecordsPerBatch) read_waiting();
      return true;
    }
    ++entity_;
    for (const auto& value : {row.name, row.owner}) add_value(value.value_or(""));
    for (const catalog::Word& word : row.words) {
      if (word.grade >= kLeastWeight * catalog::kGradesPerWeight) add_word(word.text);
    }
    return true;
  }

  Suggestions finish(std::size_t most, double share) {
    read_waiting();
    std::vector<std::pair<std::int64_t, std::string_view>> all;
    for (const auto& [letters, each] : counts_) {
      all.emplace_back(-each.entities, each.spelling.empty() ? letters : each.spelling);
    }
    Suggestions found{{}, all.size() > most, share < 1};
    const auto last = all.begin() + static_cast<std::ptrdiff_t>(std::min(most, all.size()));
    std::ranges::partial_sort(all, last);
    for (const auto& [count, text] : std::span(all.begin(), last)) {
      found.best.push_back({std::string(text), std::llround(static_cast<double>(-count) / share)});
    }
    return found;
  }

 private:
  struct Count {
    std::int64_t entities = 0;
    std::int64_t last_entity = 0;
    std::string_view spelling;  // Of whole values, the first in order.
  };

  void read_waiting() {
    Arena arena;
    for (const graph::Record& record :
         graph::Reader(session_.store(), arena).records(std::exchange(waiting_, {}))) {
      const types::Attribute* own = session_.types().at(record.type).attribute(attribute_);
      if (own == nullptr) continue;
      ++entity_;
      catalog::for_each_text(
          graph::find_field(record.attributes, own->symbol), 0,
          [&](const catalog::WeightedText& each) {
            if (own->def->index_type == "STRING") return add_value(each.text);
            folded_.assign(each.text).for_each_word([&](std::string_view word) { add_word(word); });
          });
    }
  }

  void add_value(std::string_view value) {
    const std::string_view letters = folded_.assign(value).letters();
    if (!letters.starts_with(prefix_)) return;
    std::string_view& spelling = count(letters).spelling;
    if (spelling.empty() || value < spelling) spelling = arena_.copy(value);
  }

  void add_word(std::string_view word) {
    if (completes_words_ && word.starts_with(prefix_)) count(word);
  }

  Count& count(std::string_view letters) {
    auto found = counts_.find(letters);
    if (found == counts_.end()) found = counts_.try_emplace(arena_.copy(letters)).first;
    Count& count = found->second;
    if (std::exchange(count.last_entity, entity_) != entity_) ++count.entities;
    return count;
  }

  catalog::Session& session_;
  std::string_view attribute_;
  Arena arena_;
  FoldedText folded_{&arena_};
  std::string prefix_;
  bool completes_words_ = false;
  std::int64_t rows_ = 0;
  std::int64_t entity_ = 0;
  std::vector<graph::VertexId> waiting_;
  std::pmr::unordered_map<std::string_view, Count> counts_{&arena_};
};

// Atlas's clients name it as its index does, such as "Asset.__s_name".
std::string_view attribute_called(const types::Registry& types, std::string_view name) {
  std::string_view own = name.substr(name.rfind('.') + 1);
  if (own.starts_with("__s_")) own.remove_prefix(4);
  if (!name.empty() &&
      std::ranges::none_of(public_entity_types(types), [&](const types::Type* type) {
        return type->attribute(own) != nullptr;
      })) {
    throw Error(Code::UnknownAttribute, cat("no entity type has the attribute ", in_quotes(name)));
  }
  return own;
}

}  // namespace

Suggestions suggest(catalog::Session& session, std::string_view prefix, std::string_view attribute,
                    std::size_t most) {
  check_search_text(prefix);
  attribute = attribute_called(session.types(), attribute);
  const Phrase start(prefix, {.open_end = true});
  const std::optional<catalog::WordQuery> query = start.query();
  if (!query) return {};

  Counter sample(session, prefix, attribute);
  const double share = session.directory().scan_sample(
      [&](const DirectoryRow& row) { return start.best_score(row.words) == 0 || sample.add(row); });
  if (sample.rows() >= kLeastSampled &&
      static_cast<double>(sample.rows()) > kMostRowsToCount * share) {
    return sample.finish(most, share);
  }
  Counter all(session, prefix, attribute);
  session.directory().scan_matching(*query, [&](const DirectoryRow& row) { return all.add(row); });
  return all.finish(most, 1);
}

}  // namespace metagraph::search
