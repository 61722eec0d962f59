// The SQL functions that follow edges.

#include "metagraph/base/text.h"
#include "metagraph/catalog/records.h"
#include "metagraph/catalog/screen.h"
#include "metagraph/catalog/screened_session.h"
#include "metagraph/formats/entity_json.h"
#include "metagraph/formats/lineage_json.h"
#include "metagraph/formats/lineage_on_demand_json.h"
#include "metagraph/formats/render.h"
#include "metagraph/pg/adjacency_caches.h"
#include "metagraph/pg/as_of.h"
#include "metagraph/pg/call.h"
#include "metagraph/pg/session.h"
#include "metagraph/pg/walk_limit.h"
#include "metagraph/traversal/neighbours.h"
#include "metagraph/traversal/paths.h"
#include "metagraph/traversal/traverse.h"
#include "metagraph/traversal/walk.h"

namespace metagraph::pg {
namespace {

using catalog::Hidden;
using catalog::Session;
using formats::RenderFormat;
using graph::Direction;
using graph::Record;
using traversal::Adjacency;
using traversal::Flow;
using traversal::Header;

// The meaning of a word, in any case.
template <typename Meaning>
Meaning choice(std::string_view word, std::string_view name, std::string_view expected,
               std::initializer_list<std::pair<std::string_view, Meaning>> meanings) {
  for (const auto& [spelling, meaning] : meanings) {
    if (equal_ignoring_case(word, spelling)) return meaning;
  }
  throw Error(Code::InvalidParameters, cat(name, " is ", in_quotes(word), ", not ", expected));
}

Field type_name(const types::Type* type) {
  return type != nullptr ? Field(std::string_view(type->name())) : Field();
}

void tracing(const Call& call, const std::function<void(Session&)>& work) {
  reading(call.tenant(), [&](Session& session) {
    catalog::ScreenedSession shown(session, Hidden::Anonymous);
    work(shown);
  });
}

using Walking = std::function<void(Session&, Adjacency&, std::span<const Record> starts)>;

// The starts are read first, so that an unknown guid does not cost the connection its cache.
void walking(Call& call, std::span<const Guid> guids, const Walking& work) {
  reading(call.tenant(), [&](TableSession& session) {
    const std::span<const Record> starts = traversal::read_starts(session, guids, call.arena());
    if (hiding_screen(session) == nullptr) {
      return with_cached_adjacency(session,
                                   [&](Adjacency& cached) { work(session, cached, starts); });
    }
    catalog::ScreenedSession shown(session, Hidden::Anonymous);
    Adjacency uncached;  // The cache serves every role of the connection.
    work(shown, uncached, starts);
  });
}

void reach(Call& call, Flow flow) {
  if (call.is_null(0)) return;
  const traversal::WalkOptions options{flow, walk_limit(call, 1, "max_depth")};
  const auto add_rows = [&](Session& session, Adjacency& adjacency, auto starts) {
    const traversal::Walk walk =
        traversal::walk_lineage(session, adjacency, starts, options, call.arena());
    const types::Registry& types = session.types();
    for (const auto& [header, depth, has_more] : walk.beyond_starts()) {
      const types::Type& type = types.at(header->type);
      call.add_row({header->guid, type_name(&type), header->qualified_name, header->name, depth,
                    type.is_process, has_more, formats::status_of(header->deleted)});
    }
  };
  const bool include_deleted = call.boolean(2);
  if (!include_deleted && call.is_null(3)) return walking(call, call.guids(0), add_rows);
  reading_as_of(
      call, 3,
      [&](Session& session) {
        Adjacency uncached(Adjacency::DeletedEdges{include_deleted});
        add_rows(session, uncached, traversal::read_starts(session, call.guids(0), call.arena()));
      },
      Hidden::Anonymous);
}

void reach_guids(Call& call, Flow flow) {
  if (call.is_null(0)) return;
  walking(call, call.guids(0), [&](Session& session, Adjacency& adjacency, auto starts) {
    const traversal::Walk walk =
        traversal::walk_lineage(session, adjacency, starts, {flow}, call.arena());
    std::pmr::vector<Guid> guids(&call.arena());
    guids.reserve(walk.entities.size());
    for (const auto& entity : walk.beyond_starts()) guids.push_back(entity.header->guid);
    call.set_result(std::span<const Guid>(guids));
  });
}

void with_routes(Call& call, const std::function<void(const traversal::Routes&)>& work) {
  const std::array ends{call.guid(0), call.guid(1)};
  walking(call, ends, [&](Session& session, Adjacency& adjacency, auto records) {
    work(traversal::read_routes(session, adjacency, records[0], records[1], call.arena()));
  });
}

}  // namespace

METAGRAPH_FUNCTION(downstream) { reach(call, Flow::Downstream); }

METAGRAPH_FUNCTION(upstream) { reach(call, Flow::Upstream); }

METAGRAPH_FUNCTION(downstream_guids) { reach_guids(call, Flow::Downstream); }

METAGRAPH_FUNCTION(upstream_guids) { reach_guids(call, Flow::Upstream); }

METAGRAPH_FUNCTION(lineage) {
  if (call.is_null(0)) return;
  const traversal::LineageDirection direction = formats::read_lineage_direction(call.bytes(1));
  const std::int32_t depth = call.is_null(2) ? 0 : call.integer(2);
  tracing(call, [&](Session& session) {
    const traversal::Lineage lineage =
        traversal::read_lineage(session, call.guid(0), direction, depth, call.arena());
    call.set_result(formats::write_lineage(lineage, session, call.arena()));
  });
}

METAGRAPH_FUNCTION(lineage_on_demand) {
  if (call.is_null(0)) return;
  tracing(call, [&](Session& session) {
    const json::Value constraints = call.json_or_null(1);
    call.set_result(formats::lineage_on_demand(session, call.guid(0), constraints, call.arena()));
  });
}

METAGRAPH_FUNCTION(paths) {
  if (call.is_null(0) || call.is_null(1)) return;
  const std::int32_t max_paths = walk_limit(call, 2, "max_paths");
  const std::int32_t max_depth = walk_limit(call, 3, "max_depth");
  with_routes(call, [&](const traversal::Routes& routes) {
    const traversal::Paths found =
        traversal::find_paths(routes, max_paths, max_depth, call.arena());
    std::int32_t number = 0;
    for (const traversal::Path& path : found.paths) {
      Arena row;
      std::pmr::vector<Guid> guids(&row);
      std::pmr::vector<std::string_view> names(&row);
      for (const traversal::Number entity : path.entities) {
        const Header& header = *routes.entities[entity].header;
        guids.push_back(header.guid);
        names.push_back(header.qualified_name.value_or(""));
      }
      call.add_row({++number, path.depth, std::span<const Guid>(guids),
                    std::span<const std::string_view>(names), found.has_more});
    }
    // There is no row to say it in.
    if (found.paths.empty() && found.has_more) {
      guarded(
          [&] { ereport(NOTICE, errmsg("every path is deeper than max_depth %d", max_depth)); });
    }
  });
}

METAGRAPH_FUNCTION(path_edges) {
  if (call.is_null(0) || call.is_null(1)) return;
  with_routes(call, [&](const traversal::Routes& routes) {
    for (const traversal::Arc& arc : routes.arcs) {
      const Header& from = *routes.entities[arc.from].header;
      const Header& to = *routes.entities[arc.to].header;
      call.add_row({from.guid, from.qualified_name, to.guid, to.qualified_name});
    }
  });
}

METAGRAPH_FUNCTION(neighbours) {
  if (call.is_null(0)) return;
  const auto only = call.is_null(1) ? std::nullopt : std::optional(call.bytes(1));
  reading(call.tenant(), [&](Session& session) {
    const types::Registry& types = session.types();
    for (const auto& [edge, attribute, relationship, direction, record] :
         traversal::read_neighbours(session, call.guid(0), only, call.boolean(2), call.arena())) {
      const types::Type& type = types.at(record->type);
      call.add_row({record->guid, type_name(&type), catalog::qualified_name(type, *record),
                    catalog::name_of(type, *record), formats::status_of(record->deleted),
                    attribute != nullptr ? Field(std::string_view(attribute->name())) : Field(),
                    std::string_view(direction == Direction::Out ? "out" : "in"),
                    types.symbols().name(edge->label), type_name(relationship),
                    relationship != nullptr ? Field(edge->guid) : Field(),
                    formats::status_of(edge->deleted)});
    }
  });
}

METAGRAPH_FUNCTION(traverse) {
  if (call.is_null(0)) return;
  traversal::TraverseOptions options{
      .direction = choice<std::optional<Direction>>(
          call.bytes(2), "direction", "out, in or both",
          {{"out", Direction::Out}, {"in", Direction::In}, {"both", std::nullopt}}),
      .max_depth = walk_limit(call, 3, "max_depth"),
      .include_deleted = call.boolean(4)};
  reading(call.tenant(), [&](Session& session) {
    const types::Registry& types = session.types();
    if (!call.is_null(1)) {
      auto& wanted = options.relationship_types.emplace();
      for (const std::string_view name : call.strings(1)) {
        wanted.push_back(
            &types.require(name, types::Category::Relationship, Code::UnknownRelationshipType));
      }
    }
    for (const auto& [record, depth, has_more, parent, relationship] :
         traversal::traverse(session, call.guid(0), options, call.arena())) {
      const types::Type& type = types.at(record->type);
      call.add_row({record->guid, type_name(&type), catalog::qualified_name(type, *record),
                    catalog::name_of(type, *record), depth, has_more,
                    formats::status_of(record->deleted), parent->guid, type_name(relationship)});
    }
  });
}

METAGRAPH_FUNCTION(render) {
  if (call.is_null(0)) return;
  const formats::RenderOptions options{
      choice<RenderFormat>(call.bytes(1), "format", "text, mermaid or dot",
                           {{"text", RenderFormat::Text},
                            {"mermaid", RenderFormat::Mermaid},
                            {"dot", RenderFormat::Dot}}),
      choice<std::optional<Flow>>(call.bytes(2), "direction", "upstream, downstream or both",
                                  {{"upstream", Flow::Upstream},
                                   {"input", Flow::Upstream},
                                   {"downstream", Flow::Downstream},
                                   {"output", Flow::Downstream},
                                   {"both", std::nullopt}}),
      walk_limit(call, 3, "max_depth")};
  walking(call, std::array{call.guid(0)}, [&](Session& session, Adjacency& adjacency, auto starts) {
    call.set_result(formats::render(session, adjacency, starts[0], options, call.arena()));
  });
}

}  // namespace metagraph::pg
