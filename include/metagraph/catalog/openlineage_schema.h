// Which fields a dataset has, by all that events have said of it.
#pragma once

#include <map>

#include "metagraph/base/interrupt.h"
#include "metagraph/base/text.h"
#include "metagraph/catalog/openlineage_event.h"
#include "metagraph/catalog/openlineage_notes.h"

namespace metagraph::catalog::openlineage {

/// Field::encoded() by path. It is empty for a field that only column lineage names.
using Schema = std::map<std::string_view, Bytes>;

/// The fields of the latest whole schema, and those that were read or named since.
Schema schema_of(const Note& dataset);

/// The entry for `path`, or else one that differs only in case, as a parser of SQL may write it.
template <typename ByPath>
auto find_path(const ByPath& entries, std::string_view path) {
  if (const auto found = entries.find(path); found != entries.end()) return found;
  return std::ranges::find_if(entries, [&](const auto& entry) {
    checkpoint();
    return equal_ignoring_case(entry.first, path);
  });
}

}  // namespace metagraph::catalog::openlineage
