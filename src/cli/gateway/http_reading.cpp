#include "metagraph/cli/gateway/http_reading.h"

#include <microhttpd.h>
#include <netdb.h>

#include <array>
#include <memory>

#include "metagraph/base/ascii.h"
#include "metagraph/base/text.h"
#include "metagraph/cli/gateway/router.h"

namespace metagraph::cli::gateway {
namespace {

void decode(std::string& text) { text.resize(MHD_http_unescape(text.data())); }

Pairs pairs_of(MHD_Connection* connection, MHD_ValueKind kind) {
  Pairs pairs;
  const auto add = [](void* list, MHD_ValueKind, const char* name, const char* value) {
    static_cast<Pairs*>(list)->emplace_back(name, value != nullptr ? value : "");
    return MHD_YES;
  };
  MHD_get_connection_values(connection, kind, add, &pairs);
  return pairs;
}

std::string peer_of(MHD_Connection* connection) {
  const sockaddr* address =
      MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CLIENT_ADDRESS)->client_addr;
  std::array<char, NI_MAXHOST> host{};
  getnameinfo(address, sizeof(sockaddr_storage), host.data(), host.size(), nullptr, 0,
              NI_NUMERICHOST);
  return host.data();
}

MHD_Result add_to_form(void* fields, MHD_ValueKind /*kind*/, const char* name,
                       const char* file_name, const char* /*type*/, const char* /*encoding*/,
                       const char* data, std::uint64_t offset, std::size_t size) {
  constexpr std::size_t kMostFields = 100;
  auto& form = *static_cast<std::vector<FormField>*>(fields);
  if (name == nullptr || form.size() > kMostFields) return MHD_NO;
  if (file_name == nullptr) file_name = "";
  // A field may come in parts, of which the first may be empty.
  const bool goes_on = !form.empty() && form.back().name == name &&
                       form.back().file_name == file_name && form.back().content.size() == offset;
  if (!goes_on) form.push_back({name, file_name, {}});
  form.back().content.append(data, size);
  return MHD_YES;
}

// Atlas's Java client sends a file under the name of its field, and then the same field again
// with the file's real name.
void restore_file_names(std::vector<FormField>& form) {
  for (std::size_t i = 0; i + 1 < form.size(); ++i) {
    FormField& field = form[i];
    if (field.file_name == field.name && form[i + 1].name == field.name) {
      field.file_name = form[i + 1].file_name;
    }
  }
}

// "Bearer ROLE:PASSWORD", for clients that can send only an API key.
std::optional<Pairs::value_type> api_key_in(const Pairs& headers) {
  constexpr std::string_view kScheme = "Bearer ";
  const std::string header = value_in(headers, "authorization").value_or("");
  const std::size_t colon = header.find(':');
  if (!equal_ignoring_case(header.substr(0, kScheme.size()), kScheme) ||
      colon == std::string::npos) {
    return std::nullopt;
  }
  return {{header.substr(kScheme.size(), colon - kScheme.size()), header.substr(colon + 1)}};
}

}  // namespace

Request read_head(MHD_Connection* connection, const char* method, const char* path) {
  Request request;
  request.peer = peer_of(connection);
  request.method = method;
  request.path = segments_of(path);
  for (std::string& segment : request.path) decode(segment);
  request.query = pairs_of(connection, MHD_GET_ARGUMENT_KIND);
  for (auto& [name, value] : request.query) {
    decode(name);
    decode(value);
  }
  request.headers = pairs_of(connection, MHD_HEADER_KIND);
  for (auto& [name, value] : request.headers) {
    for (char& c : name) c = ascii::to_lower(c);
  }
  request.cookies = pairs_of(connection, MHD_COOKIE_KIND);

  char* password = nullptr;
  using Owned = std::unique_ptr<char, decltype(&MHD_free)>;
  const Owned role(MHD_basic_auth_get_username_password(connection, &password), MHD_free);
  const Owned password_owner(password, MHD_free);
  if (role) request.basic_credentials.emplace(role.get(), password != nullptr ? password : "");
  if (!role) request.basic_credentials = api_key_in(request.headers);
  return request;
}

std::vector<FormField> read_form(MHD_Connection* connection, std::string_view body) {
  constexpr std::size_t kBuffer = 64U << 10U;
  std::vector<FormField> form;
  MHD_PostProcessor* parser = MHD_create_post_processor(connection, kBuffer, add_to_form, &form);
  if (parser == nullptr) {
    throw Refusal::unreadable(
        "the body's type must be multipart/form-data or application/x-www-form-urlencoded");
  }
  const bool is_read = MHD_post_process(parser, body.data(), body.size()) == MHD_YES;
  const bool is_whole = MHD_destroy_post_processor(parser) == MHD_YES;
  if (!is_read || !is_whole) throw Refusal::unreadable("the form is damaged or cut short");
  restore_file_names(form);
  return form;
}

}  // namespace metagraph::cli::gateway
