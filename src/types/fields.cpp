#include "fields.h"

#include <utility>

#include "metagraph/base/interrupt.h"
#include "metagraph/base/json_text.h"
#include "metagraph/base/text.h"

namespace metagraph::types {
namespace {

std::optional<std::string> scalar_text(json::Value value) {
  if (value.kind() == json::Kind::Boolean) return value.is_true() ? "true" : "false";
  if (value.is_null() || value.is_array() || value.is_object()) return std::nullopt;
  return std::string(value.text());
}

}  // namespace

std::optional<std::string> Fields::optional_text(std::string_view key) const {
  const json::Value value = object_[key];
  auto text = scalar_text(value);
  if (!text && !value.is_null()) reject(key, value, "a string");
  return text;
}

bool Fields::flag(std::string_view key) const {
  const json::Value value = object_[key];
  if (value.is_null() || value.kind() == json::Kind::Boolean) return value.is_true();
  if (equal_ignoring_case(value.text(), "true")) return true;
  if (!equal_ignoring_case(value.text(), "false")) reject(key, value, "true or false");
  return false;
}

std::optional<std::int64_t> Fields::long_integer(std::string_view key) const {
  const json::Value value = object_[key];
  if (value.is_null()) return std::nullopt;
  const auto number = value.integer();
  if (!number) reject(key, value, "an integer");
  return number;
}

std::optional<std::int32_t> Fields::integer(std::string_view key) const {
  const auto number = long_integer(key);
  if (!number) return std::nullopt;
  if (std::in_range<std::int32_t>(*number)) return static_cast<std::int32_t>(*number);
  reject(key, object_[key], "an integer of 32 bits");
  return std::nullopt;
}

std::optional<Guid> Fields::guid(std::string_view key) const {
  if (object_[key].is_string() && object_[key].text().empty()) return std::nullopt;
  return choice(key, Guid::parse, "a UUID");
}

Fields Fields::object(std::string_view key) const {
  const json::Value value = object_[key];
  if (!value.is_null() && !value.is_object()) reject(key, value, "an object");
  return nested(value, key);
}

std::vector<Fields> Fields::objects(std::string_view key) const {
  std::vector<Fields> objects;
  for (const json::Value element : list(key)) {
    checkpoint();
    if (element.is_object()) {
      objects.push_back(nested(element, key));
    } else if (!element.is_null()) {
      reject(cat("an element of ", key), element, "an object");
    }
  }
  return objects;
}

std::vector<std::string> Fields::texts(std::string_view key) const {
  std::vector<std::string> texts;
  for (const json::Value element : list(key)) {
    checkpoint();
    if (element.is_string()) {
      texts.emplace_back(element.text());
    } else if (!element.is_null()) {
      reject(cat("an element of ", key), element, "a string");
    }
  }
  return texts;
}

Options Fields::options(std::string_view key) const {
  const Fields fields = object(key);
  Options options;
  for (const auto& [name, value] : fields.object_.members()) {
    checkpoint();
    if (value.is_object()) {
      fields.reject(abridged(name), value, "a string");
    } else if (!value.is_null()) {
      // Some options hold a JSON list inside a string, and the list itself is clear enough.
      options[std::string(name)] = value.is_string() ? value.text() : json::dump(value);
    }
  }
  return options;
}

void Fields::warn_of_misspelt(std::span<const std::string_view> known) const {
  for (const auto& [key, value] : object_.members()) {
    checkpoint();
    const auto intended = value.is_null() ? std::nullopt : intended_key(key, known);
    if (!intended || !reporter_.can_afford_hint()) continue;
    reporter_.warning(place_,
                      cat("has the unknown field ", in_quotes(key), path_.empty() ? "" : " in ",
                          path_, ", which is ignored"),
                      cat("Did you mean ", in_quotes(*intended), '?'));
  }
}

std::span<const json::Value> Fields::list(std::string_view key) const {
  const json::Value value = object_[key];
  if (!value.is_null() && !value.is_array()) reject(key, value, "a list");
  return value.elements();
}

void Fields::reject(std::string_view key, json::Value value, std::string_view expected) const {
  reporter_.error(place_, Code::BadRequest,
                  cat("has ", json::excerpt(value), " as ", path_, path_.empty() ? "" : ".", key,
                      ", which must be ", expected));
}

}  // namespace metagraph::types
