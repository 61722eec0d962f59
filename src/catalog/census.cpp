#include "metagraph/catalog/census.h"

#include "metagraph/base/interrupt.h"
#include "metagraph/catalog/marks.h"
#include "metagraph/graph/cells.h"

namespace metagraph::catalog {
namespace {

// A purged source is listed for as long as it has copies, and only its tagging tells.
std::int64_t count_sources(kcv::Store& store, std::span<const graph::Holding> holdings) {
  Arena arena;
  std::vector<graph::TagId> tags;
  std::vector<kcv::SliceQuery> queries;
  for (const graph::Holding& holding : holdings) {
    if (!holding.is_direct()) continue;
    tags.push_back(holding.tag);
    queries.push_back(graph::one_cell(graph::holding_address(holding, arena), arena));
  }
  const std::vector<kcv::Slice> slices = store.read(kcv::StoreId::Edges, queries, arena);
  std::int64_t count = 0;
  for (std::size_t i = 0; i < slices.size(); ++i) {
    for (const kcv::Cell& cell : slices[i]) {
      const graph::Tagging tagging = graph::decode_tagging(tags[i], cell.value);
      if (tagging.source_state != graph::SourceState::Purged) ++count;
    }
  }
  return count;
}

}  // namespace

Census take_census(Session& session) {
  const types::Registry& types = session.types();
  Census census;
  std::vector<graph::Symbol> entity_types;
  for (const types::Type& type : types.all()) {
    checkpoint();
    if (type.def.category == types::Category::Entity && !type.internal) {
      entity_types.push_back(type.symbol);
    } else if (type.def.category == types::Category::Classification) {
      scan_holdings(session.store(), type.symbol, [&](std::span<const graph::Holding> holdings) {
        const std::int64_t count = count_sources(session.store(), holdings);
        if (count > 0) census.tagged[type.symbol] += count;
      });
    }
  }
  Directory& directory = session.directory();
  directory.scan_types(entity_types, Directory::Columns::Listing, [&](const DirectoryRow& row) {
    checkpoint();
    ++(row.deleted ? census.deleted : census.active)[row.type];
    return true;
  });
  directory.scan_matching(WordQuery::word(kShellKey), [&](const DirectoryRow& row) {
    checkpoint();
    if (!types.at(row.type).internal) ++census.shells[row.type];
    return true;
  });
  return census;
}

}  // namespace metagraph::catalog
