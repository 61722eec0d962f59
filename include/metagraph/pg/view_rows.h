// The columns and rows of the views entities, relationships and tags, and of typed views.
// The foreign tables and the list_ functions both get their rows here.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "metagraph/catalog/entity_cursor.h"
#include "metagraph/catalog/marks.h"
#include "metagraph/pg/call.h"

namespace metagraph::pg {

enum class RowKind : std::uint8_t { Entities, Relationships, Tags };

struct Column {
  const char* name = nullptr;
  Oid type = InvalidOid;
  std::optional<catalog::Key> key;  ///< How a cursor is restricted by it.
  /// How many values it is taken to have. If negative, that is a share of the rows.
  float distinct = 0;
  const char* attribute = nullptr;  ///< In a typed view, if it shows one.
};

/// In the order of the view.
std::vector<Column> columns_of(RowKind kind);

/// The fields are valid only during the call.
using RowSink = std::function<void(std::span<const Field>)>;

/// Like a cursor, it keeps nothing of a session.
class RowSource {
 public:
  virtual ~RowSource() = default;

  virtual bool done() const = 0;
  /// Looks at about `size` rows, and hands over those that are selected. Throws Code::StaleView.
  virtual void read(catalog::Session& session, std::size_t size, const RowSink& sink) = 0;
};

/// Rows of just `columns`, which must outlive it. Only entities have more of a selection than its
/// restrictions.
std::unique_ptr<RowSource> open_rows(RowKind kind, std::span<const Column> columns,
                                     catalog::EntitySelection selection);

/// Makes all the selected rows, with all their columns, the result of `call`.
void list_rows(Call& call, catalog::Session& session, RowKind kind,
               catalog::Restrictions restrictions = {});

/// Adds a row of the view tags to the result of `call`.
void add_tag_row(Call& call, catalog::Session& session, const graph::Record& holder,
                 std::span<const catalog::HeldTag> tags);

}  // namespace metagraph::pg
