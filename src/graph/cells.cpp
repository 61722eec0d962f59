#include "metagraph/graph/cells.h"

#include <string>

#include "metagraph/base/hash.h"
#include "metagraph/base/text.h"
#include "metagraph/graph/guids.h"

namespace metagraph::graph {
namespace {

using namespace std::string_view_literals;

// The first byte of a column of the edgestore.
constexpr Bytes kRecordColumn = "\1";
constexpr Bytes kActiveEdges = "\2";
constexpr Bytes kDeletedEdges = "\3";
constexpr Bytes kTombstones = "\4";

// Keys that start with zero, which no symbol does.
constexpr Bytes kDefinitionKeys = "\0t"sv;
constexpr Bytes kEdgeGuidKeys = "\0r"sv;

// The first byte of a value.
constexpr char kAlias = 0;
constexpr char kRecordVersion = 1;
constexpr char kEdgeVersion = 1;

enum RecordFlag : unsigned {
  RecordDeleted = 1,
  RecordIncomplete = 2,
  RecordHasOwnGuid = 4,
  RecordWasUpdated = 8,
};

// The low two bits are the edge's propagation.
enum EdgeFlag : unsigned {
  EdgePropagation = 3,
  EdgeGuidLikeSource = 4,
  EdgeGuidLikeTarget = 8,
  EdgeWasUpdated = 16,
  EdgeHasDetails = 32,
};

constexpr std::size_t kGuidHeadSize = Guid::kSize - kGuidTailSize;
constexpr std::size_t kLongestPlainValue = 200;

// Encoding happens for every cell of every write, so it reuses one buffer.
std::string& scratch() {
  constexpr std::size_t kLargestKept = 1U << 16U;
  static auto* const buffer = new std::string;
  buffer->clear();
  if (buffer->capacity() > kLargestKept) buffer->shrink_to_fit();
  return *buffer;
}

unsigned flag_if(bool condition, unsigned flag) { return condition ? flag : 0; }

Guid read_guid(ByteReader& reader) { return Guid::from_bytes(reader.take(Guid::kSize)); }

void put_edge_prefix(std::string& out, const EdgeQuery& query) {
  out += query.deleted ? kDeletedEdges : kActiveEdges;
  if (query.label == Symbol::None) return;
  put_symbol(out, query.label);
  out += static_cast<char>(query.direction);
  if (query.far) out += query.far->bytes();
}

std::optional<Guid> guid_after(Bytes prefix, Bytes key) {
  if (key.size() != prefix.size() + Guid::kSize || !key.starts_with(prefix)) return std::nullopt;
  return Guid::from_bytes(key.substr(prefix.size()));
}

bool starts_alike(const Guid& guid, const VertexId& id) {
  return guid.bytes().starts_with(id.bytes().substr(0, kGuidHeadSize));
}

Guid read_edge_guid(ByteReader& reader, unsigned flags, const Edge& edge) {
  if ((flags & (EdgeGuidLikeSource | EdgeGuidLikeTarget)) == 0) return read_guid(reader);
  std::array<char, Guid::kSize> bytes{};
  const VertexId& like = (flags & EdgeGuidLikeSource) != 0 ? edge.from : edge.to;
  like.bytes().copy(bytes.data(), kGuidHeadSize);
  reader.take(kGuidTailSize).copy(&bytes[kGuidHeadSize], kGuidTailSize);
  return Guid::from_bytes({bytes.data(), bytes.size()});
}

}  // namespace

void put_stamp(std::string& out, const Stamp& stamp) {
  put_signed(out, stamp.at);
  put_sized(out, stamp.by);
}

Stamp read_stamp(ByteReader& reader) { return {reader.signed_varint(), reader.sized()}; }

CellKind kind_of(Bytes column) {
  if (column == kRecordColumn) return CellKind::Record;
  if (column.starts_with(kActiveEdges)) return CellKind::ActiveEdge;
  if (column.starts_with(kDeletedEdges)) return CellKind::DeletedEdge;
  if (column.starts_with(kTagColumns)) return CellKind::Tag;
  return column.starts_with(kTombstones) ? CellKind::Tombstone : CellKind::Unknown;
}

kcv::Address record_address(const VertexId& id) { return {id.bytes(), kRecordColumn}; }

kcv::SliceQuery record_query(const VertexId& id) {
  return {id.bytes(), kRecordColumn, kActiveEdges};
}

Bytes encode_record(const Record& record, Arena& arena) {
  const bool own_guid = record.guid != record.id.first_guid;
  const bool updated = record.updated != record.created;
  std::string& out = scratch();
  out += kRecordVersion;
  put_varint(out, flag_if(record.deleted, RecordDeleted) |
                      flag_if(record.incomplete, RecordIncomplete) |
                      flag_if(own_guid, RecordHasOwnGuid) | flag_if(updated, RecordWasUpdated));
  put_symbol(out, record.type);
  if (own_guid) out += record.guid.bytes();
  put_signed(out, record.version);
  put_stamp(out, record.created);
  if (updated) put_stamp(out, record.updated);
  put_sized(out, record.extras);
  out += record.attributes;
  return arena.copy(out);
}

Bytes encode_alias(const VertexId& target, Arena& arena) {
  return arena.copy(cat(kAlias, target.bytes()));
}

std::optional<VertexId> decode_alias(Bytes value) {
  ByteReader reader(value);
  if (reader.byte() != kAlias) return std::nullopt;
  return VertexId{read_guid(reader)};
}

Record decode_record(const VertexId& id, Bytes value) {
  ByteReader reader(value);
  if (reader.byte() != kRecordVersion) throw_damaged("a record has an unknown version");
  const std::uint64_t flags = reader.varint();
  Record record{.id = id};
  record.deleted = (flags & RecordDeleted) != 0;
  record.incomplete = (flags & RecordIncomplete) != 0;
  record.type = read_symbol(reader);
  record.guid = (flags & RecordHasOwnGuid) != 0 ? read_guid(reader) : id.first_guid;
  record.version = reader.signed_varint();
  record.created = read_stamp(reader);
  record.updated = (flags & RecordWasUpdated) != 0 ? read_stamp(reader) : record.created;
  record.extras = reader.sized();
  record.attributes = reader.rest();
  return record;
}

void throw_missing_record(const VertexId& id) {
  throw_damaged(cat("vertex ", id.first_guid.to_string(), " has no record"));
}

kcv::SliceQuery edge_query(const EdgeQuery& query, Arena& arena) {
  std::string& out = scratch();
  put_edge_prefix(out, query);
  const Bytes prefix = arena.copy(out);
  return {arena.copy(query.vertex.bytes()), prefix, kcv::past_prefix(prefix, arena), query.limit};
}

kcv::Address edge_address(const Edge& edge, Direction direction, Arena& arena) {
  std::string& out = scratch();
  out += edge.near(direction).bytes();
  put_edge_prefix(out, {{}, edge.label, direction, edge.deleted, edge.far(direction)});
  if (edge.deleted) {
    out += edge.guid.bytes();
  } else if (!edge.slot.empty()) {
    put_hash(out, edge.slot);
  }
  const Bytes both = arena.copy(out);
  return {both.substr(0, Guid::kSize), both.substr(Guid::kSize)};
}

Bytes encode_edge(const Edge& edge, Arena& arena) {
  const bool like_source = starts_alike(edge.guid, edge.from);
  const bool like_target = !like_source && starts_alike(edge.guid, edge.to);
  const bool updated = edge.updated != edge.created;
  const bool details =
      edge.version != 0 || !edge.slot.empty() || !edge.extras.empty() || !edge.attributes.empty();
  std::string& out = scratch();
  out += kEdgeVersion;
  put_varint(out, static_cast<unsigned>(edge.propagation) |
                      flag_if(like_source, EdgeGuidLikeSource) |
                      flag_if(like_target, EdgeGuidLikeTarget) | flag_if(updated, EdgeWasUpdated) |
                      flag_if(details, EdgeHasDetails));
  out += edge.guid.bytes().substr(like_source || like_target ? kGuidHeadSize : 0);
  put_symbol(out, edge.relationship);
  put_varint(out, edge.from_position);
  put_varint(out, edge.to_position);
  put_stamp(out, edge.created);
  if (updated) put_stamp(out, edge.updated);
  if (details) {
    put_signed(out, edge.version);
    put_sized(out, edge.slot);
    put_sized(out, edge.extras);
    out += edge.attributes;
  }
  return arena.copy(out);
}

EdgeEnd decode_edge_column(Bytes column) {
  ByteReader reader(column);
  EdgeEnd end;
  end.deleted = reader.take(1) == kDeletedEdges;
  end.label = read_symbol(reader);
  end.direction = reader.byte() == 0 ? Direction::Out : Direction::In;
  end.far = {read_guid(reader)};
  return end;
}

Edge decode_edge(const VertexId& near, const kcv::Cell& cell) {
  const EdgeEnd end = decode_edge_column(cell.column);
  const bool outgoing = end.direction == Direction::Out;
  Edge edge{.from = outgoing ? near : end.far, .to = outgoing ? end.far : near, .label = end.label};
  edge.deleted = end.deleted;

  ByteReader reader(cell.value);
  if (reader.byte() != kEdgeVersion) throw_damaged("an edge has an unknown version");
  const auto flags = static_cast<unsigned>(reader.varint());
  edge.propagation = static_cast<Propagation>(flags & EdgePropagation);
  edge.guid = read_edge_guid(reader, flags, edge);
  edge.relationship = read_symbol(reader);
  edge.from_position = static_cast<std::uint32_t>(reader.varint());
  edge.to_position = static_cast<std::uint32_t>(reader.varint());
  edge.created = read_stamp(reader);
  edge.updated = (flags & EdgeWasUpdated) != 0 ? read_stamp(reader) : edge.created;
  if ((flags & EdgeHasDetails) != 0) {
    edge.version = reader.signed_varint();
    edge.slot = reader.sized();
    edge.extras = reader.sized();
    edge.attributes = reader.rest();
  }
  return edge;
}

kcv::Address tombstone_address(const kcv::Address& erased, kcv::ChangeId change, Arena& arena) {
  std::string column = cat(kTombstones, erased.column);
  put_ordered(column, static_cast<std::uint64_t>(change));
  return {erased.key, arena.copy(column)};
}

kcv::SliceQuery tombstone_query(const kcv::SliceQuery& query, Arena& arena) {
  return {query.key, arena.copy(cat(kTombstones, query.start)),
          arena.copy(cat(kTombstones, query.end, '\xff'))};
}

Bytes erased_column(Bytes tombstone_column) {
  ByteReader reader(tombstone_column);
  reader.take(kTombstones.size());
  return reader.take(reader.rest().size() - sizeof(kcv::ChangeId));
}

std::optional<Guid> defined_type(Bytes key) { return guid_after(kDefinitionKeys, key); }

kcv::KeyQuery definition_keys_query(Arena& arena) {
  return {kDefinitionKeys, kcv::past_prefix(kDefinitionKeys, arena), {}, kcv::past_the_end()};
}

kcv::Address definition_address(const Guid& type_guid, Arena& arena) {
  return {arena.copy(cat(kDefinitionKeys, type_guid.bytes())), kRecordColumn};
}

kcv::Address definition_listing_address(const Guid& type_guid, Arena& arena) {
  return {kDefinitionKeys, arena.copy(type_guid.bytes())};
}

kcv::SliceQuery definition_listing_query() { return whole_key(kDefinitionKeys); }

Bytes unique_key(Symbol attribute, Bytes value, Arena& arena) {
  std::string& out = scratch();
  put_symbol(out, attribute);
  out += value.substr(0, kLongestPlainValue);
  if (value.size() > kLongestPlainValue) put_hash(out, value);
  return arena.copy(out);
}

kcv::Entry holder_entry(Bytes unique_key, const Holder& holder, Arena& arena) {
  std::string column;
  put_symbol(column, holder.type);
  return {{unique_key, arena.copy(column)}, arena.copy(holder.vertex.bytes())};
}

Holder decode_holder(const kcv::Cell& cell) {
  ByteReader column(cell.column);
  ByteReader value(cell.value);
  return {read_symbol(column), {read_guid(value)}};
}

bool needs_guid_entry(const Edge& edge) {
  if (edge.relationship == Symbol::None) return false;
  const VertexId home = home_of(edge.guid);
  return home != edge.from && home != edge.to;
}

Bytes edge_guid_key(const Guid& guid, Arena& arena) {
  return arena.copy(cat(kEdgeGuidKeys, guid.bytes()));
}

std::optional<Guid> indexed_edge(Bytes key) { return guid_after(kEdgeGuidKeys, key); }

kcv::Entry edge_guid_entry(const Edge& edge, Arena& arena) {
  std::string value = cat(edge.from.bytes(), edge.to.bytes());
  put_symbol(value, edge.label);
  return {{edge_guid_key(edge.guid, arena), {}}, arena.copy(value)};
}

EdgeQuery decode_edge_guid_entry(const kcv::Cell& cell) {
  ByteReader reader(cell.value);
  EdgeQuery query{.vertex = {read_guid(reader)}};
  query.far = {read_guid(reader)};
  query.label = read_symbol(reader);
  return query;
}

kcv::SliceQuery whole_key(Bytes key) {
  // Past every column of the graph, and less to send than past_the_end().
  return {key, {}, kcv::past_the_end().substr(0, Guid::kSize + 1)};
}

kcv::SliceQuery one_cell(const kcv::Address& address, Arena& arena) {
  return {address.key, address.column, arena.copy(cat(address.column, '\0'))};
}

}  // namespace metagraph::graph
