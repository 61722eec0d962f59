// Collects the problems of type definitions.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "metagraph/types/definition.h"
#include "metagraph/types/problem.h"

namespace metagraph::types {

/// A definition, or one of its attributes. Messages start by naming it.
struct Place {
  const TypeDef& def;
  std::string_view attribute = {};
};

class Reporter {
 public:
  explicit Reporter(Problems& problems) : problems_(problems) {}

  void set_phase(int phase) { phase_ = phase; }
  bool failed() const { return errors_ > 0; }

  /// `predicate` completes a sentence whose subject is the place: "has no name".
  void error(Place place, Code code, std::string_view predicate, std::string hint = {});
  void warning(Place place, std::string_view predicate, std::string hint = {});
  /// A problem with a message of its own. Its phase is filled in.
  void add(Problem problem);

  /// Whether to look for the nearest name to a misspelt one, which takes a pass over all names.
  bool can_afford_hint();

 private:
  Problems& problems_;
  int phase_ = 1;
  std::size_t errors_ = 0;
  std::size_t hints_ = 0;
};

}  // namespace metagraph::types
