#include "metagraph/search/matches.h"

#include <algorithm>

#include "metagraph/base/interrupt.h"
#include "metagraph/graph/cells.h"
#include "metagraph/search/judge.h"
#include "metagraph/search/mention.h"
#include "metagraph/search/sources.h"

namespace metagraph::search {
namespace {

using catalog::Directory;
using graph::VertexId;
using Terms = catalog::MarkReader::Terms;

constexpr std::size_t kFirstBatch = 32;
constexpr std::size_t kLargestBatch = 1024;

template <typename Predicate>
bool any_test(const Condition& condition, Predicate predicate) {
  const auto in_part = [&](const Condition& part) { return any_test(part, predicate); };
  if (const auto* all = std::get_if<AllOf>(&condition))
    return std::ranges::any_of(all->parts, in_part);
  if (const auto* any = std::get_if<AnyOf>(&condition))
    return std::ranges::any_of(any->parts, in_part);
  if (const auto* negation = std::get_if<Not>(&condition)) return in_part(*negation->part);
  if (const auto* through = std::get_if<Through>(&condition)) return in_part(*through->where);
  return predicate(condition);
}

// Whether a whole row may settle a part of it that a listing cannot.
bool uses_rows(const Condition& condition) {
  return any_test(condition, [](const Condition& test) {
    const auto* comparison = std::get_if<Comparison>(&test);
    if (comparison == nullptr) return std::holds_alternative<Mentions>(test);
    return comparison->field.depth == Depth::Row || !comparison->keys.empty();
  });
}

bool uses_terms(const Condition& condition) {
  return any_test(condition, [](const Condition& test) {
    const auto* mentions = std::get_if<Mentions>(&test);
    return mentions != nullptr ? mentions->mention->needs_terms()
                               : std::holds_alternative<Assigned>(test);
  });
}

// Settles what it can of each candidate at once, and reads the others a batch at a time.
class Sieve {
 public:
  Sieve(catalog::Session& session, const Condition& condition, const Demands& demands,
        const MatchVisitor& visit)
      : session_(session),
        types_(session.types()),
        condition_(condition),
        demands_(demands),
        visit_(visit) {}

  // These return false once the visitor has.
  bool add(const catalog::DirectoryRow& row) {
    const Subject subject{row.vertex, &types_.at(row.type), &row};
    const std::optional<bool> matches = verdict(condition_, subject, types_);
    if (matches == false) return true;
    if (matches == true && suffices(subject)) return visit_(subject);
    return defer(subject);
  }

  bool defer(const Subject& subject) {
    checkpoint();
    if (demands_.is_wanted && !demands_.is_wanted(subject)) return true;
    waiting_.push_back({subject.vertex, subject.copied_tag});
    return waiting_.size() < batch_size_ || flush();
  }

  bool flush() {
    Arena arena;
    const std::vector<Listed> batch = std::exchange(waiting_, {});
    batch_size_ = std::min(2 * batch_size_, kLargestBatch);
    Judge judge(session_, terms_);
    const std::vector<Subject*> matches = judge.filter(condition_, read(batch, arena));
    std::vector<Subject*> lacking;
    std::ranges::copy_if(matches, std::back_inserter(lacking),
                         [&](const Subject* each) { return !suffices(*each); });
    judge.load_marks(lacking);
    return std::ranges::all_of(matches, [&](const Subject* each) { return visit_(*each); });
  }

 private:
  bool suffices(const Subject& subject) const {
    return subject.depth() >= demands_.depth &&
           (!demands_.is_enough || demands_.is_enough(subject));
  }

  // A listing may name the source of a tag that is purged.
  std::vector<Subject*> read(std::span<const Listed> batch, Arena& arena) {
    std::vector<kcv::SliceQuery> queries;
    for (const Listed& each : batch) queries.push_back(graph::record_query(each.vertex));
    const std::vector<kcv::Slice> slices =
        session_.store().read(kcv::StoreId::Edges, queries, arena);
    std::vector<Subject*> subjects;
    for (std::size_t i = 0; i < batch.size(); ++i) {
      if (slices[i].empty() || graph::decode_alias(slices[i][0].value)) continue;
      const auto& record =
          arena.make<graph::Record>(graph::decode_record(batch[i].vertex, slices[i][0].value));
      subjects.push_back(&arena.make<Subject>(Subject::of(record, types_)));
      subjects.back()->copied_tag = batch[i].copied_tag;
    }
    return subjects;
  }

  catalog::Session& session_;
  const types::Registry& types_;
  const Condition& condition_;
  const Demands& demands_;
  const MatchVisitor& visit_;
  Terms terms_ =
      demands_.depth == Depth::Marks || uses_terms(condition_) ? Terms::Read : Terms::Left;
  std::vector<Listed> waiting_;
  std::size_t batch_size_ = kFirstBatch;
};

// The query of a single term would add nothing, and costs as much as its word is common.
Sources narrowed(Sources within, const std::optional<Sources>& all) {
  if (all && all->query && all->covered == nullptr) {
    within.query = catalog::WordQuery::all({*std::move(within.query), *all->query});
    std::ranges::copy(all->listings, std::back_inserter(within.listings));
  }
  return within;
}

bool pour(const Sources& sources, Directory& directory, Sieve& sieve) {
  Arena arena;
  graph::VertexNumbers seen(arena);
  bool goes_on = true;
  if (sources.query) {
    directory.scan_matching(*sources.query, [&](const catalog::DirectoryRow& row) {
      if (!sources.listings.empty()) seen.add(row.vertex);
      return goes_on = sieve.add(row);
    });
  }
  const VertexVisitor add_new = [&](std::span<const Listed> batch) {
    return std::ranges::all_of(batch, [&](const Listed& each) {
      return !seen.add(each.vertex).second || sieve.defer({.vertex = each.vertex,
                                                           .missed_by = sources.covered,
                                                           .copied_tag = each.copied_tag});
    });
  };
  return goes_on &&
         std::ranges::all_of(sources.listings, [&](const Listing& each) { return each(add_new); });
}

}  // namespace

void for_each_match(catalog::Session& session, const Condition& condition, const Demands& demands,
                    const MatchVisitor& visit) {
  const std::vector<const types::Type*> types = possible_types(session.types(), condition);
  if (types.empty()) return;
  Sieve sieve(session, condition, demands, visit);
  bool goes_on = true;
  std::optional<Sources> sources = sources_of(session, condition);
  if (demands.within != nullptr) sources = narrowed(*demands.within, sources);
  if (sources) {
    goes_on = pour(*sources, session.directory(), sieve);
  } else {
    std::vector<graph::Symbol> symbols(types.size());
    std::ranges::transform(types, symbols.begin(), &types::Type::symbol);
    const bool wants_rows = demands.depth == Depth::Row || uses_rows(condition);
    session.directory().scan_types(
        symbols, wants_rows ? Directory::Columns::All : Directory::Columns::Listing,
        [&](const catalog::DirectoryRow& row) { return goes_on = sieve.add(row); });
  }
  if (goes_on) sieve.flush();
}

std::span<const VertexId> follow(catalog::Session& session, const Condition& condition,
                                 std::string_view attribute, Arena& arena) {
  graph::VertexNumbers reached(arena);
  std::vector<graph::Record> batch;  // Just their ids, types and states.
  const auto flush = [&] {
    std::vector<const graph::Record*> records;
    for (const graph::Record& record : batch) records.push_back(&record);
    Arena scratch;
    for (const Step& step : steps_from(session, records, attribute, scratch)) {
      reached.add(step.far->id);
    }
    batch.clear();
  };
  for_each_match(session, condition, Depth::Listing, [&](const Subject& each) {
    batch.push_back({.id = each.vertex, .type = each.type->symbol, .deleted = each.is_deleted()});
    if (batch.size() == kLargestBatch) flush();
    return true;
  });
  flush();
  auto& sorted =
      arena.make<std::pmr::vector<VertexId>>(reached.ids().begin(), reached.ids().end(), &arena);
  std::ranges::sort(sorted);
  return sorted;
}

}  // namespace metagraph::search
