#include "metagraph/catalog/bystanders.h"

#include "metagraph/base/interrupt.h"
#include "metagraph/catalog/records.h"
#include "metagraph/graph/values.h"

namespace metagraph::catalog {

using graph::Record;
using graph::VertexId;

bool look_alike(const types::Registry& types, const Record& a, const Record& b) {
  return a.guid == b.guid && a.type == b.type && a.deleted == b.deleted &&
         qualified_name(types.at(a.type), a) == qualified_name(types.at(b.type), b) &&
         graph::find_field(a.extras, graph::extra::kTagBlocks) ==
             graph::find_field(b.extras, graph::extra::kTagBlocks);
}

Bystanders::Bystanders(const graph::Workspace& graph, kcv::Store& store,
                       const types::Registry& types)
    : graph_(graph),
      reads_(store, graph.arena(),
             [&types](Bytes key, const kcv::Cell& a, const kcv::Cell& b) {
               const VertexId id{Guid::from_bytes(key)};
               return !graph::decode_alias(b.value) &&
                      look_alike(types, graph::decode_record(id, a.value),
                                 graph::decode_record(id, b.value));
             }),
      numbers_(graph.arena()),
      cells_(&graph.arena()) {}

void Bystanders::load(std::span<const VertexId> ids) {
  std::vector<kcv::SliceQuery> queries;
  for (const VertexId& id : ids) {
    checkpoint();
    if (graph_.known_record(id) == nullptr && numbers_.add(id).second) {
      queries.push_back(graph::record_query(graph_.arena().make<VertexId>(id)));
    }
  }
  for (const kcv::Slice slice : reads_.read(kcv::StoreId::Edges, queries)) {
    cells_.push_back(slice.empty() ? Bytes() : slice[0].value);
  }
}

void Bystanders::adopt(const VertexId& id, Bytes cell) {
  if (numbers_.add(id).second) cells_.push_back(cell);
}

Record Bystanders::record(const VertexId& id) {
  if (const Record* known = graph_.known_record(id)) return *known;
  if (!numbers_.find(id)) load({&id, 1});
  const Bytes value = cells_[numbers_.find(id).value()];
  if (value.empty()) graph::throw_missing_record(id);
  return graph::decode_record(id, value);
}

}  // namespace metagraph::catalog
