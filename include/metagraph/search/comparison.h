// Tests the value of one field.
#pragma once

#include <compare>
#include <string>
#include <vector>

#include "metagraph/search/field.h"

namespace metagraph::search {

/// On an array, a test asks for any one member, and on a map for any "key=value". The two
/// negations hold exactly if their opposites do not, so also for a value that is not set.
enum class Operator : std::uint8_t {
  Equal,  ///< To any of the operands.
  NotEqual,
  Less,
  Greater,
  LessOrEqual,
  GreaterOrEqual,
  Between,  ///< Two operands, both included.
  StartsWith,
  EndsWith,
  Contains,  ///< Any of the operands: as part of a string, or as a member of an array.
  NotContains,
  ContainsAll,
  Like,      ///< The whole value, where * is any run of characters and ? any one.
  LikeWord,  ///< The same, or any one word of it without regard to case.
  LikeSets,  ///< As Like, where also [a-c] is one of a set of characters, and [^a-c] any other.
  IsNull,
  NotNull,
  NotEmpty,
};

struct Comparison {
  Field field;
  Operator op = Operator::Equal;
  std::vector<std::string> operands;  ///< Encoded like values.
  /// In order, if the test is for equality and the directory has keys for the attribute.
  std::vector<std::string> keys;

  /// Reads the operands by the field's type; a date is milliseconds or ISO 8601. Throws
  /// Code::BadRequest if one does not fit, or if the operator does not suit the field.
  static Comparison of(Field field, Operator op, std::span<const std::string_view> operands);

  /// Its time is at most the product of the lengths of the value and the operands.
  bool holds(Bytes value) const;
};

/// The order of scalar values that are set. Numbers of any types compare by size, and strings by
/// their UTF-16 code units, as in Java.
std::weak_ordering compare_values(Bytes a, Bytes b);

}  // namespace metagraph::search
