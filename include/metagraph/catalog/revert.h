// Undoes a call that is in the log, as a new change.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "metagraph/catalog/session.h"

namespace metagraph::catalog {

/// Something that was left as it is.
struct Conflict {
  enum class Reason : std::uint8_t {
    Edited,        ///< Since the change.
    Deleted,       ///< Since, or purged: the entity, or the far end of its edge.
    NameTaken,     ///< Another entity has a unique value that it would get back.
    OwnerDeleted,  ///< It would come back without its owner.
    OwnsEdited,    ///< It would go, but owns an entity that stays.
    TypeDeleted,
  };

  Guid guid;
  std::string type_name;
  std::optional<std::string> qualified_name;
  std::string part;  ///< An attribute or a tag; empty for the whole entity.
  Reason reason = Reason::Edited;
};

constexpr std::size_t kMaxReportedConflicts = 10000;

struct Undone {
  // Entities.
  std::int64_t deleted = 0;
  std::int64_t restored = 0;
  std::int64_t updated = 0;

  std::int64_t edges = 0;
  std::int64_t tags = 0;  ///< Without copies.
  std::int64_t conflict_count = 0;
  std::vector<Conflict> conflicts;  ///< The first kMaxReportedConflicts.

  void add(Conflict conflict);
};

struct RevertReport : Undone {
  std::optional<kcv::ChangeId> change;  ///< The first, if anything was written.
};

/// So many events are undone in one plan. A larger call is undone in parts, the newest first.
constexpr std::size_t kEventsPerUndo = 20'000;

/// Undoes the call that made this change, with all its other changes (graph/series.h). Throws
/// Code::ChangeNotFound, Code::HistoryDropped or Code::NotRevertible.
RevertReport revert(Session& session, kcv::ChangeId id,
                    std::size_t events_per_plan = kEventsPerUndo);

}  // namespace metagraph::catalog
