#include "metagraph/formats/search_csv.h"

#include <algorithm>
#include <utility>

#include "metagraph/base/interrupt.h"
#include "metagraph/base/json_text.h"
#include "metagraph/base/text.h"
#include "metagraph/base/utc.h"
#include "metagraph/formats/dsl_json.h"
#include "metagraph/formats/json_fields.h"
#include "metagraph/formats/search_json.h"
#include "metagraph/search/field.h"

namespace metagraph::formats {
namespace {

using catalog::DownloadContent;

struct Column {
  std::string_view header;
  std::string_view attribute;
};

std::string text_of(json::Value value) {
  checkpoint();
  if (value.is_array()) {
    std::string joined;
    const char* separator = "";
    for (const json::Value element : value.elements()) {
      joined += cat(std::exchange(separator, ","), text_of(element));
    }
    return joined;
  }
  for (const json::Value name : {value["uniqueAttributes"]["qualifiedName"], value["guid"]}) {
    if (name.is_string() && value["typeName"].is_string()) return std::string(name.text());
  }
  if (value.is_object() || value.kind() == json::Kind::Boolean) return json::dump(value);
  return std::string(value.text());
}

// Some spreadsheets trim a cell first, and some take the wide forms of the signs too.
bool looks_like_formula(std::string_view text) {
  if (text.starts_with('\t') || text.starts_with('\r')) return true;
  text = past_blanks(text);
  return !text.empty() &&
         std::u32string_view(U"=+-@\uFF1D\uFF0B\uFF0D\uFF20").find(pop_code_point(text)) !=
             std::u32string_view::npos;
}

std::string line_of(std::span<const json::Value> cells) {
  std::string line;
  for (const json::Value cell : cells) {
    const std::string text = text_of(cell);
    line += line.empty() ? "\"" : ",\"";
    if (cell.kind() != json::Kind::Number && looks_like_formula(text)) line += '\'';
    for (const char c : text) line.append(c == '"' ? 2 : 1, c);
    line += '"';
  }
  return line += "\r\n";
}

// `cells_of(row)` gives the cells of one of `rows`.
template <typename CellsOf>
DownloadContent table_of(std::span<const json::Value> headers, json::Value rows, CellsOf cells_of) {
  DownloadContent file{cat("\uFEFF", line_of(headers))};
  for (const json::Value row : rows.elements()) {
    const std::string line = line_of(cells_of(row));
    file.has_more = file.rows == kMostCsvRows || file.text.size() + line.size() > kMostCsvBytes;
    if (file.has_more) break;
    file.text += line;
    ++file.rows;
  }
  return file;
}

std::vector<Column> columns_for(json::Value labels) {
  if (!labels.is_null() && !labels.is_object()) reject("attributeLabelMap", labels, "an object");
  std::vector<Column> columns;
  for (const auto& [header, attribute] : labels.members()) {
    if (!attribute.is_string()) reject(header, attribute, "the name of an attribute");
    if (header != "Owner" && header != "Description") columns.push_back({header, attribute.text()});
  }
  std::ranges::sort(columns, {}, &Column::header);
  columns.insert(columns.begin(), {{"Owner", "owner"}, {"Description", "description"}});
  return columns;
}

json::Value attribute_of(json::Value entity, std::string_view name, const types::Registry& types,
                         Arena& arena) {
  const json::Value value = entity["attributes"][name];
  if (value.kind() != json::Kind::Number) return value;
  const auto field = search::field_named(types, types.find(entity["typeName"].text()), name);
  const bool is_date = field && field->type->kind == types::Kind::Date;
  return is_date ? json::copied(utc_text(value.integer().value_or(0)), arena) : value;
}

DownloadContent entity_table(json::Value entities, std::span<const Column> columns,
                             const types::Registry& types, Arena& arena) {
  std::vector<json::Value> headers;
  for (const char* header : {"Type name", "Name", "Classifications", "Terms"}) {
    headers.push_back(json::Value::string(header));
  }
  for (const Column& column : columns) headers.push_back(json::Value::string(column.header));
  return table_of(headers, entities, [&](json::Value entity) {
    const json::Value name = entity["displayText"];
    std::vector cells{entity["typeName"], name.is_null() ? entity["guid"] : name,
                      entity["classificationNames"], entity["meaningNames"]};
    for (const Column& column : columns) {
      cells.push_back(attribute_of(entity, column.attribute, types, arena));
    }
    return cells;
  });
}

json::Object for_all_rows(json::Value parameters, Arena& arena) {
  if (!parameters.is_object()) reject("searchParameters", parameters, "an object");
  json::Object out(arena);
  for (const auto& [key, value] : parameters.members()) {
    if (key != "limit" && key != "marker" && key != "attributes" &&
        key != "excludeHeaderAttributes") {
      out.add(key, value);
    }
  }
  return out.add("limit", json::integer(kMostCsvRows, arena));
}

}  // namespace

DownloadContent basic_search_csv(catalog::Session& session, json::Value parameters,
                                 json::Value labels, Arena& arena) {
  const std::vector<Column> columns = columns_for(labels);
  json::Array attributes(arena);
  for (const Column& column : columns) attributes.add(json::Value::string(column.attribute));
  const json::Value result = basic_search(
      session, for_all_rows(parameters, arena).add("attributes", attributes.value()).value(),
      arena);
  DownloadContent file = entity_table(result["entities"], columns, session.types(), arena);
  const std::int64_t skipped = integer_in(parameters, "offset").value_or(0);
  file.has_more = result["approximateCount"].integer().value_or(0) - skipped > file.rows;
  return file;
}

DownloadContent dsl_search_csv(catalog::Session& session, json::Value parameters, Arena& arena) {
  const json::Value result = dsl_search(session, for_all_rows(parameters, arena).value(), arena);
  const json::Value table = result["attributes"];
  DownloadContent file =
      table.is_null() ? entity_table(result["entities"], columns_for({}), session.types(), arena)
                      : table_of(table["name"].elements(), table["values"],
                                 [](json::Value row) { return row.elements(); });
  // A query that stops earlier has all the rows that it asked for.
  file.has_more |= file.rows == kMostCsvRows && result["hasMore"].is_true();
  return file;
}

}  // namespace metagraph::formats
