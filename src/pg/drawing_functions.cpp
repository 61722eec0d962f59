// The SQL functions from which a program can draw lineage, and say where an entity lies.

#include "metagraph/catalog/marks.h"
#include "metagraph/catalog/records.h"
#include "metagraph/graph/reader.h"
#include "metagraph/pg/as_of.h"
#include "metagraph/pg/walk_limit.h"
#include "metagraph/traversal/containers.h"
#include "metagraph/traversal/excerpt.h"

namespace metagraph::pg {
namespace {

using catalog::Session;
using graph::Record;
using Names = std::pmr::vector<std::string_view>;

std::pmr::vector<Names> tags_of(Session& session, std::span<const Record> records, Arena& arena) {
  std::pmr::vector<Names> names(records.size(), &arena);
  std::vector<const Record*> holders;
  for (const Record& record : records) holders.push_back(&record);
  catalog::visit_shown_tags(session, holders, arena,
                            [&](const Record& holder, std::span<const catalog::HeldTag> tags) {
                              names[&holder - records.data()].emplace_back(
                                  session.types().at(tags.front().tagging->id.type).name());
                            });
  return names;
}

void add_graph_rows(Call& call, Session& session, traversal::Flow flow) {
  Arena& arena = call.arena();
  traversal::Adjacency adjacency;
  const traversal::Walk walk = traversal::walk_lineage(
      session, adjacency, traversal::read_starts(session, std::array{call.guid(0)}, arena),
      {flow, walk_limit(call, 1, "max_depth"), /*with_arcs=*/true}, arena);
  const auto excerpt = traversal::excerpt_of(
      walk, {walk_limit(call, 2, "max_fanout"), walk_limit(call, 3, "max_entities")}, arena);

  std::vector<graph::VertexId> ids;
  for (const traversal::Excerpted& each : excerpt) ids.push_back(each.reached->header->id);
  const std::span<const Record> records = graph::Reader(session.store(), arena).records(ids);
  const std::pmr::vector<Names> tags = tags_of(session, records, arena);
  const std::vector<const Record*> containers = traversal::read_containers(session, records, arena);
  const types::Registry& types = session.types();
  for (std::size_t i = 0; i < excerpt.size(); ++i) {
    const auto& [header, depth, has_more] = *excerpt[i].reached;
    const types::Type& type = types.at(header->type);
    const Record* container = containers[i];
    const types::Type* outer = container != nullptr ? &types.at(container->type) : nullptr;
    call.add_row({header->guid, std::string_view(type.name()), header->qualified_name, header->name,
                  depth, type.is_process, has_more, std::span<const Guid>(excerpt[i].next),
                  excerpt[i].left_out, std::span<const std::string_view>(tags[i]),
                  outer != nullptr ? Field(container->guid) : Field(),
                  outer != nullptr ? Field(std::string_view(outer->name())) : Field(),
                  outer != nullptr ? Field(catalog::qualified_name(*outer, *container)) : Field(),
                  outer != nullptr ? Field(catalog::display_text(*outer, *container)) : Field()});
  }
}

void lineage_graph(Call& call, traversal::Flow flow) {
  if (call.is_null(0)) return;
  reading_as_of(
      call, 4, [&](Session& session) { add_graph_rows(call, session, flow); },
      catalog::Hidden::Anonymous);
}

}  // namespace

METAGRAPH_FUNCTION(downstream_graph) { lineage_graph(call, traversal::Flow::Downstream); }

METAGRAPH_FUNCTION(upstream_graph) { lineage_graph(call, traversal::Flow::Upstream); }

METAGRAPH_FUNCTION(containers) {
  if (call.is_null(0)) return;
  reading(call.tenant(), [&](Session& session) {
    std::int32_t depth = 0;
    for (const Record* record : traversal::read_ancestry(session, call.guid(0), call.arena())) {
      const types::Type& type = session.types().at(record->type);
      call.add_row({record->guid, std::string_view(type.name()),
                    catalog::qualified_name(type, *record), catalog::name_of(type, *record),
                    ++depth});
    }
  });
}

}  // namespace metagraph::pg
