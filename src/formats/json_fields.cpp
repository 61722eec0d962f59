#include "metagraph/formats/json_fields.h"

#include "metagraph/base/error.h"
#include "metagraph/base/json_text.h"
#include "metagraph/base/text.h"

namespace metagraph::formats {

void reject(std::string_view field, json::Value value, std::string_view expected) {
  throw Error(Code::InvalidParameters,
              cat(in_quotes(field), " is ", json::excerpt(value), ", which is not ", expected));
}

json::Value object_in(json::Value owner, std::string_view field) {
  const json::Value value = owner[field];
  if (!value.is_null() && !value.is_object()) reject(field, value, "an object");
  return value;
}

json::Value array_in(json::Value owner, std::string_view field) {
  const json::Value value = owner[field];
  if (!value.is_null() && !value.is_array()) reject(field, value, "an array");
  return value;
}

std::string_view text_in(json::Value owner, std::string_view field) {
  const json::Value value = owner[field];
  if (!value.is_null() && !value.is_string() && value.kind() != json::Kind::Number) {
    reject(field, value, "a string");
  }
  return value.text();
}

std::optional<std::int64_t> integer_in(json::Value owner, std::string_view field) {
  const json::Value value = owner[field];
  if (!value.is_null() && !value.integer()) reject(field, value, "an integer");
  return value.integer();
}

std::optional<bool> boolean_in(json::Value owner, std::string_view field) {
  const json::Value value = owner[field];
  if (value.is_null()) return std::nullopt;
  if (value.kind() == json::Kind::Boolean) return value.is_true();
  if (value.text() != "true" && value.text() != "false") reject(field, value, "true or false");
  return value.text() == "true";
}

}  // namespace metagraph::formats
