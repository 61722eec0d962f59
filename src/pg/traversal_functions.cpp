// The SQL functions that follow edges.

#include "metagraph/base/text.h"
#include "metagraph/catalog/records.h"
#include "metagraph/formats/entity_json.h"
#include "metagraph/formats/lineage_json.h"
#include "metagraph/formats/lineage_on_demand_json.h"
#include "metagraph/formats/render.h"
#include "metagraph/pg/as_of.h"
#include "metagraph/pg/call.h"
#include "metagraph/pg/session.h"
#include "metagraph/traversal/neighbours.h"
#include "metagraph/traversal/paths.h"
#include "metagraph/traversal/traverse.h"
#include "metagraph/traversal/walk.h"

namespace metagraph::pg {
namespace {

using catalog::Session;
using formats::RenderFormat;
using graph::Direction;
using graph::Record;
using traversal::Flow;

std::int32_t limit(const Call& call, int argument, std::string_view name) {
  if (call.is_null(argument)) return traversal::kUnlimited;
  return static_cast<std::int32_t>(call.limit(argument, name));
}

// The meaning of a word, in any case.
template <typename Meaning>
Meaning choice(std::string_view word, std::string_view name, std::string_view expected,
               std::initializer_list<std::pair<std::string_view, Meaning>> meanings) {
  for (const auto& [spelling, meaning] : meanings) {
    if (equal_ignoring_case(word, spelling)) return meaning;
  }
  throw Error(Code::InvalidParameters, cat(name, " is ", in_quotes(word), ", not ", expected));
}

std::optional<std::string_view> qualified_name(Session& session, const Record& record) {
  return catalog::qualified_name(session.types().at(record.type), record);
}

Field type_name(const types::Type* type) {
  return type != nullptr ? Field(std::string_view(type->name())) : Field();
}

void reach(Call& call, Flow flow) {
  if (call.is_null(0)) return;
  const traversal::WalkOptions options{flow, limit(call, 1, "max_depth"), call.boolean(2)};
  reading_as_of(call, 3, [&](Session& session) {
    const traversal::Walk walk = traversal::walk_lineage(
        session, traversal::read_starts(session, call.guids(0), call.arena()), options,
        call.arena());
    const types::Registry& types = session.types();
    for (const auto& [record, depth, has_more] : walk.beyond_starts()) {
      const types::Type& type = types.at(record->type);
      call.add_row({record->guid, type_name(&type), catalog::qualified_name(type, *record),
                    catalog::name_of(type, *record), depth, type.is_process, has_more,
                    formats::status_of(record->deleted)});
    }
  });
}

}  // namespace

METAGRAPH_FUNCTION(downstream) { reach(call, Flow::Downstream); }

METAGRAPH_FUNCTION(upstream) { reach(call, Flow::Upstream); }

METAGRAPH_FUNCTION(lineage) {
  if (call.is_null(0)) return;
  const traversal::LineageDirection direction = formats::read_lineage_direction(call.bytes(1));
  const std::int32_t depth = call.is_null(2) ? 0 : call.integer(2);
  reading(call.tenant(), [&](Session& session) {
    const traversal::Lineage lineage =
        traversal::read_lineage(session, call.guid(0), direction, depth, call.arena());
    call.set_result(formats::write_lineage(lineage, session, call.arena()));
  });
}

METAGRAPH_FUNCTION(lineage_on_demand) {
  if (call.is_null(0)) return;
  reading(call.tenant(), [&](Session& session) {
    const json::Value constraints = call.is_null(1) ? json::Value() : call.json(1);
    call.set_result(formats::lineage_on_demand(session, call.guid(0), constraints, call.arena()));
  });
}

METAGRAPH_FUNCTION(paths) {
  if (call.is_null(0) || call.is_null(1)) return;
  const std::int32_t max_paths = limit(call, 2, "max_paths");
  const std::int32_t max_depth = limit(call, 3, "max_depth");
  reading(call.tenant(), [&](Session& session) {
    const traversal::Routes routes =
        traversal::read_routes(session, call.guid(0), call.guid(1), call.arena());
    const traversal::Paths found =
        traversal::find_paths(routes, max_paths, max_depth, call.arena());
    std::int32_t number = 0;
    for (const traversal::Path& path : found.paths) {
      Arena row;
      std::pmr::vector<Guid> guids(&row);
      std::pmr::vector<std::string_view> names(&row);
      for (const traversal::Number entity : path.entities) {
        const Record& record = *routes.entities[entity].record;
        guids.push_back(record.guid);
        names.push_back(qualified_name(session, record).value_or(""));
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
  reading(call.tenant(), [&](Session& session) {
    const traversal::Routes routes =
        traversal::read_routes(session, call.guid(0), call.guid(1), call.arena());
    for (const traversal::Arc& arc : routes.arcs) {
      const Record& from = *routes.entities[arc.from].record;
      const Record& to = *routes.entities[arc.to].record;
      call.add_row(
          {from.guid, qualified_name(session, from), to.guid, qualified_name(session, to)});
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
      .max_depth = limit(call, 3, "max_depth"),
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
      limit(call, 3, "max_depth")};
  reading(call.tenant(), [&](Session& session) {
    call.set_result(formats::render(session, call.guid(0), options, call.arena()));
  });
}

}  // namespace metagraph::pg
