#include "metagraph/catalog/renames.h"

#include "metagraph/base/hash.h"

namespace metagraph::catalog {

void Renames::add(Place place, Bytes key, const graph::Record& holder) {
  holders_.emplace(std::pair(stable_hash(key).low, place), graph::Holder{holder.type, holder.id});
}

std::optional<graph::VertexId> Renames::first(Place from, const UniqueName& name,
                                              const types::Registry& types,
                                              Subtypes subtypes) const {
  if (holders_.empty()) return std::nullopt;
  std::optional<std::pair<Place, graph::VertexId>> found;
  for (const UniqueValue& value : name.values) {
    const std::uint64_t hash = stable_hash(value.key).low;
    for (auto each = holders_.lower_bound({hash, from});
         each != holders_.end() && each->first.first == hash; ++each) {
      const types::Type& type = types.at(each->second.type);
      if (subtypes == Subtypes::Included ? !type.is_a(*name.type) : &type != name.type) continue;
      const Place place = each->first.second;
      if (!found || place < found->first) found = {place, each->second.vertex};
      break;
    }
  }
  return found ? std::optional(found->second) : std::nullopt;
}

}  // namespace metagraph::catalog
