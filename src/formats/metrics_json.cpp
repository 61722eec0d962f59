#include "metagraph/formats/metrics_json.h"

#include "metagraph/base/interrupt.h"
#include "metagraph/base/text.h"
#include "metagraph/catalog/census.h"

namespace metagraph::formats {
namespace {

using catalog::CountsByType;

json::Value by_name(const CountsByType& counts, const types::Registry& types, Arena& arena) {
  json::Object out(arena, counts.size());
  for (const auto& [type, count] : counts) {
    out.add(types.at(type).name(), json::integer(count, arena));
  }
  return out.value();
}

CountsByType with_descendants(const CountsByType& exact, const types::Registry& types) {
  CountsByType sums = exact;
  for (const auto& [type, count] : exact) {
    checkpoint();
    for (const types::Type* ancestor : types.at(type).ancestors) sums[ancestor->symbol] += count;
  }
  return sums;
}

json::Value write_general(const catalog::Census& census, catalog::Session& session, Arena& arena) {
  std::int64_t entities = 0;
  for (const CountsByType* counts : {&census.active, &census.deleted}) {
    for (const auto& [type, count] : *counts) entities += count;
  }
  std::int64_t tag_types = 0;
  std::int64_t unused_types = 0;
  for (const types::Type& type : session.types().all()) {
    if (type.def.category == types::Category::Classification) ++tag_types;
    if (type.def.category != types::Category::Entity || type.internal) continue;
    if (!census.active.contains(type.symbol) && !census.deleted.contains(type.symbol)) {
      ++unused_types;
    }
  }
  return json::Object(arena, 6)
      .add("collectionTime", json::integer(session.stamp().at, arena))
      .add("typeCount", json::integer(std::ssize(session.types().all()), arena))
      .add("typeUnusedCount", json::integer(unused_types, arena))
      .add("tagCount", json::integer(tag_types, arena))
      .add("entityCount", json::integer(entities, arena))
      .add("stats", json::Value::object({}))
      .value();
}

}  // namespace

json::Value write_metrics(catalog::Session& session, bool with_subtypes, Arena& arena) {
  const types::Registry& types = session.types();
  const catalog::Census census = catalog::take_census(session);
  json::Object entity(arena);
  const auto add = [&](std::string_view key, const CountsByType& counts) {
    entity.add(key, by_name(counts, types, arena));
    if (!with_subtypes) return;
    entity.add(arena.copy(cat(key, "-typeAndSubTypes")),
               by_name(with_descendants(counts, types), types, arena));
  };
  add("entityActive", census.active);
  add("entityDeleted", census.deleted);
  add("entityShell", census.shells);

  json::Object system(arena);
  for (const char* key : {"memory", "os", "runtime"}) system.add(key, json::Value::object({}));
  json::Object data(arena);
  data.add("general", write_general(census, session, arena))
      .add("entity", entity.value())
      .add("tag",
           json::Object(arena).add("tagEntities", by_name(census.tagged, types, arena)).value())
      .add("system", system.value());
  return json::Object(arena).add("data", data.value()).value();
}

}  // namespace metagraph::formats
