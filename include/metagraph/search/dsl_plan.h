// A DSL query with every name looked up and every rule checked.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "metagraph/catalog/session.h"
#include "metagraph/search/condition.h"
#include "metagraph/search/dsl_parser.h"

namespace metagraph::search::dsl {

struct Stage {
  /// What leads here from the matches of the stage before. Empty in the first.
  std::string_view reference;
  AllOf where;
};

struct Column {
  std::string label;
  Aggregate aggregate = Aggregate::None;
  std::optional<Field> field;  ///< None for a count.
};

/// All but the stages is about the matches of the last stage.
struct Plan {
  std::vector<Stage> stages;
  std::optional<Field> group;
  std::vector<Column> columns;  ///< None if the answer is entities.
  std::optional<Column> order;
  bool descending = false;
  /// Whether a row stands for all the entities of its group that have its values.
  bool merges = false;
  Window window;
};

/// A query, and what may be given beside it.
struct Request {
  std::string_view query;
  std::string_view type_name;  ///< A source that comes before those of the query.
  std::string_view tag;        ///< What the entities of the first source must have.
  Window window;               ///< For a query that has no limit.
  bool merges = false;         ///< Even if the query neither groups nor aggregates.
};

/// The result points into the session's types. Throws what parse() does, Code::DslUnknownName or
/// Code::DslMisuse, each with the position.
Plan plan_of(catalog::Session& session, const Request& request);

}  // namespace metagraph::search::dsl
