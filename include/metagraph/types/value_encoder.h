// Checks attribute values against their types and encodes them.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <variant>
#include <vector>

#include "metagraph/base/error.h"
#include "metagraph/base/json.h"
#include "metagraph/graph/values.h"
#include "metagraph/types/type.h"

namespace metagraph::types {

/// The most bytes that the attributes of one entity or relationship may take when stored.
constexpr std::size_t kMaxStoredSize = std::size_t{64} << 20U;

/// The names that documents used and their types lack, by type. It keeps only the first few.
class IgnoredAttributes {
 public:
  struct Names {
    std::set<std::string> first;
    bool has_more = false;
  };

  void add(const Type& type, std::string_view name);
  const std::map<std::string, Names>& by_type() const { return by_type_; }

 private:
  std::map<std::string, Names> by_type_;
};

struct EncodingRules {
  /// Mandatory attributes need not be sent again, and some collections are added to.
  bool partial = false;
  /// A null stays null instead of becoming a primitive's default.
  bool keep_nulls = false;
  bool require_mandatory = true;
  /// Gives the target of a reference that is stored without an edge; none leaves it out.
  std::function<std::optional<graph::InlineReference>(json::Value)> resolve;
  IgnoredAttributes* ignored = nullptr;
};

/// Errors are Code::InvalidValue, Code::MissingValue or Code::InvalidStruct, and name the
/// attribute and the value. A value that is equivalent to the stored one keeps its bytes.
class ValueEncoder {
 public:
  explicit ValueEncoder(EncodingRules rules = {}) : rules_(std::move(rules)) {}

  /// The fields of an instance of `type`, after `sent` is merged into `stored`. In one that
  /// `is_new`, the primitives that have no value get their defaults. Attributes that are stored
  /// as edges are passed over, and stored fields that only a subtype has are kept.
  std::string fields(const Type& type, json::Value sent, Bytes stored, bool is_new);

  /// One value on its own, with no default for a null.
  std::string value(const Attribute& attribute, json::Value sent);

 private:
  void put_fields(std::string& out, const Type& type, json::Value sent, Bytes stored, bool is_new);
  void put_attribute(std::string& out, const Attribute& attribute, json::Value sent, Bytes stored);
  void put_value(std::string& out, const DataType& type, json::Value sent, Bytes stored);
  void put_array(std::string& out, const DataType& type, json::Value sent, const AttributeDef* def,
                 Bytes kept);
  void put_map(std::string& out, const DataType& type, json::Value sent, Bytes stored,
               bool keep_others);
  void check_count(const AttributeDef& def, std::size_t count) const;

  [[noreturn]] void reject(const DataType& type, json::Value sent) const;
  [[noreturn]] void fail(Code code, std::string_view problem, std::string hint = {}) const;

  struct MapKey {
    std::string_view text;
  };
  using Step = std::variant<std::string_view, std::size_t, MapKey>;

  EncodingRules rules_;
  std::vector<Step> path_;
  std::vector<const json::Value*> sent_by_attribute_;  // A stack, with a frame per struct.
};

/// Equality, except that a SET has no order and a map that is not set is as good as an empty one.
bool equivalent(const Attribute& attribute, Bytes a, Bytes b);

/// Throws Code::InvalidValue, without naming the attribute, if a LIST or SET cannot have `count`
/// elements.
void check_element_count(const AttributeDef& def, std::size_t count);

}  // namespace metagraph::types
