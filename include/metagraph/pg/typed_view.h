// A typed view is an ordinary view of all the columns of a foreign table that lies beside it.
// Everything here acts as the current role.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "metagraph/pg/foreign_table.h"

namespace metagraph::pg {

struct ViewColumn {
  std::string name;
  Oid type = InvalidOid;
  std::optional<std::string> attribute;
  std::string comment;
};

/// What a typed view shows, beside its columns.
struct ViewSubject {
  std::string tenant;
  std::string type;
  catalog::Deleted deleted = catalog::Deleted::Excluded;
  bool has_chosen_attributes = false;

  bool operator==(const ViewSubject&) const = default;
};

/// Where a view is, or is to be.
struct ViewName {
  Oid schema = InvalidOid;
  std::string name;

  /// `text` is a name as SQL has it. Without a schema it is in the one where tables are created.
  static ViewName for_creation(std::string_view text);
  /// Without a schema it is looked for along the search path. Throws if there is no such relation.
  static ViewName of_existing(std::string_view text);

  bool exists() const;
  /// Qualified, and quoted as needed.
  std::string sql() const;
};

class TypedView {
 public:
  static void create(const ViewName& name, const ViewSubject& subject,
                     std::span<const ViewColumn> columns);
  /// Checks that the current role owns it, and locks it. Throws Code::NotATypedView.
  explicit TypedView(ViewName name);

  ViewSubject subject() const;
  std::span<const Column> columns() const { return shown_.columns; }
  /// The same columns as the view calls them, which its owner may have changed.
  const std::vector<std::string>& column_names() const { return column_names_; }

  /// Grants, comments and dependent views stay.
  void append(std::span<const ViewColumn> columns) const;
  void drop() const;

 private:
  ViewName name_;
  ViewName table_;
  ViewTable shown_;
  std::vector<std::string> column_names_;
  std::string options_;
};

}  // namespace metagraph::pg
