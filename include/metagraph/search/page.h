// Sorts the matches of a condition, counts them, and returns some.
#pragma once

#include <optional>

#include "metagraph/catalog/relationships.h"
#include "metagraph/search/matches.h"

namespace metagraph::search {

class Ranking;

/// By a scalar field. Entities that lack it come last in both directions.
struct Order {
  Field field;
  bool descending = false;
};

/// A place in an order, which stays meaningful when entities come and go.
struct Place {
  std::string key;         ///< The sort field's value, or the rank.
  graph::VertexId vertex;  ///< Breaks ties.
};

struct Query {
  Condition where;
  std::optional<Order> order;
  /// Without an order, the best come first. Without either, and if it neither counts nor resumes,
  /// the search ends as soon as the page is full.
  /// Among very many of equal rank, only a query that counts takes them in order of vertices.
  std::shared_ptr<const Ranking> ranking;
  std::optional<Place> after;
  std::int64_t offset = 0;
  std::int64_t limit = INT64_MAX;
  bool counts = false;
  /// Whether no other page of it will be asked for, so that any matches will do if it has no order.
  bool is_only_page = false;
  /// If it counts: sees every match, read at least to its row.
  std::function<void(const Subject&)> tally;
};

struct Page {
  std::span<const graph::Record> records;
  std::vector<double> ranks;  ///< One for each record, if the query has a ranking.
  std::int64_t count = -1;    ///< Of all matches, if the query counts.
  std::optional<Place> more;  ///< Set if the limit left any out. One that counts can resume there.
};

/// Its memory follows offset + limit, and not the number of matches.
Page select(catalog::Session& session, const Query& query, Arena& arena);

struct RelationshipPage {
  std::vector<catalog::Relationship> relationships;
  std::int64_t count = 0;
  std::optional<Place> more;
};

/// The same among all relationships of a type, which it reads. The query must count.
RelationshipPage select_relationships(catalog::Session& session, const types::Type& type,
                                      const Query& query, Arena& arena);

}  // namespace metagraph::search
