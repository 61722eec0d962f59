#include "metagraph/catalog/configuration.h"

#include <algorithm>

#include "metagraph/base/error.h"
#include "metagraph/base/json.h"
#include "metagraph/base/text.h"
#include "metagraph/graph/cells.h"
#include "metagraph/kcv/shards.h"

namespace metagraph::catalog {
namespace {

constexpr Bytes kKey = kTypesVersionAddress.key;
constexpr Bytes kFormatColumn = "format";
constexpr Bytes kShardsColumn = "shards";
constexpr Bytes kMoveColumn = "move";

int shard_count(std::int64_t stored) {
  if (stored < 1 || stored > kcv::kMaxShards) throw_damaged("its shard count is not valid");
  return static_cast<int>(stored);
}

void read_move(Bytes stored, kcv::ShardMap& map) {
  ByteReader reader(stored);
  map.next_count = shard_count(reader.signed_varint());
  map.cursor.store = static_cast<kcv::StoreId>(reader.byte());
  if (!kcv::is_sharded(map.cursor.store)) throw_damaged("its move names no sharded store");
  map.cursor.key = reader.sized();
  map.cursor.column = reader.sized();
}

}  // namespace

std::optional<Configuration> read_configuration(kcv::Store& store) {
  Arena arena;
  const kcv::Slice cells =
      kcv::read_slice(store, kcv::StoreId::System, graph::whole_key(kKey), arena);
  if (cells.empty()) return std::nullopt;
  const auto value = [&](Bytes column) {
    const auto found = std::ranges::find(cells, column, &kcv::Cell::column);
    return found == cells.end() ? Bytes() : found->value;
  };
  const auto number = [&](Bytes column) {
    return json::Value::number(value(column)).integer().value_or(0);
  };

  if (number(kFormatColumn) != graph::kFormatVersion) {
    throw Error(Code::UnsupportedFormat,
                cat("the tenant is in storage format ", number(kFormatColumn),
                    ", and this release reads format ", graph::kFormatVersion),
                "Install the release of metagraph that wrote it, or a later one.");
  }
  Configuration configuration{{shard_count(number(kShardsColumn))},
                              std::string(value(kTypesVersionAddress.column)),
                              std::string(value(kPoliciesVersionAddress.column))};
  if (!value(kMoveColumn).empty()) read_move(value(kMoveColumn), configuration.shards);
  return configuration;
}

void write_configuration(kcv::Store& store, int shards) {
  const std::string format = std::to_string(graph::kFormatVersion);
  const std::string count = std::to_string(shards);
  store.mutate(kcv::StoreId::System,
               {.added = {{{kKey, kFormatColumn}, format}, {{kKey, kShardsColumn}, count}}}, 0);
}

void write_shard_map(kcv::Store& store, const kcv::ShardMap& map) {
  const std::string count = std::to_string(map.count);
  std::string move;
  if (map.is_moving()) {
    put_signed(move, map.next_count);
    move += static_cast<char>(map.cursor.store);
    put_sized(move, map.cursor.key);
    put_sized(move, map.cursor.column);
  }
  store.mutate(kcv::StoreId::System,
               {.put = {{{kKey, kShardsColumn}, count}, {{kKey, kMoveColumn}, move}}}, 0);
}

}  // namespace metagraph::catalog
