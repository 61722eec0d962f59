#include "metagraph/pg/store_request.h"

#include <climits>

#include "metagraph/base/interrupt.h"

namespace metagraph::pg {
namespace {

// Each shape is told once, to a Packer or an Unpacker.
struct Packer {
  void operator()(Bytes bytes) { put_sized(out, bytes); }

  template <typename Number>
  void operator()(Number value, Number /*most*/) {
    put_varint(out, static_cast<std::uint64_t>(value));
  }

  template <typename Item>
  void list(std::span<const Item> items) {
    put_varint(out, items.size());
    for (Item item : items) shape(*this, item);
  }

  std::string out;
};

struct Unpacker {
  void operator()(Bytes& bytes) { bytes = in.sized(); }
  void operator()(std::string& text) { text = in.sized(); }

  template <typename Number>
  void operator()(Number& value, Number most) {
    const std::uint64_t read = in.varint();
    if (read > static_cast<std::uint64_t>(most)) throw_damaged("a request has a wrong number");
    value = static_cast<Number>(read);
  }

  template <typename Item>
  void list(std::span<const Item>& items) {
    auto& kept = arena.make<std::pmr::vector<Item>>(&arena);
    for (std::uint64_t count = in.varint(); count > 0; --count) {
      checkpoint();
      shape(*this, kept.emplace_back());
    }
    items = kept;
  }

  ByteReader in;
  Arena& arena;
};

constexpr kcv::ChangeId kLastChange = INT64_MAX;

void shape(auto& part, kcv::Address& at) {
  part(at.key);
  part(at.column);
}

void shape(auto& part, kcv::Entry& entry) {
  shape(part, entry.at);
  part(entry.value);
}

void shape(auto& part, kcv::Lock& lock) {
  shape(part, lock.at);
  part(lock.mode, kcv::LockMode::Exclusive);
}

void shape(auto& part, kcv::SliceQuery& query) {
  part(query.key);
  part(query.start);
  // It is long, and most queries end there.
  bool is_open = query.end == kcv::past_the_end();
  part(is_open, true);
  if (is_open) query.end = kcv::past_the_end();
  if (!is_open) part(query.end);
  part(query.limit, kcv::kNoLimit);
  part(query.columns_only, true);
}

void shape(auto& part, kcv::Cell& cell) {
  part(cell.column);
  part(cell.value);
  part(cell.change, kLastChange);
}

void shape(auto& part, kcv::Slice& slice) { part.list(slice); }

void shape(auto& part, StoreRequest& request) {
  part(request.kind, StoreRequest::Kind::Lock);
  part(request.store, kcv::StoreId::Named);
  part(request.map.count, kcv::kMaxShards);
  part(request.map.next_count, kcv::kMaxShards);
  part(request.map.cursor.store, kcv::StoreId::Named);
  part(request.map.cursor.key);
  part(request.map.cursor.column);
  part(request.change, kLastChange);
  part(request.lock_timeout, INT_MAX);
  part(request.patience, INT_MAX);
  part.list(request.queries);
  part.list(request.erased);
  part.list(request.put);
  part.list(request.added);
  part.list(request.locks);
}

}  // namespace

std::string StoreRequest::packed() const {
  Packer packer;
  StoreRequest copy = *this;
  shape(packer, copy);
  return std::move(packer.out);
}

StoreRequest StoreRequest::unpack(Bytes packed, Arena& arena) {
  Unpacker unpacker{ByteReader(packed), arena};
  StoreRequest request;
  shape(unpacker, request);
  if (kcv::is_sharded(request.store)) {
    kcv::check_shard_count(std::min(request.map.count, request.map.next_count));
  }
  return request;
}

std::string pack_slices(std::span<const kcv::Slice> slices) {
  Packer packer;
  packer.list(slices);
  return std::move(packer.out);
}

std::vector<kcv::Slice> unpack_slices(Bytes packed, Arena& arena) {
  Unpacker unpacker{ByteReader(packed), arena};
  std::span<const kcv::Slice> slices;
  unpacker.list(slices);
  return {slices.begin(), slices.end()};
}

}  // namespace metagraph::pg
