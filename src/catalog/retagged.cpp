#include "metagraph/catalog/retagged.h"

#include "metagraph/base/interrupt.h"
#include "metagraph/catalog/entity_reader.h"
#include "metagraph/catalog/history.h"
#include "metagraph/catalog/screen.h"
#include "metagraph/graph/log_topics.h"
#include "metagraph/graph/vertex_numbers.h"

namespace metagraph::catalog {

std::span<const graph::Record> read_retagged(Session& session, std::optional<graph::Time> since,
                                             Arena& arena) {
  kcv::Store& store = session.store();
  if (since) require_time_kept(graph::read_bounds(store), *since);

  constexpr graph::Topic kTopic = graph::Topic::DirectTags;
  graph::VertexNumbers met(arena);
  graph::scan_topic(store, kTopic, since.value_or(0), [&](const graph::ListedChange& listed) {
    Arena scratch;
    const graph::LoggedChange change =
        graph::read_change(store, listed.id, graph::ChangeParts::Events, scratch);
    for (const graph::Event* event : graph::events_about(kTopic, change)) {
      checkpoint();
      if (shows(session, *event)) met.add(event->vertex);
    }
  });
  const std::vector<graph::Record> records = surviving_records(store, met.ids(), arena);
  return arena.make<std::pmr::vector<graph::Record>>(records.begin(), records.end(), &arena);
}

}  // namespace metagraph::catalog
