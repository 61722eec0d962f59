// The parts of which a Hive or HDFS entity's qualified name is made. A rule reads and writes them
// under the keys of the entities that they name, such as "hive_db.name" for a column's database.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "metagraph/cli/import/draft.h"

namespace metagraph::cli::importing {

class NameParts {
 public:
  /// It has none for another type, or for a name of another form.
  explicit NameParts(const Draft& entity);

  /// nullptr if `key` is not one of its parts.
  std::string* find(std::string_view key);

  /// Writes the parts that have changed, and the attributes that are made of them.
  void write_to(Draft& entity) const;

 private:
  using Parts = std::map<std::string_view, std::string>;

  void read_hive(const Draft& entity, std::string_view path, std::string_view cluster);
  void write_hive(Draft& entity) const;
  void write_hdfs(Draft& entity) const;
  bool has_changed(std::string_view key) const;

  Parts parts_;
  Parts before_;
};

}  // namespace metagraph::cli::importing
