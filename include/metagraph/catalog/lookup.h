// Finding entities by their attributes.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "metagraph/base/json.h"
#include "metagraph/catalog/session.h"
#include "metagraph/graph/workspace.h"
#include "metagraph/types/object_id.h"

namespace metagraph::catalog {

struct UniqueValue {
  const types::Attribute* attribute = nullptr;
  Bytes value;
  Bytes key;  ///< In the unique index.
};

/// Those of `attributes` that are unique in `type` and not null. Throws if one is not valid.
std::span<const UniqueValue> unique_values(const types::Type& type, json::Value attributes,
                                           Arena& arena);

/// An entity as a reference by unique attributes names it.
struct UniqueName {
  const types::Type* type = nullptr;
  std::span<const UniqueValue> values;

  /// Throws if the type is unknown or no unique attribute is given.
  static UniqueName of(const types::ObjectId& id, const types::Registry& types, Arena& arena);
};

/// Fetches in two batches what match_unique() needs for these names.
void load_unique_names(graph::Workspace& graph, std::span<const UniqueName> names);

enum class Subtypes : bool { Excluded, Included };

/// The entity that has all the values: one of the named type, or else one of a subtype. nullptr if
/// there is none or no value is given; Code::Ambiguous if several subtypes have one.
const graph::Record* match_unique(graph::Workspace& graph, const types::Registry& types,
                                  const UniqueName& name, Subtypes subtypes = Subtypes::Included);

/// The entity that `id` names, by guid in any state or else by unique attributes; or nullptr.
const graph::Record* find_object(graph::Workspace& graph, const types::Registry& types,
                                 const types::ObjectId& id);

/// The entities of exactly these types, in any state, that have a stored value of an attribute, in
/// order of their vertices. Each type that has the attribute must index it (is_indexed).
std::vector<graph::VertexId> entities_with(Session& session,
                                           std::span<const types::Type* const> types,
                                           std::string_view attribute, Bytes value);

/// Returns false to stop. The record is valid only during the call.
using RecordVisitor = std::function<bool(const graph::Record&)>;

/// Visits the active entities of `type` and its subtypes that have all of `attributes`. It uses
/// an index if one of them is unique or indexable, and otherwise scans.
void find_entities(Session& session, const types::Type& type, json::Value attributes,
                   const RecordVisitor& visit);

/// The one entity that find_entities() would visit; of several, the one that is exactly of `type`
/// if a unique attribute is given. Otherwise several are Code::Ambiguous.
std::optional<Guid> find_entity(Session& session, const types::Type& type, json::Value attributes);

/// Visits, a batch at a time, every entity of exactly `type`, deleted ones included. Returns false
/// if `visit` did.
bool scan_type(Session& session, const types::Type& type,
               const std::function<bool(std::span<const graph::VertexId>)>& visit);

/// The same, a record at a time.
bool scan_records(Session& session, const types::Type& type, const RecordVisitor& visit);

}  // namespace metagraph::catalog
