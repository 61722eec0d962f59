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

}  // namespace

std::optional<Configuration> read_configuration(kcv::Store& store) {
  Arena arena;
  const kcv::SliceQuery query = graph::whole_key(kKey);
  const kcv::Slice cells = store.read(kcv::StoreId::System, {&query, 1}, arena)[0];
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
  const std::int64_t shards = number(kShardsColumn);
  if (shards < 1 || shards > kcv::kMaxShards) throw_damaged("its shard count is not valid");
  return Configuration{static_cast<int>(shards), std::string(value(kTypesVersionAddress.column))};
}

void write_configuration(kcv::Store& store, int shards) {
  const std::string format = std::to_string(graph::kFormatVersion);
  const std::string count = std::to_string(shards);
  store.mutate(kcv::StoreId::System,
               {.added = {{{kKey, kFormatColumn}, format}, {{kKey, kShardsColumn}, count}}}, 0);
}

}  // namespace metagraph::catalog
