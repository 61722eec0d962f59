// Reads the fields of one JSON object within a definition.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "metagraph/base/json.h"
#include "metagraph/types/definition.h"
#include "metagraph/types/reporter.h"

namespace metagraph::types {

/// Null is absent, and a value of the wrong shape is reported and then absent too. As in Atlas,
/// a scalar may be written as another: 5 for "5", "true" for true.
class Fields {
 public:
  Fields(json::Value object, Place place, Reporter& reporter, std::string_view path = {})
      : object_(object), place_(place), reporter_(reporter), path_(path) {}

  /// The fields of `object`, which lies under the key `path`.
  Fields nested(json::Value object, std::string_view path) const {
    return {object, place_, reporter_, path};
  }
  Fields of_attribute(std::string_view name) const {
    return {object_, {place_.def, name}, reporter_};
  }

  std::optional<std::string> optional_text(std::string_view key) const;
  std::string text(std::string_view key) const { return optional_text(key).value_or(""); }
  bool flag(std::string_view key) const;
  std::optional<std::int64_t> long_integer(std::string_view key) const;
  std::optional<std::int32_t> integer(std::string_view key) const;
  std::optional<Guid> guid(std::string_view key) const;
  Fields object(std::string_view key) const;
  std::vector<Fields> objects(std::string_view key) const;
  std::vector<std::string> texts(std::string_view key) const;
  Options options(std::string_view key) const;

  /// Warns of each key that is close to one of `known`.
  void warn_of_misspelt(std::span<const std::string_view> known) const;

  /// What `parse` makes of the field. `choices` lists what it accepts.
  template <typename Parse>
  auto choice(std::string_view key, Parse parse, std::string_view choices) const {
    const json::Value value = object_[key];
    auto chosen = parse(value.text());
    if (!chosen && !value.is_null()) reject(key, value, choices);
    return chosen;
  }

 private:
  std::span<const json::Value> list(std::string_view key) const;
  void reject(std::string_view key, json::Value value, std::string_view expected) const;

  json::Value object_;
  Place place_;
  Reporter& reporter_;
  std::string_view path_;
};

}  // namespace metagraph::types
