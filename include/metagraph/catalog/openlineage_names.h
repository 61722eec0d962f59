// Which names mean one dataset, through symlinks, and until when, through drops and renames.
#pragma once

#include <map>
#include <set>
#include <vector>

#include "metagraph/catalog/openlineage_notes.h"

namespace metagraph::catalog::openlineage {

using Names = std::set<std::string_view>;

/// The name at the end of the symlinks from `name`, or the least of a circle of them. Throws
/// Code::LimitExceeded if there are more than 16 in a row.
std::string_view main_name(std::string_view name, Notebook& notebook);

/// The names that mean one dataset.
struct Synonyms {
  std::vector<std::string_view> names;  ///< The main one, and then the others in order.
  /// When the dataset under these names was renamed, and to what. An empty name is a drop.
  std::map<Tick, std::string_view> endings;

  static Synonyms of(std::string_view main_name, Notebook& notebook);
};

/// Forgets what was said of these datasets before a drop, and moves what was said before a rename
/// to the next name. Returns the main names of all that this concerns.
Names settle_endings(const Names& names, Notebook& notebook);

}  // namespace metagraph::catalog::openlineage
