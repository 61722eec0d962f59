#include "metagraph/graph/numbering.h"

#include <algorithm>
#include <string>

#include "metagraph/base/interrupt.h"
#include "metagraph/base/text.h"
#include "metagraph/graph/cells.h"

namespace metagraph::graph {
namespace {

using kcv::StoreId;

constexpr Bytes kPendingKey = "p";
constexpr Bytes kPagesKey = "n";
constexpr kcv::Address kDroppedAddress{"b", "dropped"};
constexpr kcv::Address kLastAddress{"b", "last"};
constexpr Bytes kMarkColumn = "";  // Of a change's own key.

// A full page stays below the size at which the server compresses a row.
constexpr std::size_t kChangesPerPage = 128;
constexpr std::uint32_t kCellsPerRead = 256;

// Changes that follow each other in one batch.
struct Page {
  Mark end;
  std::vector<Summary> changes;
};

Bytes ordered(std::int64_t number, Arena& arena) {
  std::string out;
  put_ordered(out, static_cast<std::uint64_t>(number));
  return arena.copy(out);
}

std::int64_t read_ordered(Bytes bytes) {
  return static_cast<std::int64_t>(ByteReader(bytes).ordered());
}

// Bounded so that no sum of damaged counts overflows.
std::int64_t read_count(ByteReader& reader) {
  const std::uint64_t count = reader.varint();
  if (count >> 52U != 0) throw_damaged("the log has a count that is not valid");
  return static_cast<std::int64_t>(count);
}

Bytes encode_mark(const Mark& mark, Arena& arena) {
  std::string out;
  put_varint(out, static_cast<std::uint64_t>(mark.position));
  put_signed(out, mark.at);
  return arena.copy(out);
}

Mark read_mark(ByteReader&& reader) { return {read_count(reader), reader.signed_varint()}; }

void put_summary(std::string& out, const Summary& change) {
  put_varint(out, static_cast<std::uint64_t>(change.id));
  put_varint(out, static_cast<std::uint64_t>(change.events));
  put_signed(out, change.began);
}

Summary read_summary(ByteReader& reader) {
  return {read_count(reader), read_count(reader), reader.signed_varint()};
}

Page decode_page(const kcv::Cell& cell) {
  ByteReader reader(cell.value);
  Page page{{read_ordered(cell.column), reader.signed_varint()}};
  while (!reader.done()) page.changes.push_back(read_summary(reader));
  return page;
}

// Visits the cells of `key` from the column `first`, until `visit` returns false. It reads little
// at first, because most callers want little.
template <typename Visit>
void scan_cells(kcv::Store& store, Bytes key, std::int64_t first, Visit visit) {
  for (std::uint32_t limit = 4;; limit = std::min(4 * limit, kCellsPerRead)) {
    Arena arena;
    const kcv::Slice cells =
        kcv::read_slice(store, StoreId::Log, {key, ordered(first, arena), "\x7f", limit}, arena);
    for (const kcv::Cell& cell : cells) {
      checkpoint();
      if (!visit(cell)) return;
    }
    if (cells.size() < limit) return;
    first = read_ordered(cells.back().column) + 1;
  }
}

// The page that holds the position after `after`, or else the first one beyond it.
std::optional<Page> page_after(kcv::Store& store, Position after) {
  std::optional<Page> page;
  scan_cells(store, kPagesKey, after + 1, [&](const kcv::Cell& cell) {
    page = decode_page(cell);
    return false;
  });
  return page;
}

// Gives `changes` the positions after `last`, and moves `last` to their end.
void write_page(kcv::Store& store, std::span<const Summary> changes, Mark& last) {
  Arena arena;
  kcv::Mutation mutation;
  std::string page;
  put_signed(page, last.at);
  for (const Summary& change : changes) {
    last.position += change.events;
    put_summary(page, change);
    mutation.erased.push_back({kPendingKey, ordered(change.id, arena)});
    mutation.added.push_back(
        {{change_key(change.id, arena), kMarkColumn}, encode_mark(last, arena)});
  }
  mutation.added.push_back({{kPagesKey, ordered(last.position, arena)}, page});
  mutation.put.push_back({kLastAddress, encode_mark(last, arena)});
  store.mutate(StoreId::Log, mutation, 0);
}

}  // namespace

Bounds read_bounds(kcv::Store& store) {
  Arena arena;
  Bounds bounds;
  for (const kcv::Cell& cell :
       kcv::read_slice(store, StoreId::Log, whole_key(kLastAddress.key), arena)) {
    (cell.column == kLastAddress.column ? bounds.last : bounds.dropped) =
        read_mark(ByteReader(cell.value));
  }
  return bounds;
}

kcv::Entry pending_entry(const Summary& change, Arena& arena) {
  std::string value;
  put_summary(value, change);
  return {{kPendingKey, ordered(change.id, arena)}, arena.copy(value)};
}

void scan_pending(kcv::Store& store, const SummaryVisitor& visit) {
  scan_cells(store, kPendingKey, 0, [&](const kcv::Cell& cell) {
    ByteReader reader(cell.value);
    return visit(read_summary(reader));
  });
}

void scan_numbered(kcv::Store& store, Position after,
                   const std::function<bool(const Summary&, const Mark&)>& visit) {
  scan_cells(store, kPagesKey, after + 1, [&](const kcv::Cell& cell) {
    const Page page = decode_page(cell);
    Mark mark = page.end;
    for (const Summary& change : page.changes) mark.position -= change.events;
    for (const Summary& change : page.changes) {
      mark.position += change.events;
      if (mark.position > after && !visit(change, mark)) return false;
    }
    return true;
  });
}

Position last_position_before(kcv::Store& store, const Bounds& bounds, Time time) {
  Position low = bounds.dropped.position;
  for (Position high = bounds.last.position; low < high;) {
    const Position middle = low + (high - low) / 2;
    const std::optional<Page> page = page_after(store, middle);
    if (page && page->end.at < time) {
      low = page->end.position;
    } else {
      high = middle;
    }
  }
  return low;
}

std::vector<Standing> read_standings(kcv::Store& store, std::span<const kcv::ChangeId> ids) {
  Arena arena;
  std::vector<kcv::SliceQuery> queries;
  for (const kcv::ChangeId id : ids) {
    queries.push_back(one_cell({kPendingKey, ordered(id, arena)}, arena));
    queries.push_back(one_cell({change_key(id, arena), kMarkColumn}, arena));
  }
  const std::vector<kcv::Slice> slices = store.read(StoreId::Log, queries, arena);
  std::vector<Standing> standings(ids.size());
  for (std::size_t i = 0; i < ids.size(); ++i) {
    standings[i].pending = !slices[2 * i].empty();
    for (const kcv::Cell& cell : slices[2 * i + 1]) {
      standings[i].numbered = read_mark(ByteReader(cell.value));
    }
  }
  return standings;
}

std::int64_t number_pending(kcv::Store& store, Time now,
                            const std::function<bool(kcv::ChangeId)>& is_committed) {
  std::optional<Mark> last;
  std::int64_t count = 0;
  std::vector<Summary> page;
  const auto flush = [&] {
    if (!last) {
      last = read_bounds(store).last;
      last->at = std::max(now, last->at + 1);
    }
    write_page(store, page, *last);
    count += std::ssize(page);
    page.clear();
  };
  scan_pending(store, [&](const Summary& change) {
    if (is_committed(change.id)) page.push_back(change);
    if (page.size() == kChangesPerPage) flush();
    return true;
  });
  if (!page.empty()) flush();
  return count;
}

bool has_numbered_before(kcv::Store& store, Time time) {
  const std::optional<Page> first = page_after(store, read_bounds(store).dropped.position);
  return first && first->end.at < time;
}

std::int64_t drop_oldest(kcv::Store& store, Time time) {
  Arena arena;
  kcv::Mutation mutation;
  std::vector<kcv::ChangeId> ids;
  Mark dropped = read_bounds(store).dropped;
  scan_cells(store, kPagesKey, dropped.position + 1, [&](const kcv::Cell& cell) {
    const Page page = decode_page(cell);
    if (page.end.at >= time) return false;
    for (const Summary& change : page.changes) ids.push_back(change.id);
    mutation.erased.push_back({kPagesKey, arena.copy(cell.column)});
    dropped = page.end;
    return ids.size() < kChangesPerPage;
  });
  if (ids.empty()) return 0;
  erase_changes(store, ids);
  mutation.put.push_back({kDroppedAddress, encode_mark(dropped, arena)});
  store.mutate(StoreId::Log, mutation, 0);
  return std::ssize(ids);
}

}  // namespace metagraph::graph
