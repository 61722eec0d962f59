// What a write leaves in tx_log: who made it, which vertices it touched, and what it overwrote.
//
// Every cell of the edgestore names the change that last wrote it, and that change's log holds the
// cell's previous content and change, if it had any. History is that chain.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "metagraph/base/arena.h"
#include "metagraph/graph/elements.h"
#include "metagraph/kcv/store.h"

namespace metagraph::graph {

enum class Action : std::uint8_t {
  Created,
  Updated,
  Deleted,  ///< Marked as deleted.
  Removed,  ///< Purged, or deleted outright.
  Linked,   ///< Only its edges changed.
};

/// What kind of call made a change.
enum class Origin : std::uint8_t {
  Entities,
  Import,
  Types,
  Raw,  ///< Cells written directly, with neither events nor before-images.
};

struct Event {
  Action action = Action::Created;
  VertexId vertex;

  bool operator==(const Event&) const = default;
};

/// A cell of the edgestore as it was before a change overwrote or erased it.
struct BeforeImage {
  Bytes key;
  kcv::Cell cell;

  bool operator==(const BeforeImage&) const = default;
};

struct LoggedChange {
  Stamp stamp;
  Origin origin = Origin::Entities;
  std::vector<Event> events;
  std::vector<BeforeImage> before;

  bool operator==(const LoggedChange&) const = default;
};

/// The cells to add to the log: the change in a few large pieces, and a mark that it is pending.
std::vector<kcv::Entry> log_entries(kcv::ChangeId id, const LoggedChange& change, Arena& arena);

/// Throws Code::DamagedData if the log has no such change.
LoggedChange read_change(kcv::Store& store, kcv::ChangeId id, Arena& arena);

}  // namespace metagraph::graph
