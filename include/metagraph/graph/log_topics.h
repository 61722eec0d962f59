// Lists of the rarer kinds of change, so that they are found without reading the others.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "metagraph/graph/change_log.h"

namespace metagraph::graph {

/// Stored by number, so new ones go last.
enum class Topic : std::uint8_t {
  Purge,
  Import,
  TypesCreated,
  TypesUpdated,
  TypesDeleted,
  DirectTags,
};

constexpr Topic kLastTopic = Topic::DirectTags;

/// The first event of each entity or type that makes the change one of this topic.
std::vector<const Event*> events_about(Topic topic, const LoggedChange& change);

/// The cells of the log that list the change under each of its topics. Most changes have none.
std::vector<kcv::Entry> topic_entries(kcv::ChangeId id, const LoggedChange& change, Arena& arena);

struct ListedChange {
  Topic topic = Topic::Purge;
  kcv::ChangeId id = 0;
  Byline byline;
  std::int64_t count = 0;  ///< Of its events_about() the topic.
};

/// Visits the changes, pending ones too, that began at or after `since`, in that order. Each is
/// valid only during its visit.
void scan_topic(kcv::Store& store, Topic topic, Time since,
                const std::function<void(const ListedChange&)>& visit);

}  // namespace metagraph::graph
