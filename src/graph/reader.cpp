#include "metagraph/graph/reader.h"

#include <algorithm>

#include "metagraph/base/interrupt.h"

namespace metagraph::graph {
namespace {

// Turns each slice into a span of what `decode(query number, cell)` makes of its cells.
template <typename Item, typename Decode>
std::vector<std::span<const Item>> decode_all(std::span<const kcv::Slice> slices, Arena& arena,
                                              Decode decode) {
  std::size_t total = 0;
  for (const kcv::Slice slice : slices) total += slice.size();
  auto& items = arena.make<std::pmr::vector<Item>>(&arena);
  items.reserve(total);
  std::vector<std::span<const Item>> results;
  results.reserve(slices.size());
  for (std::size_t i = 0; i < slices.size(); ++i) {
    checkpoint();
    for (const kcv::Cell& cell : slices[i]) items.push_back(decode(i, cell));
    results.push_back(std::span(items).last(slices[i].size()));
  }
  return results;
}

}  // namespace

std::vector<kcv::Slice> Reader::read_records(std::span<const VertexId> ids) {
  std::vector<kcv::SliceQuery> queries;
  queries.reserve(ids.size());
  for (const VertexId& id : ids) queries.push_back(record_query(id));
  return store_.read(kcv::StoreId::Edges, queries, arena_);
}

std::vector<kcv::Slice> Reader::read_edges(std::span<const EdgeQuery> queries, bool columns_only) {
  std::vector<kcv::SliceQuery> slices;
  slices.reserve(queries.size());
  for (const EdgeQuery& query : queries) {
    slices.emplace_back(edge_query(query, arena_)).columns_only = columns_only;
  }
  return store_.read(kcv::StoreId::Edges, slices, arena_);
}

std::span<const Record> Reader::records(std::span<const VertexId> ids) {
  const std::vector<kcv::Slice> slices = read_records(ids);
  auto& records = arena_.make<std::pmr::vector<Record>>(&arena_);
  records.reserve(ids.size());
  for (std::size_t i = 0; i < ids.size(); ++i) {
    checkpoint();
    if (slices[i].empty()) throw_missing_record(ids[i]);
    records.push_back(decode_record(ids[i], slices[i][0].value));
  }
  return records;
}

std::vector<std::optional<Record>> Reader::records_by_guid(std::span<const Guid> guids) {
  std::vector<VertexId> ids;
  ids.reserve(guids.size());
  for (const Guid& guid : guids) ids.push_back({guid});
  const std::vector<kcv::Slice> slices = read_records(ids);

  std::vector<std::optional<Record>> found(guids.size());
  std::vector<std::size_t> aliased;
  std::vector<VertexId> targets;
  for (std::size_t i = 0; i < guids.size(); ++i) {
    checkpoint();
    if (slices[i].empty()) continue;
    if (const std::optional<VertexId> target = decode_alias(slices[i][0].value)) {
      aliased.push_back(i);
      targets.push_back(*target);
    } else if (Record record = decode_record(ids[i], slices[i][0].value); record.guid == guids[i]) {
      found[i] = record;
    }
  }
  const std::span<const Record> renamed = records(targets);
  for (std::size_t i = 0; i < aliased.size(); ++i) found[aliased[i]] = renamed[i];
  return found;
}

std::vector<std::span<const Edge>> Reader::edges(std::span<const EdgeQuery> queries) {
  return decode_all<Edge>(
      read_edges(queries, false), arena_,
      [&](std::size_t i, const kcv::Cell& cell) { return decode_edge(queries[i].vertex, cell); });
}

std::vector<std::span<const EdgeEnd>> Reader::edge_ends(std::span<const EdgeQuery> queries) {
  return decode_all<EdgeEnd>(
      read_edges(queries, true), arena_,
      [](std::size_t, const kcv::Cell& cell) { return decode_edge_column(cell.column); });
}

RecordsById::RecordsById(Reader& reader, std::vector<VertexId> ids) {
  std::ranges::sort(ids);
  ids.erase(std::unique(ids.begin(), ids.end()), ids.end());
  records_ = reader.records(ids);
}

const Record& RecordsById::operator[](const VertexId& id) const {
  return *std::ranges::lower_bound(records_, id, {}, &Record::id);
}

}  // namespace metagraph::graph
