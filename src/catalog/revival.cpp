#include "metagraph/catalog/revival.h"

#include <algorithm>

#include "metagraph/base/interrupt.h"
#include "metagraph/catalog/restoration.h"
#include "metagraph/catalog/screened_session.h"
#include "metagraph/graph/values.h"

namespace metagraph::catalog {
namespace {

using graph::Edge;
using graph::Record;
using graph::VertexId;

constexpr std::size_t kRecordsPerBatch = 1000;

bool has_name(const Record& record, const UniqueName& name) {
  return std::ranges::all_of(name.values, [&](const UniqueValue& value) {
    return graph::find_field(record.attributes, value.attribute->symbol) == value.value;
  });
}

// The source's own edges come back if it sends them.
void resume_edges(Editor& editor, std::span<const VertexId> ids) {
  graph::Workspace& graph = editor.graph();
  std::vector<graph::EdgeQuery> queries;
  for (const VertexId& id : ids) queries.push_back({.vertex = id, .deleted = true});
  graph.load_edges(queries);
  std::vector<const Edge*> suspended;
  std::vector<VertexId> ends;
  for (const graph::EdgeQuery& query : queries) {
    for (const Edge* edge : graph.edges(query)) {
      if (note_on(*edge) != EdgeNote::Suspended) continue;
      suspended.push_back(edge);
      ends.insert(ends.end(), {edge->from, edge->to});
    }
  }
  graph.load_records(ends);
  load_rivals(editor, suspended);
  for (const Edge* edge : suspended) {
    checkpoint();
    if (!edge->deleted || graph.record(edge->from).deleted || graph.record(edge->to).deleted ||
        rival_of(editor, *edge) != nullptr) {
      continue;
    }
    Edge resumed = *edge;
    resumed.deleted = false;
    resumed.updated = editor.stamp();
    set_note(resumed, EdgeNote::None, editor.arena());
    graph.update_edge(*edge, resumed);
  }
}

}  // namespace

void Revival::list_dropped(Session& session) {
  ScreenedSession(session).directory().scan_matching(WordQuery::word(dropped_key(scope_.source)),
                                                     [&](const DirectoryRow& row) {
                                                       unread_.push_back(row.vertex);
                                                       return true;
                                                     });
}

// Only a sync that creates something pays for this.
void Revival::read_names(Editor& editor) {
  while (!unread_.empty()) {
    const auto batch = std::span(unread_).last(std::min(unread_.size(), kRecordsPerBatch));
    Arena scratch;
    Editor reader(editor.session(), scratch);
    reader.graph().load_records(batch);
    for (const VertexId& id : batch) {
      const Record* record = reader.graph().known_record(id);
      if (record == nullptr) continue;
      for (const Bytes key : unique_keys_of(reader, *record)) {
        Dropped& latest = by_name_[{record->type, hash_of_value(key)}];
        if (latest.at <= record->updated.at) latest = {id, record->updated.at};
      }
    }
    unread_.resize(unread_.size() - batch.size());
  }
}

std::vector<VertexId> Revival::plan(Editor& editor, std::span<const Request> requests) {
  if (unread_.empty() && by_name_.empty()) return {};
  graph::Workspace& graph = editor.graph();
  std::vector<VertexId> candidates;
  std::vector<const UniqueName*> names;
  for (const Request& request : requests) {
    for (const Item& item : request) {
      checkpoint();
      if (item.guid || item.name.values.empty() ||
          match_unique(graph, editor.types(), item.name, Subtypes::Excluded) != nullptr) {
        continue;
      }
      read_names(editor);
      const auto found =
          by_name_.find({item.type().symbol, hash_of_value(item.name.values[0].key)});
      if (found == by_name_.end()) continue;
      candidates.push_back(found->second.vertex);
      names.push_back(&item.name);
    }
  }
  graph.load_records(candidates);
  std::vector<VertexId> revived;
  for (std::size_t i = 0; i < candidates.size(); ++i) {
    const Record* record = graph.known_record(candidates[i]);
    if (record != nullptr && has_name(*record, *names[i]) && revive(editor, *record)) {
      revived.push_back(record->id);
    }
  }
  resume_edges(editor, revived);
  std::ranges::sort(revived);
  return revived;
}

bool Revival::revive(Editor& editor, const Record& record) const {
  Provenance provenance = provenance_of(record);
  if (!provenance.was_dropped || provenance.claims.front().scope.source != scope_.source ||
      !namesakes_of(editor, record).empty()) {
    return false;
  }
  // The scopes that let it go must not find it among theirs again.
  Claim merged{scope_};
  for (const Claim& claim : provenance.claims) {
    std::vector<SentPart> both;
    std::ranges::set_union(merged.parts, claim.parts, std::back_inserter(both), std::less<Part>());
    merged.parts = std::move(both);
  }
  Record revived = record;
  revived.deleted = false;
  set_provenance(revived, {true, false, {std::move(merged)}}, editor.arena());
  editor.save(revived);
  return true;
}

}  // namespace metagraph::catalog
