// What validation finds wrong with type definitions.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "metagraph/base/error.h"

namespace metagraph::types {

enum class Severity : std::uint8_t { Error, Warning };

struct Problem {
  /// 1: each definition, and the names that it uses. 2: linking types to each other.
  /// 3: what a type inherits.
  int phase = 1;
  Severity severity = Severity::Error;
  std::string type_name;
  std::string attribute;  ///< Empty if the problem is the type's.
  Code code = Code::BadRequest;
  std::string message;  ///< Complete in itself: it names the type and the attribute too.
  std::string hint;
};

using Problems = std::vector<Problem>;

/// Throws the first error of the earliest phase, if there is one.
void throw_first_error(const Problems& problems);

}  // namespace metagraph::types
