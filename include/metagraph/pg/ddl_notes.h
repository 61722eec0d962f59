// Notes what a DDL command does while it runs. Only then can the names that it changes be known.
#pragma once

#include <map>
#include <optional>

#include "metagraph/pg/system_catalogs.h"

namespace metagraph::pg {

struct ObjectNote {
  bool is_new = false;
  bool is_dropped = false;
  /// These two are as they were before, and not set for a new object.
  std::optional<ObjectName> name;
  Oid relation = InvalidOid;
};

struct DdlNotes {
  std::map<DatabaseObject, ObjectNote> objects;
  /// Of CREATE TABLE AS: a copy of its query, which the command itself rewrites. It lasts as long
  /// as the original.
  Query* query = nullptr;
};

/// Commands nest, and each has its own notes. Those of one that fails are forgotten.
void begin_notes(const Node* command);
/// None if the command began before there were triggers.
std::optional<DdlNotes> end_notes(const Node* command);

}  // namespace metagraph::pg
