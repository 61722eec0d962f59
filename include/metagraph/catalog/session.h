// What the catalog needs from the database: one tenant, within one call.
#pragma once

#include <functional>
#include <span>

#include "metagraph/catalog/directory.h"
#include "metagraph/graph/change_log.h"
#include "metagraph/graph/elements.h"
#include "metagraph/graph/guids.h"
#include "metagraph/kcv/read_set.h"
#include "metagraph/kcv/store.h"
#include "metagraph/types/registry.h"

namespace metagraph::catalog {

class Screen;

/// Whether the locks of an attempt are granted in turn. Those that exclude linkers are not: one
/// linker after another may overtake them for ever.
enum class Contention : bool { Fair, MayStarve };

/// The store and the directory show one snapshot, and the session's own writes.
class Session {
 public:
  virtual ~Session() = default;

  virtual kcv::Store& store() = 0;
  virtual Directory& directory() = 0;
  /// They cannot change while a session that may write is open.
  virtual const types::Registry& types() = 0;

  /// nullptr unless a policy concerns the caller. The store and directory of a session that only
  /// reads lack what it hides; those of one that writes entities do not.
  virtual Screen* screen() { return nullptr; }
  /// The same session with its whole store and directory. It keeps the screen.
  virtual Session& unscreened() { return *this; }

  virtual graph::Byline byline() = 0;
  /// The same, as records keep it.
  virtual graph::Stamp stamp() {
    const graph::Byline now = byline();
    return {now.at / 1000, now.role};
  }
  /// Each maker gives guids that no other does.
  virtual graph::GuidMaker guid_maker() = 0;

  virtual bool knows_time_zone(std::string_view name) = 0;
  /// Whether a regular expression matches all of `text`. Throws Code::InvalidPattern.
  virtual bool matches_pattern(std::string_view pattern, std::string_view text) = 0;

  /// Runs the steps that lock, check and write. If they return false they have written nothing,
  /// and the session moves to a newer snapshot for a new plan, or throws Code::ConcurrentChange
  /// if its isolation level forbids that. Returns what they returned.
  virtual bool attempt(Contention contention, const std::function<bool()>& steps) = 0;
  /// Within attempt(): whether `reads` hold in everything that is committed by now.
  virtual bool still_holds(const kcv::ReadSet& reads) = 0;
  /// Once the locks are held: a number greater than that of every change made so far.
  virtual kcv::ChangeId next_change() = 0;
  /// Whether nobody has drawn a number since this one.
  virtual bool is_last_change(kcv::ChangeId id) = 0;
  /// Tells it of a change that is being written.
  virtual void note_events(std::span<const graph::Event> /*events*/) {}
};

}  // namespace metagraph::catalog
