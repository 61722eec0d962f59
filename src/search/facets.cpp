#include "metagraph/search/facets.h"

#include <algorithm>

#include "metagraph/catalog/records.h"

namespace metagraph::search {

void Facets::add(const Subject& entity) {
  const std::optional<std::string_view> owner =
      entity.record != nullptr ? catalog::text_of(entity.type->attribute("owner"), *entity.record)
                               : entity.row->owner;
  const std::array<std::string_view, kNames.size()> values{
      entity.type->name(), entity.is_deleted() ? "DELETED" : "ACTIVE", owner.value_or(""),
      entity.type->def.service_type};
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (values[i].empty()) continue;
    const auto found = counts_[i].find(values[i]);
    ++(found != counts_[i].end() ? found->second : counts_[i][arena_.copy(values[i])]);
  }
}

std::vector<Facets::Count> Facets::counts(std::size_t facet) const {
  std::vector<Count> all;
  for (const auto& [value, entities] : counts_.at(facet)) all.push_back({value, entities});
  std::ranges::sort(all, {},
                    [](const Count& each) { return std::pair(-each.entities, each.value); });
  return all;
}

}  // namespace metagraph::search
