#include "metagraph/formats/dsl_json.h"

#include <algorithm>

#include "metagraph/base/interrupt.h"
#include "metagraph/base/text.h"
#include "metagraph/formats/json_fields.h"
#include "metagraph/formats/search_hits.h"
#include "metagraph/formats/search_paging.h"
#include "metagraph/types/scalars.h"
#include "metagraph/types/value_json.h"

namespace metagraph::formats {
namespace {

namespace dsl = search::dsl;

json::Value write_cell(const dsl::Column& column, Bytes cell, const types::Registry& types,
                       Arena& arena) {
  if (column.aggregate != dsl::Aggregate::None) return types::plain_json(cell, arena);
  return types::value_json(*column.field->type, cell, types.symbols(), arena);
}

json::Value write_table(const dsl::Plan& plan, std::span<const dsl::Cells> rows,
                        const types::Registry& types, Arena& arena) {
  json::Array labels(arena);
  for (const dsl::Column& column : plan.columns) labels.add(json::copied(column.label, arena));
  json::Array values(arena);
  for (const dsl::Cells cells : rows) {
    checkpoint();
    json::Array row(arena);
    for (std::size_t i = 0; i < cells.size(); ++i) {
      const json::Value value = write_cell(plan.columns[i], cells[i], types, arena);
      row.add(value.is_null() ? json::Value::string("") : value);
    }
    values.add(row.value());
  }
  return json::Object(arena).add("name", labels.value()).add("values", values.value()).value();
}

dsl::Request read_request(json::Value parameters) {
  if (!parameters.is_object()) reject("parameters", parameters, "an object");
  return {.query = text_in(parameters, "query"),
          .type_name = text_in(parameters, "typeName"),
          .tag = text_in(parameters, "classification"),
          .window = {usable_limit(integer_in(parameters, "limit").value_or(0)),
                     std::max<std::int64_t>(integer_in(parameters, "offset").value_or(0), 0)},
          .merges = true};
}

std::string query_text(const dsl::Request& request) {
  std::string text;
  const auto add = [&](std::string_view lead, std::string_view part, std::string_view end) {
    if (!part.empty()) text += cat(text.empty() ? "" : " ", lead, part, end);
  };
  add("`", request.type_name, "`");
  add(request.type_name.empty() ? "`" : "isa `", request.tag, "`");
  add("", request.query, "");
  return text;
}

}  // namespace

json::Value dsl_search(catalog::Session& session, json::Value parameters, Arena& arena) {
  const dsl::Request request = read_request(parameters);
  const dsl::Plan plan = dsl::plan_of(session, request);
  const dsl::Answer answer = dsl::answer(session, plan, arena);
  json::Object out(arena);
  if (plan.columns.empty()) {
    out.add("queryType", "DSL").add("queryText", json::copied(query_text(request), arena));
    add_hits(out, answer.entities, {.with_tags = true}, session, arena);
  } else {
    out.add("attributes", write_table(plan, answer.rows, session.types(), arena));
  }
  return out.add("approximateCount", json::integer(-1, arena))
      .add("hasMore", json::Value::boolean(answer.has_more))
      .value();
}

json::Value write_selected(const dsl::Plan& plan, dsl::Cells cells, const types::Registry& types,
                           Arena& arena) {
  json::Object out(arena, cells.size());
  for (std::size_t i = 0; i < cells.size(); ++i) {
    out.add(plan.columns[i].label, write_cell(plan.columns[i], cells[i], types, arena));
  }
  return out.value();
}

}  // namespace metagraph::formats
