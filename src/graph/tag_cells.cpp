#include "metagraph/graph/tag_cells.h"

#include <algorithm>

#include "metagraph/base/text.h"
#include "metagraph/graph/cells.h"
#include "metagraph/graph/values.h"

namespace metagraph::graph {
namespace {

using namespace std::string_view_literals;

constexpr Bytes kListingKeys = "\0c"sv;
constexpr char kVersion = 1;

// The low two bits are the source's state.
enum TaggingFlag : unsigned {
  State = 3,
  Propagates = 4,
  LeavesWithSource = 8,
  HasOwnGuid = 16,
  WasUpdated = 32,
};

VertexId read_vertex(ByteReader& reader) { return {Guid::from_bytes(reader.take(Guid::kSize))}; }

ByteReader versioned(Bytes value) {
  ByteReader reader(value);
  if (reader.byte() != kVersion) throw_damaged("a tag has an unknown version");
  return reader;
}

std::string column_prefix(Symbol type) {
  std::string prefix(kTagColumns);
  if (type != Symbol::None) put_symbol(prefix, type);
  return prefix;
}

Bytes listing_key(Symbol type, Arena& arena) {
  std::string key(kListingKeys);
  put_symbol(key, type);
  return arena.copy(key);
}

}  // namespace

kcv::Address holding_address(const Holding& holding, Arena& arena) {
  return {arena.copy(holding.holder.bytes()),
          arena.copy(cat(column_prefix(holding.tag.type), holding.tag.source.bytes()))};
}

kcv::SliceQuery holdings_query(const VertexId& holder, Arena& arena, Symbol type) {
  const Bytes prefix = arena.copy(column_prefix(type));
  return {arena.copy(holder.bytes()), prefix, kcv::past_prefix(prefix, arena)};
}

TagId decode_tag_column(Bytes column) {
  ByteReader reader(column);
  reader.take(kTagColumns.size());
  return {read_symbol(reader), read_vertex(reader)};
}

Bytes encode_tagging(const Tagging& tagging, Arena& arena) {
  const bool own_guid = tagging.source_guid != tagging.id.source.first_guid;
  const bool updated = tagging.updated != tagging.created;
  std::string out{kVersion};
  put_varint(out, static_cast<unsigned>(tagging.source_state) |
                      (tagging.propagates ? Propagates : 0U) |
                      (tagging.leaves_with_source ? LeavesWithSource : 0U) |
                      (own_guid ? HasOwnGuid : 0U) | (updated ? WasUpdated : 0U));
  if (own_guid) out += tagging.source_guid.bytes();
  put_stamp(out, tagging.created);
  if (updated) put_stamp(out, tagging.updated);
  put_sized(out, tagging.periods);
  out += tagging.attributes;
  return arena.copy(out);
}

Tagging decode_tagging(const TagId& id, Bytes value) {
  ByteReader reader = versioned(value);
  const std::uint64_t flags = reader.varint();
  Tagging tagging{id, ((flags & HasOwnGuid) != 0 ? read_vertex(reader) : id.source).first_guid,
                  static_cast<SourceState>(flags & State), (flags & Propagates) != 0,
                  (flags & LeavesWithSource) != 0};
  if (tagging.source_state > SourceState::Purged) throw_damaged("a tag has an unknown state");
  tagging.created = read_stamp(reader);
  tagging.updated = (flags & WasUpdated) != 0 ? read_stamp(reader) : tagging.created;
  tagging.periods = reader.sized();
  tagging.attributes = reader.rest();
  return tagging;
}

Bytes new_copy() { return "\1\0"sv; }

Bytes rewritten_copy(Bytes value, Arena& arena) {
  std::string out{kVersion};
  put_varint(out, versioned(value).varint() + 1);
  return arena.copy(out);
}

kcv::Address listing_address(const Holding& holding, Arena& arena) {
  return {listing_key(holding.tag.type, arena),
          arena.copy(cat(holding.tag.source.bytes(), holding.holder.bytes()))};
}

kcv::SliceQuery listings_query(Symbol type, std::optional<VertexId> source, Arena& arena) {
  const Bytes prefix = source ? arena.copy(source->bytes()) : Bytes();
  return {listing_key(type, arena), prefix,
          arena.copy(cat(prefix, std::string(2 * Guid::kSize + 1, '\xff')))};
}

std::optional<Symbol> listed_tag_type(Bytes key) {
  if (!key.starts_with(kListingKeys)) return std::nullopt;
  ByteReader reader(key.substr(kListingKeys.size()));
  return read_symbol(reader);
}

Holding decode_listing(Symbol type, Bytes column) {
  ByteReader reader(column);
  const TagId tag{type, read_vertex(reader)};
  return {read_vertex(reader), tag};
}

std::vector<Block> blocks_in(Bytes extras) {
  std::vector<Block> blocks;
  for (ByteReader reader(find_field(extras, extra::kTagBlocks)); !reader.done();) {
    blocks.push_back({read_symbol(reader)});
    if (reader.byte() != 0) blocks.back().source = read_vertex(reader);
  }
  return blocks;
}

bool is_blocked(Bytes extras, const TagId& tag) {
  return !extras.empty() &&
         std::ranges::any_of(blocks_in(extras), [&](const Block& each) { return each.stops(tag); });
}

std::string with_blocks(Bytes extras, std::vector<Block> blocks) {
  std::ranges::sort(blocks, [](const Block& a, const Block& b) {
    return std::tie(a.type, a.source) < std::tie(b.type, b.source);
  });
  blocks.erase(std::unique(blocks.begin(), blocks.end()), blocks.end());
  std::string value;
  for (const auto& [type, source] : blocks) {
    put_symbol(value, type);
    value += source ? cat('\1', source->bytes()) : cat('\0');
  }
  return with_field(extras, extra::kTagBlocks, value);
}

}  // namespace metagraph::graph
