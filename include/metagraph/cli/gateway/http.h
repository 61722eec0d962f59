// A request and its reply, apart from the library that carries them.
#pragma once

#include <cstdio>
#include <exception>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "metagraph/base/error.h"
#include "metagraph/cli/database.h"

namespace metagraph::cli::gateway {

/// Names and values, in the order in which they came. A name may repeat.
using Pairs = std::vector<std::pair<std::string, std::string>>;

/// The first value of that name.
Text value_in(const Pairs& pairs, std::string_view name);

struct FormField {
  std::string name;
  std::string file_name;  ///< Empty unless it is an upload.
  std::string content;
};

/// Percent signs are decoded throughout. The text may be any bytes.
struct Request {
  std::string peer;
  std::string method;
  std::vector<std::string> path;  ///< Its segments, less the empty ones.
  Pairs query;
  Pairs headers;  ///< Their names are in lower case.
  Pairs cookies;
  std::optional<std::pair<std::string, std::string>> basic_credentials;  ///< Or an API key's.
  std::string body;
  std::vector<FormField> form;  ///< In place of the body, for a route that takes a form.

  // What the gateway works out from the above.
  std::string route;  ///< The path of the route that matched, as it is declared.
  Pairs captures;     ///< What stood for the {names} in that.
  Text tenant;
  std::string role;
  std::string csrf_token;

  /// nullptr if the form has no such field.
  const FormField* field(std::string_view name) const;
};

struct Reply {
  int status = 204;
  std::string content_type;
  std::string body;
  Pairs headers;
  std::shared_ptr<std::FILE> open_file{};  ///< All of it is sent, in place of `body`.

  static Reply json(std::string body, int status = 200);
  static Reply text(std::string body);
  /// Something that a browser saves under `name`.
  static Reply file(std::string_view name, std::string content);

  void add_warning(std::string_view warning);
};

/// Ends a request with Atlas's form of an error.
class Refusal : public std::exception {
 public:
  explicit Refusal(Reply answer) : reply(std::move(answer)) {}
  Refusal(Code code, std::string_view message, std::string_view hint = {});
  /// With a status that Atlas has no code for.
  Refusal(int status, Code code, std::string_view message, std::string_view hint = {});

  /// 400, for a body that is not the JSON or form that the route takes.
  static Refusal unreadable(std::string_view message);
  /// 503, for what may work a little later.
  static Refusal unavailable(std::string_view message, std::string_view hint = {});
  /// 500. It logs `cause` under an id, and tells the client only the id.
  static Refusal internal(std::string_view cause);

  const char* what() const noexcept override { return reply.body.c_str(); }

  Reply reply;
};

}  // namespace metagraph::cli::gateway
