#include "metagraph/formats/lineage_on_demand_json.h"

#include "metagraph/base/interrupt.h"
#include "metagraph/base/text.h"
#include "metagraph/formats/json_fields.h"
#include "metagraph/formats/lineage_json.h"
#include "metagraph/traversal/lineage_on_demand.h"

namespace metagraph::formats {
namespace {

using traversal::Constraints;

constexpr std::array<std::pair<std::string_view, std::int32_t Constraints::*>, 3> kNumbers{
    {{"depth", &Constraints::depth},
     {"inputRelationsLimit", &Constraints::input_limit},
     {"outputRelationsLimit", &Constraints::output_limit}}};

Constraints read_constraints(std::string_view guid, json::Value given) {
  if (!given.is_null() && !given.is_object()) reject(guid, given, "an object");
  Constraints constraints;
  if (!given["direction"].is_null()) {
    constraints.direction = read_lineage_direction(text_in(given, "direction"));
  }
  for (const auto& [key, member] : kNumbers) {
    const std::int64_t number = integer_in(given, key).value_or(0);
    if (!std::in_range<std::int32_t>(number)) reject(key, given[key], "a 32-bit integer");
    if (number != 0) constraints.*member = static_cast<std::int32_t>(number);
  }
  return constraints;
}

json::Value write_constraints(const Constraints& constraints, Arena& arena) {
  json::Object out(arena);
  for (const auto& [key, member] : kNumbers) {
    out.add(key, json::integer(constraints.*member, arena));
  }
  return out.add("direction", name_of(constraints.direction)).value();
}

json::Value write_those_with_more(const traversal::LineageOnDemand& found, Arena& arena) {
  json::Object out(arena);
  for (std::size_t i = 0; i < found.shown.size(); ++i) {
    checkpoint();
    const auto& [constraints, inputs, outputs] = found.shown[i];
    if (!inputs.has_more && !outputs.has_more) continue;
    out.add(json::guid(found.lineage.entities[i].guid, arena).text(),
            json::Object(arena, 5)
                .add("hasMoreInputs", json::Value::boolean(inputs.has_more))
                .add("hasMoreOutputs", json::Value::boolean(outputs.has_more))
                .add("inputRelationsCount", json::integer(inputs.count, arena))
                .add("outputRelationsCount", json::integer(outputs.count, arena))
                .add("onDemandConstraints", write_constraints(constraints, arena))
                .value());
  }
  return out.value();
}

}  // namespace

json::Value lineage_on_demand(catalog::Session& session, const Guid& guid, json::Value constraints,
                              Arena& arena) {
  if (!constraints.is_null() && !constraints.is_object()) {
    reject("constraints", constraints, "an object");
  }
  std::map<Guid, Constraints> by_guid;
  json::Object payload(arena);
  for (const auto& [key, given] : constraints.members()) {
    checkpoint();
    const std::optional<Guid> entity = Guid::parse(key);
    if (!entity) {
      throw Error(Code::InvalidLineageParameters, cat(in_quotes(key), " is not a guid"),
                  "Put each entity's constraints under its guid.");
    }
    payload.add(key, write_constraints(by_guid[*entity] = read_constraints(key, given), arena));
  }
  if (payload.empty()) payload.add(json::guid(guid, arena).text(), write_constraints({}, arena));

  const traversal::LineageOnDemand found =
      traversal::read_lineage_on_demand(session, guid, by_guid, arena);
  json::Object out(arena, 9);
  for (const auto& [key, value] : write_lineage(found.lineage, session, arena).members()) {
    out.add(key, key == "relationsOnDemand" ? write_those_with_more(found, arena) : value);
  }
  return out.add("lineageOnDemandPayload", payload.value()).value();
}

}  // namespace metagraph::formats
