// The syntax of a DSL query. Nothing here knows what a name stands for.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "metagraph/search/comparison.h"
#include "metagraph/search/dsl_lexer.h"

namespace metagraph::search::dsl {

/// The most levels of a condition. Parentheses make one, and so does a change between "and" and
/// "or", because they group from the left.
constexpr int kMaxLevels = 50;

/// A name, perhaps dotted, or a value.
struct Word {
  std::string text;
  Position at;
};

struct Test {
  enum class Kind : std::uint8_t { And, Or, Compare, IsA, Has, HasTerm };

  Kind kind = Kind::And;
  std::vector<Test> parts;  ///< Of And and Or.
  /// The left side. The last three kinds may have none, and then its text is empty.
  Word subject;
  Operator op = Operator::Equal;
  std::vector<Word> operands;  ///< Only a comparison can have more than one.
  int levels = 0;              ///< Below this one.
};

inline const Test& first_leaf(const Test& test) {
  return test.parts.empty() ? test : first_leaf(test.parts.front());
}

struct Source {
  Word name;
  std::optional<Word> alias;
};

using Step = std::variant<Source, Test>;

enum class Aggregate : std::uint8_t { None, Count, Min, Max, Sum };

/// Something to select or to order by.
struct Item {
  Aggregate aggregate = Aggregate::None;
  Word name;          ///< Without text for a count.
  std::string label;  ///< Its "as" name, or else its tokens with nothing between them.
};

struct Window {
  std::int64_t limit = INT64_MAX;
  std::int64_t offset = 0;
};

struct Syntax {
  std::vector<Step> steps;
  std::optional<Word> group;
  std::vector<Item> items;
  std::optional<Item> order;
  bool descending = false;
  std::optional<Window> window;
};

/// Whether the caller supplies a first source, so that the text needs no step.
enum class FirstSource : bool { InText, Given };

/// The result points into `query`. Throws Code::DslSyntax, saying what was expected where, or
/// Code::SearchTooLong or Code::DslTooComplex.
Syntax parse(std::string_view query, FirstSource first = FirstSource::InText);

}  // namespace metagraph::search::dsl
