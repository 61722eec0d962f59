#include "metagraph/search/page.h"

#include <algorithm>

#include "metagraph/base/interrupt.h"
#include "metagraph/base/text.h"
#include "metagraph/catalog/relationship_cursor.h"
#include "metagraph/graph/reader.h"
#include "metagraph/graph/values.h"
#include "metagraph/search/judge.h"
#include "metagraph/search/ranking.h"

namespace metagraph::search {
namespace {

using graph::VertexId;

// With more matches than this, it pays to ask the index for just those that would beat the page.
constexpr std::int64_t kManyMatches = 1000;

// A place travels in a URL.
constexpr std::size_t kLongestPlaceKey = 1000;

struct Hit {
  std::pmr::string key;
  VertexId vertex;
  double rank = 0;
};

// Keeps the matches that come first in the query's order: those up to the page's end, and one more.
class Leaders {
 public:
  Leaders(const Query& query, const types::Registry& types)
      : query_(query),
        types_(types),
        capacity_(static_cast<std::size_t>(query.offset) + static_cast<std::size_t>(query.limit) +
                  1) {}

  bool is_sorted() const { return query_.order || query_.ranking || query_.counts || query_.after; }
  bool is_full() const { return hits_.size() == capacity_; }

  void clear() { hits_.clear(); }
  const Hit& last() const { return hits_.front(); }

  void add(const Subject& subject) {
    const double rank = query_.ranking ? rank_of(subject).least : 0;
    const Bytes key = key_of(subject, rank);
    if (query_.after && !precedes(query_.after->key, query_.after->vertex, key, subject.vertex)) {
      return;
    }
    if (!is_full()) {
      hits_.push_back({std::pmr::string(&arena_)});
    } else if (precedes(key, subject.vertex, hits_.front().key, hits_.front().vertex)) {
      std::ranges::pop_heap(hits_, by_order());
    } else {
      return;
    }
    hits_.back().key = key;
    hits_.back().vertex = subject.vertex;
    hits_.back().rank = rank;
    if (is_sorted()) std::ranges::push_heap(hits_, by_order());
  }

  // For a candidate that is not yet read.
  bool could_lead(const Subject& subject) {
    const bool has_key =
        !query_.order || (subject.type != nullptr && subject.depth() >= query_.order->field.depth);
    if (!is_full() || !has_key) return true;
    const Bytes best = key_of(subject, query_.ranking ? rank_of(subject).most : 0);
    return precedes(best, subject.vertex, hits_.front().key, hits_.front().vertex);
  }

  // A subject is asked about and then added, so the last answer is kept.
  Score rank_of(const Subject& subject) {
    if (!last_rank_.is_known() || ranked_ != subject.vertex)
      last_rank_ = query_.ranking->rank(subject);
    ranked_ = subject.vertex;
    return last_rank_;
  }

  // The hits of the page.
  std::span<const Hit> finish(std::optional<Place>& more) {
    if (is_sorted()) std::ranges::sort_heap(hits_, by_order());
    if (is_full()) {
      hits_.pop_back();
      more = hits_.empty() ? Place() : Place{std::string(hits_.back().key), hits_.back().vertex};
    }
    return std::span(hits_).subspan(
        std::min(static_cast<std::size_t>(query_.offset), hits_.size()));
  }

 private:
  Bytes key_of(const Subject& subject, double rank) {
    if (query_.order) {
      const Bytes value = value_of(query_.order->field, subject, types_, scratch_);
      const bool is_cut = query_.counts && query_.order->field.has_text();
      return is_cut ? utf8_prefix(value, 1 + kLongestPlaceKey) : value;
    }
    scratch_.clear();
    if (query_.ranking) graph::put_double(scratch_, -rank);
    return scratch_;
  }

  bool precedes(Bytes key, const VertexId& vertex, Bytes other_key, const VertexId& other) const {
    checkpoint();
    if (key.empty() != other_key.empty()) return other_key.empty();
    const auto order =
        key == other_key ? std::weak_ordering::equivalent : compare_values(key, other_key);
    if (std::is_eq(order)) return vertex < other;
    return std::is_lt(order) != (query_.order && query_.order->descending);
  }

  struct ByOrder {
    const Leaders& leaders;
    bool operator()(const Hit& a, const Hit& b) const {
      return leaders.precedes(a.key, a.vertex, b.key, b.vertex);
    }
  };
  ByOrder by_order() const { return {*this}; }

  const Query& query_;
  const types::Registry& types_;
  std::size_t capacity_;
  Arena arena_;
  std::pmr::vector<Hit> hits_{&arena_};  // If sorted, a heap with the last on top.
  std::string scratch_;
  std::optional<VertexId> ranked_;
  Score last_rank_;
};

// The index lists all the rows of a value before it gives the first. If very many entities have
// it, the first rows of the types fill the page sooner. Returns whether they did.
bool fill_from_first_rows(catalog::Session& session, const Query& query, Leaders& leaders) {
  const types::Registry& types = session.types();
  std::vector<graph::Symbol> symbols;
  for (const types::Type* type : possible_types(types, query.where))
    symbols.push_back(type->symbol);
  std::int64_t left = kManyMatches;
  session.directory().scan_types(
      symbols, catalog::Directory::Columns::All, [&](const catalog::DirectoryRow& row) {
        const Subject subject{row.vertex, &types.at(row.type), &row};
        const std::optional<bool> matches = verdict(query.where, subject, types);
        if (matches == true) leaders.add(subject);
        return matches && !leaders.is_full() && --left > 0;
      });
  if (!leaders.is_full()) leaders.clear();
  return leaders.is_full();
}

// Finds the best of a text's matches without reading them all. Ties go to those that it met.
void find_best(catalog::Session& session, const Query& query, Demands demands, Leaders& leaders) {
  Arena arena;
  graph::VertexNumbers met(arena);
  std::optional<Sources> better;
  for (bool may_narrow = true;;) {
    std::int64_t candidates = 0;
    const auto are_many = [&] {
      return may_narrow && leaders.is_full() && ++candidates > kManyMatches;
    };
    demands.is_wanted = [&](const Subject& each) { return are_many() || leaders.could_lead(each); };
    demands.within = better ? &*better : nullptr;
    const double rank_before = better ? leaders.last().rank : -1;
    bool is_done = true;
    for_each_match(session, query.where, demands, [&](const Subject& each) {
      if (leaders.could_lead(each) && met.add(each.vertex).second) leaders.add(each);
      return is_done = !are_many();
    });
    if (is_done) return;

    // If that changed nothing, the many rows that might be better must all be read.
    may_narrow = leaders.last().rank > rank_before;
    const graph::Record& record =
        graph::Reader(session.store(), arena).records({&leaders.last().vertex, 1})[0];
    Subject last = Subject::of(record, session.types());
    Judge judge(session, catalog::MarkReader::Terms::Read);
    judge.load_marks(std::array{&last});
    better = query.ranking->above(session, last);
    may_narrow = may_narrow && better;
  }
}

}  // namespace

Page select(catalog::Session& session, const Query& query, Arena& arena) {
  Leaders leaders(query, session.types());
  Demands demands(query.order ? query.order->field.depth : Depth::Listing);
  if (query.tally || query.ranking) demands.depth = std::max(demands.depth, Depth::Row);
  if (query.ranking) {
    demands.is_enough = [&](const Subject& each) {
      return leaders.rank_of(each).is_known() || !leaders.could_lead(each);
    };
  }
  std::int64_t count = 0;
  if (query.ranking && !query.order && !query.counts) {
    find_best(session, query, demands, leaders);
  } else if (leaders.is_sorted() || !query.is_only_page ||
             !fill_from_first_rows(session, query, leaders)) {
    if (!query.counts)
      demands.is_wanted = [&](const Subject& each) { return leaders.could_lead(each); };
    for_each_match(session, query.where, demands, [&](const Subject& each) {
      ++count;
      if (query.tally) query.tally(each);
      leaders.add(each);
      return leaders.is_sorted() || !leaders.is_full();
    });
  }

  Page page{.count = query.counts ? count : -1};
  std::vector<VertexId> vertices;
  for (const Hit& hit : leaders.finish(page.more)) {
    vertices.push_back(hit.vertex);
    if (query.ranking) page.ranks.push_back(hit.rank);
  }
  page.records = graph::Reader(session.store(), arena).records(vertices);
  return page;
}

RelationshipPage select_relationships(catalog::Session& session, const types::Type& type,
                                      const Query& query, Arena& arena) {
  Leaders leaders(query, session.types());
  RelationshipPage page;
  for (catalog::RelationshipCursor cursor(
           catalog::Restrictions{{catalog::Key::TypeName, {}, {type.name()}}});
       !cursor.done();) {
    Arena scratch;
    for (const catalog::Relationship& each :
         cursor.next(session, catalog::kLargestBatch, scratch)) {
      const Subject subject{.vertex = {each.edge.guid}, .type = &type, .edge = &each.edge};
      if (verdict(query.where, subject, session.types()) != true) continue;
      ++page.count;
      leaders.add(subject);
    }
  }
  for (const Hit& hit : leaders.finish(page.more)) {
    page.relationships.push_back(catalog::read_relationship(session, hit.vertex.first_guid, arena));
  }
  return page;
}

}  // namespace metagraph::search
