#include "metagraph/catalog/effects.h"

#include <algorithm>

#include "metagraph/base/error.h"
#include "metagraph/base/interrupt.h"
#include "metagraph/base/text.h"
#include "metagraph/graph/cells.h"
#include "metagraph/graph/rewinder.h"

namespace metagraph::catalog {
namespace {

using graph::Action;
using graph::CellKind;
using graph::Version;
using graph::VertexId;
using Cells = std::pmr::map<kcv::Address, Effect<Bytes>>;

VertexId vertex_of(Bytes key) { return {Guid::from_bytes(ByteReader(key).take(Guid::kSize))}; }

bool is_copy(const kcv::Address& at) {
  return graph::kind_of(at.column) == CellKind::Tag &&
         graph::decode_tag_column(at.column).source != vertex_of(at.key);
}

// A cell that the change wrote has a before-image, or is a new vertex's, or is a new tagging.
void add_queries(const graph::LoggedChange& change, std::vector<kcv::SliceQuery>& queries,
                 Arena& arena) {
  for (const Version& image : change.before) {
    checkpoint();
    if (is_copy(image.address())) continue;
    queries.push_back(
        graph::one_cell({arena.copy(image.key), arena.copy(image.cell.column)}, arena));
  }
  for (const graph::Event& event : change.events) {
    checkpoint();
    if (event.action == Action::Created) {
      const VertexId& id = arena.make<VertexId>(event.vertex);
      queries.insert(queries.end(), {graph::record_query(id), graph::edge_query({id}, arena)});
    } else if (event.action == Action::TagAdded) {
      const auto& tagging = arena.make<graph::Holding>(graph::Holding::direct(event.tag));
      queries.push_back(graph::one_cell(graph::holding_address(tagging, arena), arena));
    }
  }
}

// Steps come from newest to oldest, so the first to touch a cell says how it ended.
void add_step(const graph::Step& step, Cells& cells, Arena& arena) {
  const auto effect_on = [&](const Version& version, bool is_after) -> Effect<Bytes>& {
    checkpoint();
    if (const auto known = cells.find(version.address()); known != cells.end())
      return known->second;
    Effect<Bytes>& effect = cells[{arena.copy(version.key), arena.copy(version.cell.column)}];
    if (is_after) effect.after = arena.copy(version.cell.value);
    return effect;
  };
  for (const Version& version : step.after) effect_on(version, true).before.reset();
  for (const Version& version : step.before) {
    effect_on(version, false).before = arena.copy(version.cell.value);
  }
}

void decode(const kcv::Address& at, Bytes value, bool is_after, Effects& effects) {
  const auto side = [&](auto& effect) -> auto& { return is_after ? effect.after : effect.before; };
  const VertexId id = vertex_of(at.key);
  const CellKind kind = graph::kind_of(at.column);
  if (kind == CellKind::Record && !graph::decode_alias(value)) {
    const graph::Record record = graph::decode_record(id, value);
    side(effects.records[id]) = record;
    if (record.deleted) effects.seen_deleted.insert(id);
  } else if (kind == CellKind::ActiveEdge || (kind == CellKind::DeletedEdge && !is_after)) {
    const graph::Edge edge = graph::decode_edge(id, {at.column, value});
    side(effects.edges[edge.guid]) = edge;
  } else if (kind == CellKind::Tag) {
    const graph::TagId tag = graph::decode_tag_column(at.column);
    const graph::Tagging tagging = graph::decode_tagging(tag, value);
    if (tagging.source_state != graph::SourceState::Purged) side(effects.taggings[tag]) = tagging;
  }
}

}  // namespace

Effects read_effects(kcv::Store& store, std::span<const kcv::ChangeId> ids, Arena& arena) {
  Effects effects(arena);
  Arena walk;
  std::vector<kcv::SliceQuery> queries;
  for (const kcv::ChangeId id : ids) {
    Arena scratch;
    const graph::LoggedChange change =
        graph::read_change(store, id, graph::ChangeParts::All, scratch);
    if (id == ids.front()) effects.began = change.byline.at;
    add_queries(change, queries, walk);
    for (const graph::Event& event : change.events) {
      if (event.deleted) effects.seen_deleted.insert(event.vertex);
    }
  }

  Cells cells(&arena);
  for (graph::Rewinder rewinder(store, queries, walk);
       !rewinder.done() && rewinder.change_at_hand() >= ids.front();) {
    const kcv::ChangeId id = rewinder.change_at_hand();
    Arena scratch;
    const graph::Step step = rewinder.undo(scratch);
    if (!step.change) {
      throw Error(Code::NotRevertible,
                  cat("what it wrote was overwritten by change ", id, ", which has no history"));
    }
    if (std::ranges::binary_search(ids, id)) add_step(step, cells, arena);
  }
  for (const auto& [at, values] : cells) {
    checkpoint();
    if (values.before) decode(at, *values.before, false, effects);
    if (values.after) decode(at, *values.after, true, effects);
  }
  return effects;
}

}  // namespace metagraph::catalog
