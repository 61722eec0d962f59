#include "metagraph/formats/sheet_json.h"

#include <algorithm>
#include <map>
#include <set>

#include "metagraph/base/interrupt.h"
#include "metagraph/base/text.h"
#include "metagraph/catalog/business_import.h"
#include "metagraph/catalog/term_import.h"
#include "metagraph/formats/json_fields.h"
#include "metagraph/formats/sheet_layouts.h"

namespace metagraph::formats {
namespace {

std::string_view cell_text(const json::Member& cell) {
  if (cell.value.is_array() || cell.value.is_object()) reject(cell.key, cell.value, "a string");
  if (cell.value.kind() == json::Kind::Boolean) return cell.value.is_true() ? "true" : "false";
  return trimmed(cell.value.text());
}

class SheetReader {
 public:
  /// In the order of the layout's columns.
  using Cells = std::span<const std::string_view>;

  SheetReader(const SheetLayout& layout, Arena& arena)
      : layout_(layout), arena_(arena), columns_(&arena), ignored_(&arena) {}

  /// What `make_row(number, cells)` gives for each row.
  template <typename MakeRow>
  auto read(json::Value rows, MakeRow make_row) {
    if (!rows.is_array()) reject("rows", rows, "an array");
    if (rows.elements().empty()) throw Error(Code::FileHasNoRows, "there are no rows to import");
    if (rows.elements().size() > kMostSheetRows) {
      throw Error(Code::LimitExceeded, cat("there are more than ", kMostSheetRows, " rows"),
                  "Import them in parts.");
    }
    std::pmr::vector<decltype(make_row(0, Cells()))> made(&arena_);
    made.reserve(rows.elements().size());
    for (const json::Value row : rows.elements()) {
      if (!row.is_object()) reject("row", row, "an object");
      const std::int64_t number = integer_in(row, kRowNumberKey).value_or(std::ssize(made) + 1);
      made.push_back(make_row(number, cells_of(row)));
    }
    refuse_misspelt_columns();
    return made;
  }

  json::Value response(const catalog::ImportReport& report) const {
    json::Array ignored(arena_);
    for (const std::string_view header : ignored_) ignored.add(json::Value::string(header));
    return json::Object(arena_)
        .add("successImportInfoList", outcomes(report.imported, "SUCCESS"))
        .add("failedImportInfoList", outcomes(report.failed, "FAILED"))
        .add_if_set("ignoredColumns", ignored.empty() ? json::Value() : ignored.value())
        .value();
  }

 private:
  std::vector<std::string_view> cells_of(json::Value row) {
    std::vector<std::string_view> cells(layout_.columns.size());
    for (const json::Member& cell : row.members()) {
      checkpoint();
      if (cell.key == kRowNumberKey) continue;
      const auto [known, is_new] = columns_.try_emplace(cell.key);
      if (is_new) known->second = layout_.find(cell.key);
      if (!known->second) {
        if (!cell.value.is_null()) ignored_.insert(cell.key);
      } else if (const std::string_view text = cell_text(cell); !text.empty()) {
        if (!std::exchange(cells[*known->second], text).empty()) {
          throw Error(Code::InvalidFile, cat("a row has two values for the column ",
                                             layout_.columns[*known->second].header));
        }
      }
    }
    return cells;
  }

  // Going on would create terms without that column, and a second import cannot add to them.
  void refuse_misspelt_columns() const {
    std::vector<std::string> absent;
    for (const SheetColumn& column : layout_.columns) absent.push_back(plain_header(column.header));
    for (const auto& [header, column] : columns_) {
      if (column) absent[*column].clear();
    }
    std::erase(absent, "");
    const std::vector<std::string_view> candidates(absent.begin(), absent.end());
    for (const std::string_view header : ignored_) {
      checkpoint();
      const std::string plain = plain_header(header);
      // A short header such as "Id" is close to too much.
      const auto meant = plain.size() > 4 ? nearest_name(plain, candidates) : std::nullopt;
      if (!meant) continue;
      throw Error(
          Code::InvalidFile, cat("there is no column ", in_quotes(header)),
          cat("Rename it to ", layout_.columns[*layout_.find(*meant)].header, ", or remove it."));
    }
  }

  json::Value outcomes(std::span<const catalog::RowOutcome> rows, std::string_view status) const {
    json::Array list(arena_);
    for (const catalog::RowOutcome& row : rows) {
      checkpoint();
      list.add(json::Object(arena_, 5)
                   .add("parentObjectName", row.parent)
                   .add("childObjectName", row.child)
                   .add("importStatus", status)
                   .add("remarks", row.remarks)
                   .add(kRowNumberKey, json::integer(row.row, arena_))
                   .value());
    }
    return list.value();
  }

  const SheetLayout& layout_;
  Arena& arena_;
  std::pmr::map<std::string_view, std::optional<std::size_t>> columns_;  // By key.
  std::pmr::set<std::string_view> ignored_;
};

}  // namespace

json::Value import_terms(catalog::Session& session, json::Value rows, Arena& arena) {
  std::array<std::size_t, catalog::kTermRelations.size()> relation_columns{};
  std::ranges::transform(catalog::kTermRelations, relation_columns.begin(),
                         [](std::string_view name) { return kTermSheet.find(name).value(); });
  SheetReader reader(kTermSheet, arena);
  const auto terms = reader.read(rows, [&](std::int64_t number, SheetReader::Cells cells) {
    catalog::TermRow row{.number = number,
                         .glossary = cells[0],
                         .name = cells[1],
                         .short_description = cells[2],
                         .long_description = cells[3],
                         .examples = cells[4],
                         .abbreviation = cells[5],
                         .usage = cells[6],
                         .attributes = cells[7]};
    std::ranges::transform(relation_columns, row.relations.begin(),
                           [&](std::size_t column) { return cells[column]; });
    return row;
  });
  return reader.response(catalog::import_terms(session, terms, arena));
}

json::Value import_business_attributes(catalog::Session& session, json::Value rows, Arena& arena) {
  SheetReader reader(kBusinessSheet, arena);
  const auto settings = reader.read(rows, [](std::int64_t number, SheetReader::Cells cells) {
    return catalog::BusinessRow{.number = number,
                                .entity_type = cells[0],
                                .unique_value = cells[1],
                                .attribute = cells[2],
                                .value = cells[3],
                                .unique_attribute = cells[4]};
  });
  return reader.response(catalog::import_business_attributes(session, settings, arena));
}

}  // namespace metagraph::formats
