// What a write leaves in tx_log: who made it, what it did to which vertices, and what it overwrote.
//
// Every cell of the edgestore names the change that last wrote it, and that change's log holds the
// cell's previous content and change, if it had any. History is that chain.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "metagraph/base/arena.h"
#include "metagraph/graph/elements.h"
#include "metagraph/graph/tag_cells.h"
#include "metagraph/kcv/store.h"

namespace metagraph::graph {

/// Stored by number, so new ones go last.
enum class Action : std::uint8_t {
  Created,
  Updated,
  Deleted,  ///< Marked as deleted, or removed while it was active.
  Purged,
  Linked,  ///< Only its edges changed.
  CustomAttributesUpdated,
  LabelsAdded,
  LabelsDeleted,
  BusinessAttributesUpdated,
  // It is an end of the relationship that the call was about.
  RelationshipCreated,
  RelationshipUpdated,
  RelationshipDeleted,
  TermAdded,
  TermRemoved,
  // These name a tag.
  TagAdded,
  TagUpdated,
  TagRemoved,
  CopyAdded,
  CopyUpdated,
  CopyRemoved,
  // These are about no entity.
  TypeCreated,
  TypeUpdated,
  TypeDeleted,
  CellsWritten,  ///< Directly, and without before-images.
};

constexpr Action kLastAction = Action::CellsWritten;

/// What kind of call made a change.
enum class Origin : std::uint8_t { Entities, Import, Types, Raw, Tracking };

/// An entity is described as the change left it, or as it was before it was removed.
struct Event {
  Action action = Action::Created;
  VertexId vertex;  ///< Or the guid of a type.
  Guid guid;
  Symbol type = Symbol::None;
  bool deleted = false;
  std::optional<std::string_view> qualified_name;
  TagId tag;

  bool is_about_entity() const { return action < Action::TypeCreated; }
  bool is_about_tag() const { return action >= Action::TagAdded && is_about_entity(); }
  bool is_about_type() const { return !is_about_entity() && action != Action::CellsWritten; }
  bool operator==(const Event&) const = default;
};

/// Microseconds since 1970.
using Time = std::int64_t;

/// When a call began, whose it was, and what they chose to say about it.
struct Byline {
  Time at = 0;
  std::string_view role;
  std::string_view label;

  bool operator==(const Byline&) const = default;
};

/// What a cell of the edgestore held from `cell.change` until some later change.
struct Version {
  Bytes key;
  kcv::Cell cell;

  kcv::Address address() const { return {key, cell.column}; }
  bool operator==(const Version&) const = default;
};

struct LoggedChange {
  Byline byline;
  Origin origin = Origin::Entities;
  std::vector<Event> events;  ///< Never empty.
  /// The cells that it overwrote or erased. Also, with no value and the change 0, the source's
  /// cell of each edge that it added between older vertices, which no event would lead to.
  std::vector<Version> before;
};

/// Adds the change to the log, as pending (numbering.h).
void log_change(kcv::Store& store, kcv::ChangeId id, const LoggedChange& change);

enum class ChangeParts : bool { Events, All };

/// None if retention has dropped the change, or if it was never logged.
std::optional<LoggedChange> find_change(kcv::Store& store, kcv::ChangeId id, ChangeParts parts,
                                        Arena& arena);
/// The same for a change that must be there: Code::DamagedData if it is not.
LoggedChange read_change(kcv::Store& store, kcv::ChangeId id, ChangeParts parts, Arena& arena);

/// The key of the log under which all of a change is kept.
Bytes change_key(kcv::ChangeId id, Arena& arena);

/// The first `limit` changes after `after` that the log has, numbered or not.
std::vector<kcv::ChangeId> list_changes(kcv::Store& store, kcv::ChangeId after,
                                        std::uint32_t limit);

/// Erases every cell of those keys, and the tombstones that the changes left.
void erase_changes(kcv::Store& store, std::span<const kcv::ChangeId> ids);

}  // namespace metagraph::graph
