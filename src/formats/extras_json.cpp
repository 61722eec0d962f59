#include "metagraph/formats/extras_json.h"

#include "metagraph/catalog/records.h"
#include "metagraph/graph/values.h"
#include "metagraph/types/scalars.h"
#include "metagraph/types/value_json.h"

namespace metagraph::formats {

json::Value write_custom_attributes(const graph::Record& record, Arena& arena) {
  const Bytes stored = graph::find_field(record.extras, graph::extra::kCustomAttributes);
  return stored.empty() ? json::Value::object({}) : types::plain_json(stored, arena);
}

json::Value write_business_attributes(const graph::Record& record, const types::Registry& types,
                                      Arena& arena) {
  json::Object by_metadata(arena, 0);
  catalog::for_each_business_metadata(
      types.at(record.type), record, [&](std::string_view name, const auto& values) {
        json::Object attributes(arena);
        for (const auto& [attribute, value] : values) {
          attributes.add(attribute->name(),
                         types::value_json(*attribute->type, value, types.symbols(), arena));
        }
        by_metadata.add(name, attributes.value());
      });
  return by_metadata.value();
}

}  // namespace metagraph::formats
