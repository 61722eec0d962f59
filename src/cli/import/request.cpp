#include "metagraph/cli/import/request.h"

#include "metagraph/base/error.h"
#include "metagraph/base/json_text.h"
#include "metagraph/base/text.h"

namespace metagraph::cli::importing {
namespace {

// Atlas takes only strings as options, so its clients send JSON inside one.
json::Value json_option(json::Value options, const char* name, Arena& arena) {
  const json::Value option = options[name];
  if (!option.is_string()) return option;
  if (trimmed(option.text()).empty()) return {};
  return parse_document({name, std::string(option.text())}, arena);
}

}  // namespace

ImportRequest read_request(json::Value request, Arena& arena) {
  const json::Value options = request["options"];
  if (!request.is_object() || !(options.is_null() || options.is_object()) ||
      request.find("transforms") != nullptr || request.find("transformers") != nullptr) {
    throw Error(Code::InvalidParameters, cat(json::excerpt(request), " is no import request"),
                R"(Write {"options": {...}}.)");
  }
  ImportRequest read;
  read.whole = request;
  read.transforms = json_option(options, "transforms", arena);
  read.transformers = json_option(options, "transformers", arena);
  const json::Value updates = options["updateTypeDefinition"];
  read.skips_types =
      !updates.is_null() && !updates.is_true() && !equal_ignoring_case(updates.text(), "true");
  read.start_guid = options["startGuid"].text();
  if (const json::Value position = options["startPosition"]; !position.is_null()) {
    read.start_position = position.integer();
    if (read.start_position.value_or(-1) < 0) {
      throw Error(Code::InvalidParameters,
                  cat("startPosition is ", json::excerpt(position), ", not a number from 0"));
    }
  }
  return read;
}

}  // namespace metagraph::cli::importing
