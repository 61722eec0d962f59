#include "metagraph/catalog/operations.h"

#include <algorithm>
#include <map>
#include <set>
#include <unordered_map>

#include "metagraph/base/interrupt.h"
#include "metagraph/base/text.h"
#include "metagraph/catalog/screen.h"
#include "metagraph/graph/cells.h"
#include "metagraph/graph/rewinder.h"

namespace metagraph::catalog {
namespace {

using graph::ChangeParts;
using graph::Event;
using graph::Topic;

constexpr std::array kTopics{Topic::Purge, Topic::Import, Topic::TypesCreated, Topic::TypesUpdated,
                             Topic::TypesDeleted};

// A guid is of version 8: 6 bytes of time, the version, the topic, the variant and the change id.
constexpr std::uint64_t kVersionBits = 0x8000;
constexpr std::uint64_t kVariantBit = std::uint64_t{1} << 63U;

// Where a definition is wanted: by the change, the type, and whether from before the change.
using WantedDefinitions = std::map<std::tuple<kcv::ChangeId, Guid, bool>, Outcome*>;

void read_definitions(kcv::Store& store, const WantedDefinitions& wanted, Arena& arena) {
  if (wanted.empty()) return;
  std::set<Guid> types;
  for (const auto& [place, outcome] : wanted) types.insert(std::get<Guid>(place));
  std::vector<kcv::SliceQuery> queries;
  for (const Guid& type : types) {
    queries.push_back(graph::one_cell(graph::definition_address(type, arena), arena));
  }
  const auto oldest = std::get<kcv::ChangeId>(wanted.begin()->first);
  for (graph::Rewinder rewinder(store, queries, arena);
       !rewinder.done() && rewinder.change_at_hand() >= oldest;) {
    const kcv::ChangeId id = rewinder.change_at_hand();
    Arena scratch;
    const graph::Step step = rewinder.undo(scratch);
    for (const bool is_before : {true, false}) {
      for (const auto& [key, cell] : is_before ? step.before : step.after) {
        checkpoint();
        const auto found = wanted.find({id, graph::defined_type(key).value(), is_before});
        if (found != wanted.end()) found->second->definitions.push_back(arena.copy(cell.value));
      }
    }
  }
}

std::vector<graph::Record> purged_records(Session& session, const graph::LoggedChange& change) {
  std::unordered_map<Bytes, Bytes> stored;
  for (const auto& [key, cell] : change.before) {
    checkpoint();
    if (graph::kind_of(cell.column) == graph::CellKind::Record) stored[key] = cell.value;
  }
  std::vector<graph::Record> records;
  for (const Event* event : graph::events_about(Topic::Purge, change)) {
    checkpoint();
    if (!shows(session, *event)) continue;
    records.push_back(graph::decode_record(event->vertex, stored[event->vertex.bytes()]));
  }
  return records;
}

}  // namespace

Guid Operation::guid() const {
  std::string bytes;
  const auto ms = static_cast<std::uint64_t>(byline.at / 1000);
  put_ordered(bytes, ms << 16U | kVersionBits | static_cast<std::uint64_t>(topic));
  put_ordered(bytes, kVariantBit | static_cast<std::uint64_t>(id));
  return Guid::from_bytes(bytes);
}

std::span<const Operation> list_operations(Session& session, Arena& arena) {
  auto& operations = arena.make<std::pmr::vector<Operation>>(&arena);
  for (const Topic topic : kTopics) {
    graph::scan_topic(session.store(), topic, 0, [&](graph::ListedChange change) {
      change.byline.role = arena.copy(change.byline.role);
      change.byline.label = arena.copy(change.byline.label);
      operations.push_back({change});
    });
  }
  std::ranges::sort(operations, [](const Operation& a, const Operation& b) {
    checkpoint();
    return std::tie(a.byline.at, a.id, a.topic) > std::tie(b.byline.at, b.id, b.topic);
  });
  return operations;
}

std::vector<Outcome> read_outcomes(Session& session, std::span<const Operation> operations,
                                   Arena& arena) {
  std::vector<Outcome> outcomes(operations.size());
  WantedDefinitions wanted;
  for (std::size_t i = 0; i < operations.size(); ++i) {
    const Operation& operation = operations[i];
    Arena scratch;
    const graph::LoggedChange change =
        graph::read_change(session.store(), operation.id, ChangeParts::Events, scratch);
    std::map<graph::Symbol, std::int64_t> imported;
    for (const Event* event : graph::events_about(operation.topic, change)) {
      checkpoint();
      if (!shows(session, *event)) continue;
      if (operation.topic == Topic::Purge) {
        outcomes[i].purged.push_back(event->guid);
      } else if (operation.topic == Topic::Import) {
        ++imported[event->type];
      } else {
        wanted[{operation.id, event->guid, operation.topic == Topic::TypesDeleted}] = &outcomes[i];
      }
    }
    outcomes[i].imported.assign(imported.begin(), imported.end());
  }
  read_definitions(session.unscreened().store(), wanted, arena);
  return outcomes;
}

std::vector<graph::Record> read_purged(Session& session, const Guid& operation, Arena& arena) {
  const std::uint64_t tail = ByteReader(operation.bytes().substr(Guid::kSize / 2)).ordered();
  const auto id = static_cast<kcv::ChangeId>(tail & ~kVariantBit);
  if (const auto change = graph::find_change(session.store(), id, ChangeParts::All, arena)) {
    for (const Topic topic : kTopics) {
      if (Operation{{topic, id, change->byline}}.guid() != operation) continue;
      if (graph::events_about(topic, *change).empty()) break;
      return topic == Topic::Purge ? purged_records(session, *change)
                                   : std::vector<graph::Record>();
    }
  }
  throw Error(Code::EntityNotFound, cat("no audit entry has the guid ", operation.to_string()));
}

}  // namespace metagraph::catalog
