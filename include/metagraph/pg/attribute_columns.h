// Attributes as the columns of a typed view.
#pragma once

#include <span>
#include <vector>

#include "metagraph/pg/view_rows.h"

namespace metagraph::pg {

/// The SQL type of the column that shows `attribute`.
Oid column_type(const types::Attribute& attribute);

/// The attribute that `column` shows; nullptr if `type` has lost it. Throws Code::StaleView if it
/// no longer fits the column.
const types::Attribute* shown_attribute(const types::Type& type, const Column& column);

/// One column for a batch of records, which must outlive it, as must the session.
class AttributeColumn {
 public:
  /// It reads the store if the attribute is kept as edges.
  AttributeColumn(catalog::Session& session, const catalog::EntitySelection& selection,
                  const Column& column, std::span<const graph::Record> records, Arena& arena);

  /// It may allocate in the current memory context.
  Field field(std::size_t record, Arena& arena) const;

 private:
  Field reference_field(std::span<const catalog::Target> targets, Arena& arena) const;

  const types::Registry& types_;
  const types::Attribute* attribute_;
  Oid type_;
  std::span<const graph::Record> records_;
  std::vector<std::vector<catalog::Target>> targets_;
};

}  // namespace metagraph::pg
