#include "metagraph/search/dsl_groups.h"

#include <algorithm>
#include <cstdlib>
#include <map>
#include <unordered_map>

#include "metagraph/base/interrupt.h"
#include "metagraph/graph/reader.h"
#include "metagraph/graph/values.h"
#include "metagraph/search/matches.h"

namespace metagraph::search::dsl {
namespace {

long double number_in(Bytes bytes) {
  const graph::StoredValue value(bytes);
  switch (value.tag()) {
    case graph::Tag::Integer:
      return static_cast<long double>(value.integer());
    case graph::Tag::Float:
      return value.single_precision();
    case graph::Tag::Double:
      return value.double_precision();
    default:
      return std::strtold(std::string(value.decimal()).c_str(), nullptr);
  }
}

// A value that is not set comes last in both directions.
bool precedes(Bytes a, Bytes b, bool descending) {
  if (a.empty() || b.empty()) return !a.empty();
  return std::is_lt(descending ? compare_values(b, a) : compare_values(a, b));
}

// One aggregate of one group.
class Total {
 public:
  explicit Total(Arena& arena) : best_(&arena) {}

  void add(Aggregate aggregate, Bytes value) {
    ++count_;
    if (value.empty()) return;
    if (aggregate == Aggregate::Sum) {
      sum_ += number_in(value);
    } else if (precedes(value, best_, aggregate == Aggregate::Max)) {
      best_ = value;
    }
  }

  Bytes value(Aggregate aggregate, Arena& arena) const {
    if (aggregate == Aggregate::Min || aggregate == Aggregate::Max) return arena.copy(best_);
    std::string out;
    if (aggregate == Aggregate::Count) graph::put_integer(out, count_);
    if (aggregate == Aggregate::Sum) graph::put_double(out, static_cast<double>(sum_));
    return arena.copy(out);
  }

 private:
  std::int64_t count_ = 0;
  long double sum_ = 0;
  std::pmr::string best_;
};

struct Group {
  std::size_t number = 0;
  std::pmr::vector<Total> totals;  // One for each aggregate.
  Total first;                     // Of the values that its rows are ordered by.
  Bytes rank;                      // What it is ordered by, once it is complete.
  std::size_t place = 0;           // Among the keys.
};

struct Row {
  const Group* group = nullptr;
  Bytes content;  // The sized values of the plain columns, or else a vertex.
  Bytes rank;
  std::size_t arrival = 0;
};

struct KeyOrder {
  bool operator()(Bytes a, Bytes b) const { return precedes(a, b, false); }
};

class Grouper {
 public:
  Grouper(catalog::Session& session, const Plan& plan, Arena& arena)
      : session_(session), types_(session.types()), plan_(plan), arena_(arena) {
    for (const Column& column : plan.columns) note(column);
    if (plan.order) note(*plan.order);
    if (plan.group) depth_ = std::max(depth_, plan.group->depth);
  }

  Answer run(const Condition& where) {
    // Aggregates alone have an answer even if nothing matches.
    if (!plan_.group &&
        std::ranges::count(plan_.columns, Aggregate::None, &Column::aggregate) == 0) {
      add_row(group_of({}), {}, {});
    }
    const bool needs_all = plan_.group || plan_.order || !aggregates_.empty();
    for_each_match(session_, where, depth_, [&](const Subject& subject) {
      add(subject);
      return needs_all || std::ssize(rows_) - plan_.window.offset <= plan_.window.limit;
    });
    sort();
    const std::int64_t offset = std::min(plan_.window.offset, std::ssize(rows_));
    const std::int64_t length = std::min(plan_.window.limit, std::ssize(rows_) - offset);
    const std::span<const Row> page(rows_.begin() + offset, static_cast<std::size_t>(length));
    const bool has_more = offset + length < std::ssize(rows_);
    if (plan_.merges) return {.rows = cells_of(page), .has_more = has_more};
    return {.entities = records_of(page), .has_more = has_more};
  }

 private:
  void note(const Column& column) {
    if (column.field) depth_ = std::max(depth_, column.field->depth);
    if (column.aggregate != Aggregate::None) aggregates_.push_back(&column);
  }

  bool orders_by_aggregate() const {
    return plan_.order && plan_.order->aggregate != Aggregate::None;
  }
  Aggregate leading() const { return plan_.descending ? Aggregate::Max : Aggregate::Min; }

  // Valid until the next call.
  Bytes read(const std::optional<Field>& field, const Subject& subject) {
    return field ? value_of(*field, subject, types_, scratch_) : Bytes();
  }

  Group& group_of(Bytes key) {
    if (const auto found = groups_.find(key); found != groups_.end()) return found->second;
    Group group{groups_.size(), std::pmr::vector<Total>(&arena_), Total(arena_)};
    group.totals.reserve(aggregates_.size());
    while (group.totals.size() < aggregates_.size()) group.totals.emplace_back(arena_);
    return groups_.emplace(arena_.copy(key), std::move(group)).first->second;
  }

  void add(const Subject& subject) {
    checkpoint();
    Group& group = group_of(read(plan_.group, subject));
    for (std::size_t i = 0; i < aggregates_.size(); ++i) {
      group.totals[i].add(aggregates_[i]->aggregate, read(aggregates_[i]->field, subject));
    }
    std::string content(plan_.merges ? Bytes() : subject.vertex.bytes());
    for (const Column& column : plan_.columns) {
      if (column.aggregate == Aggregate::None) put_sized(content, read(column.field, subject));
    }
    const bool has_rank = plan_.order && !orders_by_aggregate();
    const Bytes rank = has_rank ? read(plan_.order->field, subject) : Bytes();
    group.first.add(leading(), rank);
    add_row(group, content, rank);
  }

  // Merged rows take the place of the first of them.
  void add_row(const Group& group, Bytes content, Bytes rank) {
    std::string identity;
    put_varint(identity, group.number);
    const std::size_t content_start = identity.size();
    identity += content;
    if (const auto found = row_numbers_.find(identity); found != row_numbers_.end()) {
      Row& row = rows_[found->second];
      if (precedes(rank, row.rank, plan_.descending)) row.rank = arena_.copy(rank);
      return;
    }
    const Bytes kept = arena_.copy(identity);
    if (plan_.merges) row_numbers_.emplace(kept, rows_.size());
    rows_.push_back({&group, kept.substr(content_start), arena_.copy(rank), rows_.size()});
  }

  void sort() {
    std::size_t place = 0;
    for (auto& [key, group] : groups_) {
      checkpoint();
      group.place = place++;
      group.rank = orders_by_aggregate() ? group.totals.back().value(plan_.order->aggregate, arena_)
                                         : group.first.value(leading(), arena_);
    }
    const auto before = [&](Bytes a, Bytes b, bool on_a_tie) {
      return on_a_tie ? !precedes(b, a, plan_.descending) : precedes(a, b, plan_.descending);
    };
    std::ranges::sort(rows_, [&](const Row& a, const Row& b) {
      checkpoint();
      if (a.group == b.group) return before(a.rank, b.rank, a.arrival < b.arrival);
      return before(a.group->rank, b.group->rank, a.group->place < b.group->place);
    });
  }

  std::span<const Cells> cells_of(std::span<const Row> page) {
    auto& rows = arena_.make<std::pmr::vector<Cells>>(&arena_);
    rows.reserve(page.size());
    for (const Row& row : page) {
      checkpoint();
      auto& cells = arena_.make<std::pmr::vector<Bytes>>(&arena_);
      cells.reserve(plan_.columns.size());
      ByteReader content(row.content);
      auto total = row.group->totals.begin();
      for (const Column& column : plan_.columns) {
        const bool is_plain = column.aggregate == Aggregate::None;
        cells.push_back(is_plain ? content.sized() : (total++)->value(column.aggregate, arena_));
      }
      rows.emplace_back(cells);
    }
    return rows;
  }

  std::span<const graph::Record> records_of(std::span<const Row> page) {
    std::pmr::vector<graph::VertexId> vertices(&arena_);
    vertices.reserve(page.size());
    for (const Row& row : page) vertices.push_back({Guid::from_bytes(row.content)});
    return graph::Reader(session_.store(), arena_).records(vertices);
  }

  catalog::Session& session_;
  const types::Registry& types_;
  const Plan& plan_;
  Arena& arena_;
  Depth depth_ = Depth::Listing;
  std::vector<const Column*> aggregates_;  // The one that is ordered by comes last.
  std::pmr::map<Bytes, Group, KeyOrder> groups_{&arena_};
  std::pmr::vector<Row> rows_{&arena_};
  std::pmr::unordered_map<Bytes, std::size_t> row_numbers_{&arena_};
  std::string scratch_;
};

}  // namespace

Answer grouped_answer(catalog::Session& session, const Plan& plan, const Condition& where,
                      Arena& arena) {
  return Grouper(session, plan, arena).run(where);
}

}  // namespace metagraph::search::dsl
