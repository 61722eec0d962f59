#include "metagraph/base/text.h"
#include "metagraph/cli/gateway/inputs.h"
#include "metagraph/cli/gateway/route.h"
#include "metagraph/cli/spreadsheet/upload.h"

namespace metagraph::cli::gateway {
namespace {

using formats::SheetLayout;

constexpr const char* kFileType = "application/octet-stream";

Sql uploaded_rows(const SheetLayout& layout) {
  return uploaded_file([&layout](const FormField& file) {
    try {
      return spreadsheet::rows_as_json(file.file_name, file.content, layout);
    } catch (const Error& error) {
      throw Refusal(error.code(), error.message(), error.hint());
    }
  });
}

// Atlas's Java client fails on a report that has a field which Atlas's lacks.
Sql imported(const char* function, const SheetLayout& layout) {
  return {R"((SELECT jsonb_build_object(
    'successImportInfoList', ARRAY(
      SELECT item - 'rowNumber' FROM jsonb_array_elements(report->'successImportInfoList') AS item),
    'failedImportInfoList', ARRAY(
      SELECT item - 'rowNumber' || jsonb_build_object(
               'remarks', format('row %s: %s', item->>'rowNumber', item->>'remarks'))
      FROM jsonb_array_elements(report->'failedImportInfoList') AS item))
    FROM $ AS report))",
          {call(function, {uploaded_rows(layout)})}};
}

Responder template_of(const SheetLayout& layout, const char* file_name, const char* separator) {
  std::string line;
  for (const formats::SheetColumn& column : layout.columns) {
    line += cat(line.empty() ? "" : separator, column.header);
  }
  return [=](const Request&, const Text&) { return Reply::file(file_name, line); };
}

void add_upload_routes(Area& sheets) {
  using formats::kBusinessSheet;
  using formats::kTermSheet;
  sheets.add("POST", "/glossary/import", "Create terms from a CSV or xlsx file",
             imported("import_terms", kTermSheet));
  sheets.add("POST", "/entity/businessmetadata/import",
             "Set business attributes from a CSV or xlsx file",
             imported("import_business_attributes", kBusinessSheet));
  // The separators differ as Atlas's do.
  sheets.add("GET", "/glossary/import/template", "The header of a file of terms")
      .answering(kFileType, template_of(kTermSheet, "template_glossary.csv", ", "));
  sheets
      .add("GET", "/entity/businessmetadata/import/template",
           "The header of a file of business attributes")
      .answering(kFileType, template_of(kBusinessSheet, "template_business_metadata.csv", ","));
}

Sql create_download(const char* kind) {
  return {"(SELECT $ FROM (SELECT $) AS request (body))",
          {call("create_download", {kind, "body->'searchParameters'", "body->'attributeLabelMap'"}),
           body_object()}};
}

Reply downloaded_file(const Request& request, Text text) {
  if (!text) return {};
  return Reply::file(value_in(request.captures, "filename").value(), std::move(*text));
}

void add_download_routes(Area& sheets) {
  sheets
      .add("POST", "/search/basic/download/create_file", "Keep a basic search's result as CSV",
           create_download("'basic'"))
      .without_content();
  sheets
      .add("POST", "/search/dsl/download/create_file", "Keep a DSL query's result as CSV",
           create_download("'dsl'"))
      .without_content();
  sheets.add("GET", "/search/download/status", "Your CSV files", call("get_downloads"));
  sheets
      .add("GET", "/search/download/{filename}", "One of your CSV files",
           call("get_download", {path_text("filename")}))
      .answering(kFileType, downloaded_file);
}

}  // namespace

void add_spreadsheet_routes(std::vector<Route>& routes) {
  Area sheets(routes, "Spreadsheets", "/api/atlas/v2");
  add_upload_routes(sheets);
  add_download_routes(sheets);
}

}  // namespace metagraph::cli::gateway
