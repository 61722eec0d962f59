#include "metagraph/catalog/screened_store.h"

#include <numeric>
#include <stdexcept>

#include "metagraph/base/interrupt.h"
#include "metagraph/base/text.h"
#include "metagraph/catalog/records.h"
#include "metagraph/catalog/screen.h"
#include "metagraph/graph/cells.h"
#include "metagraph/graph/tag_cells.h"
#include "metagraph/graph/values.h"

namespace metagraph::catalog {
namespace {

using graph::CellKind;
using graph::VertexId;
using kcv::Cell;
using kcv::SliceQuery;
using kcv::StoreId;

// A read whose limit fell on hidden cells goes on with at least so many.
constexpr std::uint32_t kLeastRefill = 256;

bool is_screened(StoreId store) { return store == StoreId::Edges || store == StoreId::Index; }

bool is_edge(CellKind kind) {
  return kind == CellKind::ActiveEdge || kind == CellKind::DeletedEdge;
}

bool is_unique_key(Bytes key) { return !key.starts_with('\0'); }

bool asks_for_one_cell(const SliceQuery& query, const Cell& cell) {
  return query.start == cell.column && query.end == cat(cell.column, '\0');
}

// The vertices by which the cells of a key are judged.
void add_judged(StoreId store, Bytes key, kcv::Slice cells, std::vector<VertexId>& ids) {
  const bool is_vertex = store == StoreId::Edges && key.size() == Guid::kSize;
  const auto tag = store == StoreId::Index ? graph::listed_tag_type(key) : std::nullopt;
  if (is_vertex && !cells.empty()) ids.push_back({Guid::from_bytes(key)});
  for (const Cell& cell : cells) {
    if (is_vertex && is_edge(graph::kind_of(cell.column))) {
      ids.push_back(graph::decode_edge_column(cell.column).far);
    } else if (tag) {
      ids.push_back(graph::decode_listing(*tag, cell.column).holder);
    } else if (store == StoreId::Index && is_unique_key(key)) {
      ids.push_back(graph::decode_holder(cell).vertex);
    }
  }
}

}  // namespace

graph::Record anonymous(const graph::Record& record, const types::Registry& types,
                        const Screen& screen, Arena& arena) {
  const types::Type& type = types.require(types.at(record.type).is_process ? "Process" : "DataSet");
  std::string name;
  graph::put_string(name, kAnonymousName);
  std::string fields;
  for (const char* each : {"name", "qualifiedName"}) {
    if (const types::Attribute* attribute = type.attribute(each)) {
      fields = graph::with_field(fields, attribute->symbol, name);
    }
  }
  return {.id = record.id,
          .guid = screen.pseudonym(record.guid),
          .type = type.symbol,
          .deleted = record.deleted,
          .attributes = arena.copy(fields)};
}

std::optional<Cell> ScreenedStore::anonymous_record(const VertexId& id, Cell cell, Arena& arena) {
  if (graph::decode_alias(cell.value)) return std::nullopt;
  const graph::Record record = graph::decode_record(id, cell.value);
  const types::Type& type = session_.types().at(record.type);
  if (!type.is_dataset && !type.is_process) return std::nullopt;
  cell.value = graph::encode_record(anonymous(record, session_.types(), screen_, arena), arena);
  return cell;
}

std::optional<Cell> ScreenedStore::anonymous_edge(const VertexId& near, Cell cell, Arena& arena) {
  const std::string_view label =
      session_.types().symbols().name(graph::decode_edge_column(cell.column).label);
  if (label != kInputsLabel && label != kOutputsLabel) return std::nullopt;
  if (cell.value.empty()) return cell;
  const graph::Edge edge = graph::decode_edge(near, cell);
  // An edge's guid may start as that of an end does.
  cell.value = graph::encode_edge({.from = edge.from,
                                   .to = edge.to,
                                   .label = edge.label,
                                   .guid = screen_.pseudonym(edge.guid),
                                   .relationship = edge.relationship,
                                   .deleted = edge.deleted},
                                  arena);
  return cell;
}

std::optional<Cell> ScreenedStore::show_of_vertex(const SliceQuery& query, Cell cell,
                                                  Arena& arena) {
  if (query.key.size() != Guid::kSize) return cell;  // A type's definition.
  const VertexId id{Guid::from_bytes(query.key)};
  const CellKind kind = graph::kind_of(cell.column);
  if (kind == CellKind::Record) {
    if (screen_.sees(id)) return cell;
    return hidden_ == Hidden::Anonymous ? anonymous_record(id, cell, arena) : std::nullopt;
  }
  if (is_edge(kind)) {
    if (screen_.sees(id) && screen_.sees(graph::decode_edge_column(cell.column).far)) return cell;
    return hidden_ == Hidden::Anonymous ? anonymous_edge(id, cell, arena) : std::nullopt;
  }
  if (kind != CellKind::Tag) return std::nullopt;
  const graph::TagId tag = graph::decode_tag_column(cell.column);
  if (screen_.sees_tag(id, tag.type)) return cell;
  // Only a copy that is shown leads a reader to the very cell of its tagging.
  if (tag.source != id || !asks_for_one_cell(query, cell)) return std::nullopt;
  cell.value = graph::encode_tagging(screen_.shown(graph::decode_tagging(tag, cell.value)), arena);
  return cell;
}

std::optional<Cell> ScreenedStore::show_indexed(Bytes key, const Cell& cell) {
  bool is_shown = true;
  if (const std::optional<graph::Symbol> tag = graph::listed_tag_type(key)) {
    is_shown = screen_.sees_tag(graph::decode_listing(*tag, cell.column).holder, *tag);
  } else if (is_unique_key(key)) {
    is_shown = screen_.sees(graph::decode_holder(cell).vertex);
  }
  return is_shown ? std::optional(cell) : std::nullopt;
}

std::vector<kcv::Slice> ScreenedStore::read(StoreId store, std::span<const SliceQuery> queries,
                                            Arena& arena) {
  if (!is_screened(store)) return session_.store().read(store, queries, arena);
  std::vector<std::vector<Cell>> shown(queries.size());
  std::vector<SliceQuery> asked(queries.begin(), queries.end());
  std::vector<std::size_t> askers(queries.size());
  std::iota(askers.begin(), askers.end(), 0);
  while (!asked.empty()) {
    Arena scratch;
    const std::vector<kcv::Slice> slices = session_.store().read(store, asked, scratch);
    std::vector<VertexId> judged;
    for (std::size_t i = 0; i < asked.size(); ++i)
      add_judged(store, asked[i].key, slices[i], judged);
    screen_.load(judged);

    std::size_t unfinished = 0;
    for (std::size_t i = 0; i < slices.size(); ++i) {
      const SliceQuery& query = queries[askers[i]];
      std::vector<Cell>& cells = shown[askers[i]];
      for (const Cell& stored : slices[i]) {
        checkpoint();
        if (cells.size() == query.limit) break;
        const std::optional<Cell> cell = store == StoreId::Edges
                                             ? show_of_vertex(query, stored, scratch)
                                             : show_indexed(query.key, stored);
        if (cell)
          cells.push_back({arena.copy(cell->column), arena.copy(cell->value), cell->change});
      }
      if (cells.size() == query.limit || slices[i].size() < asked[i].limit) continue;
      asked[unfinished] = {query.key, arena.copy(cat(slices[i].back().column, '\0')), query.end,
                           std::max(query.limit, kLeastRefill), query.columns_only};
      askers[unfinished++] = askers[i];
    }
    asked.resize(unfinished);
  }
  std::vector<kcv::Slice> answers;
  for (const std::vector<Cell>& cells : shown) {
    answers.emplace_back(arena.make<std::pmr::vector<Cell>>(cells.begin(), cells.end(), &arena));
  }
  return answers;
}

kcv::Store& ScreenedStore::unless_screened(StoreId store) {
  if (is_screened(store)) throw std::logic_error("a screened store can only be read by key");
  return session_.store();
}

std::vector<Bytes> ScreenedStore::keys(StoreId store, const kcv::KeyQuery& query, Arena& arena) {
  return unless_screened(store).keys(store, query, arena);
}

void ScreenedStore::mutate(StoreId store, const kcv::Mutation& mutation, kcv::ChangeId change) {
  unless_screened(store).mutate(store, mutation, change);
}

bool ScreenedStore::claim(StoreId store, std::span<const kcv::Entry> entries,
                          kcv::ChangeId change) {
  return unless_screened(store).claim(store, entries, change);
}

void ScreenedStore::lock(StoreId store, std::span<const kcv::Lock> locks) {
  unless_screened(store).lock(store, locks);
}

}  // namespace metagraph::catalog
