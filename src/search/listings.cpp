#include "metagraph/search/listings.h"

#include <algorithm>
#include <array>

#include "metagraph/base/interrupt.h"
#include "metagraph/catalog/records.h"
#include "metagraph/graph/reader.h"
#include "metagraph/kcv/scan.h"

namespace metagraph::search {
namespace {

using graph::EdgeQuery;
using graph::VertexId;

// `read` tells what a cell's column lists.
template <typename Read>
bool list_cells(catalog::Session& session, kcv::StoreId store,
                std::span<const kcv::SliceQuery> queries, Read read, const VertexVisitor& visit) {
  return kcv::scan_slices(session.store(), store, queries, [&](std::span<const kcv::Cell> cells) {
    std::vector<Listed> batch;
    for (const kcv::Cell& cell : cells) batch.push_back(read(cell.column));
    return visit(batch);
  });
}

bool list_vertices(std::span<const VertexId> vertices, const VertexVisitor& visit) {
  return std::ranges::all_of(
      vertices, [&](const VertexId& vertex) { return visit(std::array{Listed{vertex}}); });
}

Listing far_ends(catalog::Session& session, std::vector<EdgeQuery> edges) {
  return [&session, edges = std::move(edges)](const VertexVisitor& visit) {
    Arena arena;
    std::vector<kcv::SliceQuery> queries;
    for (const EdgeQuery& each : edges) queries.push_back(graph::edge_query(each, arena));
    const auto far = [](Bytes column) { return Listed{graph::decode_edge_column(column).far}; };
    return list_cells(session, kcv::StoreId::Edges, queries, far, visit);
  };
}

}  // namespace

Listing listing_of(std::span<const VertexId> vertices) {
  return [vertices](const VertexVisitor& visit) { return list_vertices(vertices, visit); };
}

Listing listing_that_keeps(std::vector<VertexId> vertices) {
  return [kept = std::move(vertices)](const VertexVisitor& visit) {
    return list_vertices(kept, visit);
  };
}

Listing holders_of(catalog::Session& session, std::span<const types::Type* const> tags) {
  return [&session, tags = std::vector(tags.begin(), tags.end())](const VertexVisitor& visit) {
    Arena arena;
    std::vector<kcv::SliceQuery> queries;
    for (const types::Type* tag : tags) {
      queries.push_back(graph::listings_query(tag->symbol, std::nullopt, arena));
    }
    // A slice does not say which query it answers. A source's listing outlives it, if it is purged.
    const graph::Symbol only = tags.size() == 1 ? tags[0]->symbol : graph::Symbol::None;
    const auto holder = [only](Bytes column) {
      const graph::Holding holding = graph::decode_listing(only, column);
      return Listed{holding.holder, holding.is_direct() ? graph::Symbol::None : only};
    };
    return list_cells(session, kcv::StoreId::Index, queries, holder, visit);
  };
}

Listing assignees_of(catalog::Session& session, std::span<const VertexId> terms) {
  std::vector<EdgeQuery> edges;
  if (const types::Type* assignment = session.types().find(catalog::kTermAssignment)) {
    const types::Link& link = assignment->end_links[0];
    for (const VertexId& term : terms) edges.push_back({term, link.label, link.direction});
  }
  return far_ends(session, std::move(edges));
}

Listing far_ends_of(catalog::Session& session, std::span<const VertexId> vertices,
                    std::span<const catalog::Lane> lanes) {
  std::vector<EdgeQuery> edges;
  for (const VertexId& vertex : vertices) {
    for (const catalog::Lane& lane : lanes) {
      for (const bool deleted : {false, true}) edges.push_back(lane.query(vertex, deleted));
    }
  }
  return far_ends(session, std::move(edges));
}

void add_all(const Listing& listing, graph::VertexNumbers& vertices) {
  listing([&](std::span<const Listed> batch) {
    for (const Listed& each : batch) vertices.add(each.vertex);
    return true;
  });
}

std::pmr::vector<Step> steps_from(catalog::Session& session,
                                  std::span<const graph::Record* const> records,
                                  std::string_view attribute, Arena& arena) {
  std::vector<EdgeQuery> queries;
  std::vector<std::size_t> starts;
  for (std::size_t i = 0; i < records.size(); ++i) {
    const types::Attribute* own = session.types().at(records[i]->type).attribute(attribute);
    if (own == nullptr) continue;
    for (const catalog::Lane& lane : catalog::lanes_of(*own)) {
      for (const bool deleted : {false, true})
        queries.push_back(lane.query(records[i]->id, deleted));
    }
    starts.resize(queries.size(), i);
  }
  graph::Reader reader(session.store(), arena);
  const std::vector<std::span<const graph::EdgeEnd>> ends = reader.edge_ends(queries);
  std::vector<VertexId> far_ids;
  for (const auto slice : ends) {
    for (const graph::EdgeEnd& end : slice) far_ids.push_back(end.far);
  }
  const graph::RecordsById far(reader, std::move(far_ids));
  std::pmr::vector<Step> steps(&arena);
  for (std::size_t i = 0; i < ends.size(); ++i) {
    for (const graph::EdgeEnd& end : ends[i]) {
      checkpoint();
      const graph::Record& record = far[end.far];
      if (!end.deleted || record.deleted || records[starts[i]]->deleted) {
        steps.push_back({starts[i], &record});
      }
    }
  }
  return steps;
}

}  // namespace metagraph::search
