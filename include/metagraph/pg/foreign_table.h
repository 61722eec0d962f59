// What a foreign table of ours shows, according to its options and columns.
#pragma once

#include <span>
#include <string>

#include "metagraph/pg/view_rows.h"

namespace metagraph::pg {

/// The names of the options.
namespace option {
constexpr const char* kRows = "rows";  ///< entities, relationships or tags.
constexpr const char* kTenant = "tenant";
constexpr const char* kType = "type";
constexpr const char* kDeleted = "deleted";        ///< included or excluded.
constexpr const char* kAttributes = "attributes";  ///< all or chosen: what a refresh adds.
constexpr const char* kAttribute = "attribute";    ///< Of a column.
}  // namespace option

/// Everything lives in the memory context in which it was read.
struct ViewTable {
  RowKind kind = RowKind::Entities;
  const char* pinned_tenant = nullptr;
  const char* type = nullptr;
  catalog::Deleted deleted = catalog::Deleted::Included;
  bool has_chosen_attributes = false;
  std::span<Column> columns;  ///< By attribute number, from 1. A dropped one has no name.

  const Column& column(int number) const { return columns[number - 1]; }
  /// The pinned one, or else the setting.
  std::string tenant() const;
};

/// Any role may make such a table by hand, so this throws unless each column is one that it can
/// fill. The table must be locked.
ViewTable read_view_table(Oid table);

/// Throws unless `options`, a list of DefElem, suit an object that `catalog` lists.
void check_options(List* options, Oid catalog);

}  // namespace metagraph::pg
