#include "metagraph/catalog/profiles.h"

#include <algorithm>

#include "metagraph/base/interrupt.h"
#include "metagraph/catalog/flows.h"
#include "metagraph/catalog/records.h"
#include "metagraph/graph/rewinder.h"
#include "metagraph/graph/tag_cells.h"

namespace metagraph::catalog {
namespace {

using graph::VertexId;

// The cells of one vertex that its profile is made of. There is no record if none is known.
struct Cells {
  Bytes record;
  kcv::Slice tags;
};

// What the change that erased the vertex's record found there.
Cells last_cells(kcv::Store& store, const VertexId& id, Arena& arena) {
  const std::array queries{graph::record_query(id), graph::holdings_query(id, arena)};
  for (graph::Rewinder rewinder(store, queries, arena); !rewinder.done();) {
    Arena scratch;
    Bytes record;
    auto& tags = arena.make<std::pmr::vector<kcv::Cell>>(&arena);
    for (const auto& [key, cell] : rewinder.undo(scratch).before) {
      const kcv::Cell kept{arena.copy(cell.column), arena.copy(cell.value)};
      if (graph::kind_of(cell.column) == graph::CellKind::Record) {
        record = kept.value;
      } else {
        tags.push_back(kept);
      }
    }
    if (!record.empty()) return {record, tags};
  }
  return {};
}

std::vector<Cells> read_cells(kcv::Store& store, std::span<const VertexId> ids, Arena& arena) {
  std::vector<kcv::SliceQuery> queries;
  for (const VertexId& id : ids) {
    queries.push_back(graph::record_query(id));
    queries.push_back(graph::holdings_query(id, arena));
  }
  const std::vector<kcv::Slice> slices = store.read(kcv::StoreId::Edges, queries, arena);
  std::vector<Cells> cells;
  for (std::size_t i = 0; i < ids.size(); ++i) {
    checkpoint();
    const kcv::Slice record = slices[2 * i];
    cells.push_back(record.empty() ? last_cells(store, ids[i], arena)
                                   : Cells{record[0].value, slices[2 * i + 1]});
  }
  return cells;
}

// Only a purged entity can have outlived its type, or that of a tag.
std::optional<Profile> profile_in(const Cells& cells, const VertexId& id,
                                  const types::Registry& types) {
  if (cells.record.empty()) return std::nullopt;
  const graph::Record record = graph::decode_record(id, cells.record);
  const types::Type* type = types.surviving(record.type);
  if (type == nullptr) return std::nullopt;
  Profile profile = profile_of(*type, record);
  for (const kcv::Cell& cell : cells.tags) {
    checkpoint();
    const graph::TagId tag = graph::decode_tag_column(cell.column);
    const types::Type* tag_type = types.surviving(tag.type);
    if (tag_type == nullptr) return std::nullopt;
    const bool is_shown = tag.source == id ? graph::decode_tagging(tag, cell.value).source_state !=
                                                 graph::SourceState::Purged
                                           : may_have_tag(*type, *tag_type);
    if (is_shown && std::ranges::count(profile.tags, tag_type) == 0) {
      profile.tags.push_back(tag_type);
    }
  }
  return profile;
}

}  // namespace

Profile profile_of(const types::Type& type, const graph::Record& record) {
  std::optional<std::string_view> name = qualified_name(type, record);
  for (const types::Attribute* attribute : type.unique_attributes) {
    if (!name) name = text_of(attribute, record);
  }
  return {&type, name.value_or("")};
}

std::vector<std::optional<Profile>> read_profiles(Session& session, std::span<const VertexId> ids,
                                                  Arena& arena) {
  std::vector<Cells> cells = read_cells(session.store(), ids, arena);
  std::vector<std::optional<Profile>> profiles;
  for (std::size_t i = 0; i < ids.size(); ++i) {
    const std::optional<VertexId> target =
        cells[i].record.empty() ? std::nullopt : graph::decode_alias(cells[i].record);
    if (target) cells[i] = read_cells(session.store(), {&*target, 1}, arena)[0];
    profiles.push_back(profile_in(cells[i], target.value_or(ids[i]), session.types()));
  }
  return profiles;
}

}  // namespace metagraph::catalog
