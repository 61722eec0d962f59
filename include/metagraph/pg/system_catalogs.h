// What the server's catalogs say about the objects that tracking follows. It locks none of them.
#pragma once

#include <compare>
#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "metagraph/pg/guard.h"

namespace metagraph::pg {

/// A row of a system catalog, or a column of a relation.
struct DatabaseObject {
  Oid catalog = InvalidOid;
  Oid id = InvalidOid;
  int column = 0;

  static DatabaseObject relation(Oid id, int column = 0) {
    return {RelationRelationId, id, column};
  }
  auto operator<=>(const DatabaseObject&) const = default;
};

/// The name of an object that can have an entity. Nothing in it is quoted.
struct ObjectName {
  std::string_view type_name;  ///< Of the entity.
  std::string schema;
  std::string relation;     ///< Empty for a schema.
  std::string part;         ///< A column, index or foreign key of the relation.
  Oid parent = InvalidOid;  ///< The relation of a part, or the schema of a relation.

  std::string qualified(const std::string& database) const;
};

/// As quote_ident() gives it, whatever quote_all_identifiers says.
std::string quoted_if_needed(const std::string& name);

/// None if it is gone, or is of a kind that has no entity.
std::optional<ObjectName> name_of(const DatabaseObject& object);

/// The relation that the object is, or whose index, constraint, default or rule it is. InvalidOid
/// for any other.
Oid relation_of(const DatabaseObject& object);

/// The relations whose descriptions may mention the object or, for a schema, anything in it.
std::set<Oid> relations_using(const DatabaseObject& object);

/// The relations that it inherits from or is a partition of, at any distance.
std::set<Oid> ancestors_of(Oid relation);

/// InvalidOid if there is none.
Oid find_schema(const std::string& name);

/// The number of a relation's columns, dropped ones included; 0 if it is gone.
int count_columns(Oid relation);

}  // namespace metagraph::pg
