#include "metagraph/catalog/openlineage_schema.h"

#include <algorithm>

namespace metagraph::catalog::openlineage {

Schema schema_of(const Note& dataset) {
  const auto moment = [&](Topic topic) {
    const Fact* fact = dataset.find(topic);
    return fact != nullptr ? fact->when : Moment{kLongAgo - 1};
  };
  const Moment deleted = moment(Topic::SchemaDeleted);
  const Moment replaced = std::max(moment(Topic::SchemaWritten), deleted);
  Schema schema;
  for (const auto& [key, fact] : dataset.about(Topic::FieldWritten)) {
    if (fact.when >= replaced && fact.when > deleted) schema.emplace(key.second, fact.value);
  }
  Schema only_read;
  for (const auto& [key, fact] : dataset.about(Topic::FieldRead)) {
    if (fact.when > replaced && find_path(schema, key.second) == schema.end()) {
      only_read.emplace(key.second, fact.value);
    }
  }
  schema.merge(only_read);
  for (const auto& [key, fact] : dataset.about(Topic::FieldNamed)) {
    if (fact.when >= replaced && find_path(schema, key.second) == schema.end()) {
      schema.emplace(key.second, Bytes());
    }
  }
  return schema;
}

}  // namespace metagraph::catalog::openlineage
