#include "metagraph/graph/change_log.h"

#include <string>

#include <utility>

#include "metagraph/base/interrupt.h"
#include "metagraph/base/text.h"
#include "metagraph/graph/cells.h"
#include "metagraph/graph/log_topics.h"
#include "metagraph/graph/numbering.h"

namespace metagraph::graph {
namespace {

using kcv::StoreId;

constexpr char kChangeKeys = 'c';
// The first byte of a piece's column. The feed needs only the first part.
constexpr Bytes kEventPieces = "e";
constexpr Bytes kImagePieces = "i";
constexpr char kChangeVersion = 1;
constexpr std::size_t kPieceSize = std::size_t{1} << 20U;

enum EventFlag : unsigned {
  EventDeleted = 1,
  EventHasOwnGuid = 2,
  EventHasName = 4,
  EventHasNewTag = 8
};

std::string encode_events(const LoggedChange& change) {
  std::string out{kChangeVersion, static_cast<char>(change.origin)};
  put_signed(out, change.byline.at);
  put_sized(out, change.byline.role);
  put_sized(out, change.byline.label);
  TagId tag;
  for (const Event& event : change.events) {
    const bool new_tag = event.is_about_tag() && std::exchange(tag, event.tag) != event.tag;
    const bool own_guid = event.guid != event.vertex.first_guid;
    out += static_cast<char>(event.action);
    put_varint(out, (event.deleted ? EventDeleted : 0U) | (own_guid ? EventHasOwnGuid : 0U) |
                        (event.qualified_name ? EventHasName : 0U) |
                        (new_tag ? EventHasNewTag : 0U));
    out += event.vertex.bytes();
    if (own_guid) out += event.guid.bytes();
    put_symbol(out, event.type);
    if (event.qualified_name) put_sized(out, *event.qualified_name);
    if (!new_tag) continue;
    put_symbol(out, tag.type);
    out += tag.source.bytes();
  }
  return out;
}

Event read_event(ByteReader& reader, TagId& tag) {
  Event event{static_cast<Action>(reader.byte())};
  if (event.action > kLastAction) throw_damaged("a change has an unknown action");
  const std::uint64_t flags = reader.varint();
  event.guid = event.vertex.first_guid = Guid::from_bytes(reader.take(Guid::kSize));
  if ((flags & EventHasOwnGuid) != 0) event.guid = Guid::from_bytes(reader.take(Guid::kSize));
  event.type = read_symbol(reader);
  event.deleted = (flags & EventDeleted) != 0;
  if ((flags & EventHasName) != 0) event.qualified_name = reader.sized();
  if ((flags & EventHasNewTag) != 0)
    tag = {read_symbol(reader), {Guid::from_bytes(reader.take(Guid::kSize))}};
  if (event.is_about_tag()) event.tag = tag;
  return event;
}

LoggedChange decode_events(Bytes bytes) {
  ByteReader reader(bytes);
  if (reader.byte() != kChangeVersion) throw_damaged("a change has an unknown version");
  LoggedChange change;
  change.origin = static_cast<Origin>(reader.byte());
  if (change.origin > Origin::Tracking) throw_damaged("a change has an unknown origin");
  change.byline = {reader.signed_varint(), reader.sized(), reader.sized()};
  for (TagId tag; !reader.done();) {
    checkpoint();
    change.events.push_back(read_event(reader, tag));
  }
  return change;
}

std::string encode_images(std::span<const Version> images) {
  std::string out;
  for (const Version& image : images) {
    checkpoint();
    put_sized(out, image.key);
    put_sized(out, image.cell.column);
    put_sized(out, image.cell.value);
    put_signed(out, image.cell.change);
  }
  return out;
}

std::vector<Version> decode_images(Bytes bytes) {
  std::vector<Version> images;
  for (ByteReader reader(bytes); !reader.done();) {
    checkpoint();
    images.push_back({reader.sized(), {reader.sized(), reader.sized(), reader.signed_varint()}});
  }
  return images;
}

void add_pieces(Bytes key, Bytes part, Bytes whole, std::vector<kcv::Entry>& out, Arena& arena) {
  for (std::size_t start = 0; start < whole.size(); start += kPieceSize) {
    std::string column(part);
    put_ordered(column, start / kPieceSize);
    out.push_back({{key, arena.copy(column)}, whole.substr(start, kPieceSize)});
  }
}

Bytes join_pieces(kcv::Slice cells, Bytes part, Arena& arena) {
  auto& whole = arena.make<std::pmr::string>(&arena);
  for (const kcv::Cell& cell : cells) {
    if (cell.column.starts_with(part)) whole += cell.value;
  }
  return whole;
}

}  // namespace

Bytes change_key(kcv::ChangeId id, Arena& arena) {
  std::string key{kChangeKeys};
  put_ordered(key, static_cast<std::uint64_t>(id));
  return arena.copy(key);
}

void log_change(kcv::Store& store, kcv::ChangeId id, const LoggedChange& change) {
  Arena arena;
  const Bytes key = change_key(id, arena);
  const std::string events = encode_events(change);
  const std::string images = encode_images(change.before);
  kcv::Mutation mutation{.added = topic_entries(id, change, arena)};
  add_pieces(key, kEventPieces, events, mutation.added, arena);
  add_pieces(key, kImagePieces, images, mutation.added, arena);
  mutation.added.push_back(pending_entry({id, std::ssize(change.events), change.byline.at}, arena));
  store.mutate(StoreId::Log, mutation, id);
}

std::optional<LoggedChange> find_change(kcv::Store& store, kcv::ChangeId id, ChangeParts parts,
                                        Arena& arena) {
  const Bytes last_part = parts == ChangeParts::All ? kImagePieces : kEventPieces;
  const kcv::Slice cells = kcv::read_slice(
      store, StoreId::Log,
      {change_key(id, arena), kEventPieces, kcv::past_prefix(last_part, arena)}, arena);
  if (cells.empty()) return std::nullopt;
  LoggedChange change = decode_events(join_pieces(cells, kEventPieces, arena));
  change.before = decode_images(join_pieces(cells, kImagePieces, arena));
  return change;
}

LoggedChange read_change(kcv::Store& store, kcv::ChangeId id, ChangeParts parts, Arena& arena) {
  std::optional<LoggedChange> change = find_change(store, id, parts, arena);
  if (!change) throw_damaged(cat("change ", id, " is not in the log"));
  return std::move(*change);
}

std::vector<kcv::ChangeId> list_changes(kcv::Store& store, kcv::ChangeId after,
                                        std::uint32_t limit) {
  Arena arena;
  const kcv::KeyQuery query{
      change_key(after + 1, arena), change_key(INT64_MAX, arena), {}, kcv::past_the_end(), limit};
  std::vector<kcv::ChangeId> ids;
  for (const Bytes key : store.keys(StoreId::Log, query, arena)) {
    ids.push_back(static_cast<kcv::ChangeId>(ByteReader(key.substr(1)).ordered()));
  }
  return ids;
}

void erase_changes(kcv::Store& store, std::span<const kcv::ChangeId> ids) {
  for (const kcv::ChangeId id : ids) {
    Arena arena;
    const Bytes key = change_key(id, arena);
    const kcv::Slice cells = kcv::read_slice(store, StoreId::Log, whole_key(key), arena);
    kcv::Mutation tombstones;
    for (const Version& image : decode_images(join_pieces(cells, kImagePieces, arena))) {
      tombstones.erased.push_back(tombstone_address(image.address(), id, arena));
    }
    store.mutate(StoreId::Edges, tombstones, id);
    kcv::Mutation log;
    for (const kcv::Cell& cell : cells) log.erased.push_back({key, cell.column});
    if (const Bytes events = join_pieces(cells, kEventPieces, arena); !events.empty()) {
      for (const kcv::Entry& listing : topic_entries(id, decode_events(events), arena)) {
        log.erased.push_back(listing.at);
      }
    }
    store.mutate(StoreId::Log, log, id);
  }
}

}  // namespace metagraph::graph
