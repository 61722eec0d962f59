// The route of import.

#include <unistd.h>

#include <array>

#include "metagraph/base/json_text.h"
#include "metagraph/base/text.h"
#include "metagraph/cli/escapes.h"
#include "metagraph/cli/export/file.h"
#include "metagraph/cli/gateway/route.h"
#include "metagraph/cli/import/result.h"

namespace metagraph::cli::gateway {
namespace {

importing::ImportRequest request_in(const Request& request, Arena& arena) {
  const FormField* field = request.field("request");
  const bool is_given = field != nullptr && !trimmed(field->content).empty();
  return importing::read_request(
      importing::parse_document({"request", is_given ? field->content : "{}"}, arena), arena);
}

exporting::File as_file(const std::string& content) {
  // It is opened for reading only.
  std::FILE* file = fmemopen(const_cast<char*>(content.data()), content.size(), "rb");
  if (file == nullptr) throw std::bad_alloc();
  return {file, std::fclose};
}

std::string host_name() {
  std::array<char, 256> name{};
  gethostname(name.data(), name.size() - 1);
  return name.data();
}

Reply import_upload(const Request& request, Transaction& transaction) {
  const FormField* data = request.field("data");
  if (data == nullptr || data->content.empty()) {
    throw Refusal::unreadable(R"(the form has no file in the field "data")");
  }
  Arena arena;
  const importing::ImportRequest options = request_in(request, arena);
  importing::Importer importer(transaction, options, importing::OnError::Stop,
                               [](std::string_view, double) {});
  const std::string name = percent_encoded(utf8_prefix(data->file_name, 200), "");
  importer.add_file(name.empty() ? "data" : name, *as_file(data->content));
  const importing::Imported& imported = importer.finish();
  const std::string host = host_name();
  Reply reply = Reply::json(
      json::dump(write_result(imported, arena)
                     .add("clientIpAddress", request.peer)
                     .add("hostName", host)
                     .add("processedEntities", json::parse(importer.processed_guids(), arena))
                     .value()));
  for (const std::string& warning : imported.warnings) {
    if (reply.headers.size() == 10) break;
    reply.add_warning(warning);
  }
  return reply;
}

Reply import_or_refuse(const Request& request, Transaction& transaction) {
  try {
    return import_upload(request, transaction);
  } catch (const Error& error) {
    throw Refusal(error.code(), error.message(), error.hint());
  }
}

}  // namespace

void add_import_routes(std::vector<Route>& routes) {
  using In = Parameter::In;
  Area(routes, "Export and import", "/api/atlas/admin")
      .add("POST", "/import", "Import an uploaded export")
      .running("application/json",
               {{In::Form, "data", R"({"type": "string", "format": "binary"})"},
                {In::Form, "request", R"({"type": "string", "format": "json"})"}},
               import_or_refuse);
}

}  // namespace metagraph::cli::gateway
