// JSON documents as views: a string is never copied, and a number keeps its exact digits.
//
// The server's jsonb and plain text (json_text.h) both convert to and from this form.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "metagraph/base/arena.h"
#include "metagraph/base/guid.h"

namespace metagraph::json {

/// Documents nested deeper than this are refused, so code may recurse over a Value.
constexpr int kMaxDepth = 100;

/// Throws Code::LimitExceeded if `depth` is beyond kMaxDepth.
void check_depth(int depth);

enum class Kind : std::uint8_t { Null, Boolean, Number, String, Array, Object };

struct Member;

/// A node of a document. It owns nothing: what it was made from must outlive it.
/// Asking for the wrong kind of content gives false or an empty result.
class Value {
 public:
  Value() = default;
  static Value boolean(bool value) { return {Kind::Boolean, nullptr, value ? 1U : 0U}; }
  static Value string(std::string_view text) { return {Kind::String, text.data(), text.size()}; }
  /// `digits` must be a JSON number.
  static Value number(std::string_view digits) {
    return {Kind::Number, digits.data(), digits.size()};
  }
  static Value array(std::span<const Value> elements) {
    return {Kind::Array, elements.data(), elements.size()};
  }
  static Value object(std::span<const Member> members);

  Kind kind() const { return kind_; }
  bool is_null() const { return kind_ == Kind::Null; }
  bool is_string() const { return kind_ == Kind::String; }
  bool is_array() const { return kind_ == Kind::Array; }
  bool is_object() const { return kind_ == Kind::Object; }
  bool is_true() const { return kind_ == Kind::Boolean && size_ != 0; }

  /// A string's content or a number's digits.
  std::string_view text() const {
    if (kind_ != Kind::String && kind_ != Kind::Number) return {};
    return {static_cast<const char*>(data_), size_};
  }
  /// A number, or a string holding one, that is written as an integer and fits.
  std::optional<std::int64_t> integer() const;
  std::span<const Value> elements() const {
    if (!is_array()) return {};
    return {static_cast<const Value*>(data_), size_};
  }
  /// In no particular order.
  std::span<const Member> members() const;

  /// Equal for copies of one string, array or object that is not empty, and different otherwise.
  const void* identity() const { return data_; }

  /// The member called `key`, or nullptr. This is a linear search.
  const Value* find(std::string_view key) const;
  /// The member called `key`, or null.
  Value operator[](std::string_view key) const;

 private:
  Value(Kind kind, const void* data, std::size_t size)
      : data_(data), size_(static_cast<std::uint32_t>(size)), kind_(kind) {}

  const void* data_ = nullptr;
  std::uint32_t size_ = 0;
  Kind kind_ = Kind::Null;
};

struct Member {
  std::string_view key;
  Value value;
};

inline Value Value::object(std::span<const Member> members) {
  return {Kind::Object, members.data(), members.size()};
}

inline std::span<const Member> Value::members() const {
  if (!is_object()) return {};
  return {static_cast<const Member*>(data_), size_};
}

/// Values whose text is made in `arena`.
Value integer(std::int64_t value, Arena& arena);
Value copied(std::string_view text, Arena& arena);
Value guid(const Guid& guid, Arena& arena);

/// A copy of `object`, or an empty one for a null, in which `key` has `value`.
Value with_member(Value object, std::string_view key, Value value, Arena& arena);

/// Builds an array in an arena. What value() returns outlives the builder.
class Array {
 public:
  explicit Array(Arena& arena) : elements_(arena.make<std::pmr::vector<Value>>(&arena)) {}

  Array& add(Value value) {
    elements_.push_back(value);
    return *this;
  }
  bool empty() const { return elements_.empty(); }
  Value value() const { return Value::array(elements_); }

 private:
  std::pmr::vector<Value>& elements_;
};

/// Builds an object in an arena. Keys and strings are not copied. If a key is added twice, the
/// last value counts once the object becomes jsonb or text.
class Object {
 public:
  explicit Object(Arena& arena, std::size_t expected_size = 4)
      : members_(arena.make<std::pmr::vector<Member>>(&arena)) {
    members_.reserve(expected_size);
  }

  Object& add(std::string_view key, Value value) {
    members_.push_back({key, value});
    return *this;
  }
  Object& add(std::string_view key, std::string_view text) { return add(key, Value::string(text)); }
  /// Leaves out a null, as Atlas does with the fields of its own objects.
  Object& add_if_set(std::string_view key, Value value) {
    return value.is_null() ? *this : add(key, value);
  }
  bool empty() const { return members_.empty(); }
  Value value() const { return Value::object(members_); }

 private:
  std::pmr::vector<Member>& members_;
};

}  // namespace metagraph::json
