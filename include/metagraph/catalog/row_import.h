// What the imports of a spreadsheet's rows share: the syntax of a cell, and the report.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "metagraph/base/error.h"
#include "metagraph/base/json.h"

namespace metagraph::catalog {

/// The parts of "a | b", trimmed, without the empty ones.
std::vector<std::string_view> items_in(std::string_view cell);
/// The same as an array of strings.
json::Value list_in(std::string_view cell, Arena& arena);
/// "key:value | key:value" as an object of strings. Throws Code::InvalidValue.
json::Value pairs_in(std::string_view cell, Arena& arena);

struct RowOutcome {
  std::int64_t row = 0;
  std::string_view parent;  ///< The glossary's name, or the entity.
  std::string_view child;   ///< The term's name, or the attributes.
  std::string_view remarks;
};

/// Its texts live in the call's arena.
struct ImportReport {
  std::vector<RowOutcome> imported;
  std::vector<RowOutcome> failed;

  /// Puts both lists in the order of the rows.
  void sort();
};

/// The message and the hint of an error that concerns one row. Throws any other again.
std::string remarks_on(const Error& error);

}  // namespace metagraph::catalog
