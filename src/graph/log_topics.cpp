#include "metagraph/graph/log_topics.h"

#include <algorithm>
#include <string>
#include <unordered_set>

#include "metagraph/base/interrupt.h"
#include "metagraph/kcv/scan.h"

namespace metagraph::graph {
namespace {

constexpr char kTopicKeys = 'l';

std::string key_of(Topic topic) { return {kTopicKeys, static_cast<char>(topic)}; }

bool is_about(Topic topic, Action action, Origin origin) {
  switch (topic) {
    case Topic::Purge:  // An import purges only a guid that it replaces.
      return action == Action::Purged && origin != Origin::Import;
    case Topic::Import:
      return origin == Origin::Import && action != Action::Purged && action != Action::Linked &&
             action < Action::CopyAdded;
    case Topic::TypesCreated:
      return action == Action::TypeCreated;
    case Topic::TypesUpdated:
      return action == Action::TypeUpdated;
    case Topic::TypesDeleted:
      return action == Action::TypeDeleted;
    case Topic::DirectTags:
      return action >= Action::TagAdded && action <= Action::TagRemoved;
  }
  return false;
}

}  // namespace

std::vector<const Event*> events_about(Topic topic, const LoggedChange& change) {
  std::vector<const Event*> found;
  std::unordered_set<VertexId> met;
  for (const Event& event : change.events) {
    if (!is_about(topic, event.action, change.origin)) continue;
    checkpoint();
    if (met.insert(event.vertex).second) found.push_back(&event);
  }
  return found;
}

std::vector<kcv::Entry> topic_entries(kcv::ChangeId id, const LoggedChange& change, Arena& arena) {
  std::vector<kcv::Entry> entries;
  for (int number = 0; number <= static_cast<int>(kLastTopic); ++number) {
    const auto topic = static_cast<Topic>(number);
    const std::size_t count = events_about(topic, change).size();
    if (count == 0) continue;
    std::string column;
    put_ordered(column, static_cast<std::uint64_t>(change.byline.at));
    put_ordered(column, static_cast<std::uint64_t>(id));
    std::string value;
    put_sized(value, change.byline.role);
    put_sized(value, change.byline.label);
    put_varint(value, count);
    entries.push_back({{arena.copy(key_of(topic)), arena.copy(column)}, arena.copy(value)});
  }
  return entries;
}

void scan_topic(kcv::Store& store, Topic topic, Time since,
                const std::function<void(const ListedChange&)>& visit) {
  const std::string key = key_of(topic);
  std::string start;
  put_ordered(start, static_cast<std::uint64_t>(std::max<Time>(since, 0)));
  const kcv::SliceQuery query{key, start, kcv::past_the_end()};
  kcv::scan_slices(store, kcv::StoreId::Log, {&query, 1}, [&](std::span<const kcv::Cell> cells) {
    for (const kcv::Cell& cell : cells) {
      checkpoint();
      ByteReader column(cell.column);
      ByteReader value(cell.value);
      const auto began = static_cast<Time>(column.ordered());
      visit({topic,
             static_cast<kcv::ChangeId>(column.ordered()),
             {began, value.sized(), value.sized()},
             static_cast<std::int64_t>(value.varint())});
    }
    return true;
  });
}

}  // namespace metagraph::graph
