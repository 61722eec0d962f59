// A tenant as it was.
#pragma once

#include <functional>
#include <memory>

#include "metagraph/catalog/screened_store.h"
#include "metagraph/catalog/session.h"
#include "metagraph/graph/numbering.h"

namespace metagraph::catalog {

/// Runs `read` in a session that shows the vertices, edges and types as they were at the end of
/// the last numbering batch at or before `time`. It has no indexes and no directory, and cannot
/// write. Throws Code::HistoryDropped if retention has passed `time`.
void as_of(Session& present, graph::Time time, const std::function<void(Session&)>& read,
           Hidden hidden = Hidden::Absent);

/// Shows a tenant, in sessions like that of as_of(), as one numbered change after another left it.
class Playback {
 public:
  explicit Playback(Session& present);
  ~Playback();

  /// `end` is the last position of a change. No change of types may have been passed over since the
  /// last call, whose session this ends.
  Session& after(graph::Position end, graph::Origin origin);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace metagraph::catalog
