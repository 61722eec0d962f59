// How vertices, edges and indexes lie in cells. docs/storage.md describes the same format.
// Every decoder throws Code::DamagedData on bytes that no encoder wrote.
#pragma once

#include <optional>

#include "metagraph/base/arena.h"
#include "metagraph/graph/elements.h"
#include "metagraph/kcv/store.h"

namespace metagraph::graph {

/// The version of the whole format, which each tenant records.
constexpr std::int64_t kFormatVersion = 1;

/// What a column of the edgestore holds. A type's definition counts as its record.
enum class CellKind : std::uint8_t { Record, ActiveEdge, DeletedEdge, Tombstone, Tag, Unknown };
CellKind kind_of(Bytes column);

/// How the columns of tags start. tag_cells.h has the rest of their format.
constexpr Bytes kTagColumns = "\5";

void put_stamp(std::string& out, const Stamp& stamp);
Stamp read_stamp(ByteReader& reader);

// Records, in the edgestore.

/// These two point into `id`.
kcv::Address record_address(const VertexId& id);
kcv::SliceQuery record_query(const VertexId& id);

Bytes encode_record(const Record& record, Arena& arena);
/// What stands in place of a record under a guid that an import gave to an existing vertex.
Bytes encode_alias(const VertexId& target, Arena& arena);
/// The vertex that a record cell stands for, if it is an alias.
std::optional<VertexId> decode_alias(Bytes value);
Record decode_record(const VertexId& id, Bytes value);
[[noreturn]] void throw_missing_record(const VertexId& id);

// Edges, in the edgestore under both their ends.

/// Edges of one vertex: either its active or its deleted ones.
struct EdgeQuery {
  VertexId vertex;
  Symbol label = Symbol::None;           ///< None means every label, in both directions.
  Direction direction = Direction::Out;  ///< Needs a label.
  bool deleted = false;
  std::optional<VertexId> far;  ///< Only the edges shared with this vertex. Needs a label.
  std::uint32_t limit = kcv::kNoLimit;
};

kcv::SliceQuery edge_query(const EdgeQuery& query, Arena& arena);
/// Where the end that sees `edge` in `direction` keeps it.
kcv::Address edge_address(const Edge& edge, Direction direction, Arena& arena);
/// Both ends store the same value.
Bytes encode_edge(const Edge& edge, Arena& arena);
Edge decode_edge(const VertexId& near, const kcv::Cell& cell);

/// What an edge's column alone tells.
struct EdgeEnd {
  Symbol label = Symbol::None;
  Direction direction = Direction::Out;
  bool deleted = false;
  VertexId far;
};
EdgeEnd decode_edge_column(Bytes column);

/// Marks where `change` erased a cell of the edgestore, so that its history can still be found.
kcv::Address tombstone_address(const kcv::Address& erased, kcv::ChangeId change, Arena& arena);
/// The tombstones of the cells that `query` covers, and perhaps a few more.
kcv::SliceQuery tombstone_query(const kcv::SliceQuery& query, Arena& arena);
Bytes erased_column(Bytes tombstone_column);

// Type definitions: vertices of the edgestore, listed under one key of the graphindex.

kcv::Address definition_address(const Guid& type_guid, Arena& arena);
kcv::Address definition_listing_address(const Guid& type_guid, Arena& arena);
/// The type whose definition a key of the edgestore is for, if any.
std::optional<Guid> defined_type(Bytes key);
/// Covers the keys of all definitions, deleted ones too, and perhaps a few others.
kcv::KeyQuery definition_keys_query(Arena& arena);
/// Each column of the answer is a type's guid.
kcv::SliceQuery definition_listing_query();

// Unique values, in the graphindex: a key per attribute and value, a column per entity type.

struct Holder {
  Symbol type = Symbol::None;
  VertexId vertex;

  bool operator==(const Holder&) const = default;
};

/// A long value is replaced by its start and its hash.
Bytes unique_key(Symbol attribute, Bytes value, Arena& arena);
kcv::Entry holder_entry(Bytes unique_key, const Holder& holder, Arena& arena);
Holder decode_holder(const kcv::Cell& cell);

// Relationship guids, in the graphindex, unless they lead to an end by themselves (guids.h).

bool needs_guid_entry(const Edge& edge);
Bytes edge_guid_key(const Guid& guid, Arena& arena);
/// The relationship that a key of the graphindex is for, if any.
std::optional<Guid> indexed_edge(Bytes key);
kcv::Entry edge_guid_entry(const Edge& edge, Arena& arena);
/// The active edges among which to look; the deleted ones are to be searched as well.
EdgeQuery decode_edge_guid_entry(const kcv::Cell& cell);

/// All the cells of `key`.
kcv::SliceQuery whole_key(Bytes key);
/// Just the cell at `address`.
kcv::SliceQuery one_cell(const kcv::Address& address, Arena& arena);

}  // namespace metagraph::graph
