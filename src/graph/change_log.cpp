#include "metagraph/graph/change_log.h"

#include <string>

#include "metagraph/base/interrupt.h"
#include "metagraph/base/text.h"
#include "metagraph/graph/cells.h"

namespace metagraph::graph {
namespace {

constexpr char kChangeKeys = 'c';
constexpr Bytes kPendingKey = "p";
constexpr char kChangeVersion = 1;
constexpr std::size_t kPieceSize = std::size_t{1} << 20U;

Bytes ordered(std::string prefix, std::uint64_t number, Arena& arena) {
  put_ordered(prefix, number);
  return arena.copy(prefix);
}

Bytes change_key(kcv::ChangeId id, Arena& arena) {
  return ordered({kChangeKeys}, static_cast<std::uint64_t>(id), arena);
}

std::string encode(const LoggedChange& change) {
  std::string out{kChangeVersion, static_cast<char>(change.origin)};
  put_signed(out, change.stamp.at);
  put_sized(out, change.stamp.by);
  put_varint(out, change.events.size());
  for (const Event& event : change.events) {
    out += static_cast<char>(event.action);
    out += event.vertex.bytes();
  }
  for (const BeforeImage& image : change.before) {
    checkpoint();
    put_sized(out, image.key);
    put_sized(out, image.cell.column);
    put_sized(out, image.cell.value);
    put_signed(out, image.cell.change);
  }
  return out;
}

LoggedChange decode(Bytes bytes) {
  ByteReader reader(bytes);
  if (reader.byte() != kChangeVersion) throw_damaged("a change has an unknown version");
  LoggedChange change;
  change.origin = static_cast<Origin>(reader.byte());
  if (change.origin > Origin::Raw) throw_damaged("a change has an unknown origin");
  change.stamp = {reader.signed_varint(), reader.sized()};
  for (std::uint64_t left = reader.varint(); left > 0; --left) {
    const auto action = static_cast<Action>(reader.byte());
    if (action > Action::Linked) throw_damaged("a change has an unknown action");
    change.events.push_back({action, {Guid::from_bytes(reader.take(Guid::kSize))}});
  }
  while (!reader.done()) {
    checkpoint();
    change.before.push_back(
        {reader.sized(), {reader.sized(), reader.sized(), reader.signed_varint()}});
  }
  return change;
}

}  // namespace

std::vector<kcv::Entry> log_entries(kcv::ChangeId id, const LoggedChange& change, Arena& arena) {
  const Bytes key = change_key(id, arena);
  const Bytes whole = arena.copy(encode(change));
  std::vector<kcv::Entry> entries;
  for (std::size_t start = 0; start < whole.size(); start += kPieceSize) {
    entries.push_back({{key, ordered({}, entries.size(), arena)}, whole.substr(start, kPieceSize)});
  }
  entries.push_back({{kPendingKey, key.substr(1)}, {}});
  return entries;
}

LoggedChange read_change(kcv::Store& store, kcv::ChangeId id, Arena& arena) {
  const kcv::SliceQuery query = whole_key(change_key(id, arena));
  const kcv::Slice pieces = store.read(kcv::StoreId::Log, {&query, 1}, arena)[0];
  if (pieces.empty()) throw_damaged(cat("change ", id, " is not in the log"));
  std::string whole;
  for (const kcv::Cell& piece : pieces) whole += piece.value;
  return decode(arena.copy(whole));
}

}  // namespace metagraph::graph
