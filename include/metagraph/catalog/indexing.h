// What the directory knows an entity by: the words of its texts, and keys for its type and values.
#pragma once

#include <bitset>
#include <functional>
#include <string>
#include <vector>

#include "metagraph/base/arena.h"
#include "metagraph/graph/elements.h"
#include "metagraph/types/registry.h"

namespace metagraph::catalog {

constexpr int kGreatestWeight = 10;

/// The weight of an attribute's text, from 1: its searchWeight, or else Atlas's default.
int weight_of(const types::Attribute& attribute);

struct WeightedText {
  std::string_view text;
  int weight = 0;
  bool is_name = false;
};

/// How much of an entity's name a word is.
enum class Share : std::uint8_t { None, Some, Half, All };

/// How much a word counts, in quarters: the weight of its text, and its share. Keys have grade 0.
using Grade = int;
constexpr Grade kGradesPerWeight = 4;
constexpr Grade kBestGrade = (kGreatestWeight + 1) * kGradesPerWeight - 1;
using Grades = std::bitset<kBestGrade + 1>;

/// For a word of `size` bytes among the `letters` of a text.
Grade grade_of(const WeightedText& text, std::size_t size, std::size_t letters);

/// All that a word can have under these types.
Grades grades_in_use(const types::Registry& types);

/// A word as base/words.h makes it, or a key. Keys start with a sign, which no word does.
struct Word {
  Grade grade = 0;  ///< The best among the texts that have it.
  std::string_view text;

  auto operator<=>(const Word&) const = default;  // NOLINT(*-use-nullptr)
};

inline bool is_key(std::string_view text) { return text.find_first_of("!=@") == 0; }

using TextVisitor = std::function<void(const WeightedText&)>;

/// Visits the strings in an entity's attributes at any depth, in its business and custom
/// attributes, and its labels.
void for_each_text(const types::Type& type, const graph::Record& record, const TextVisitor& visit);

/// The same for one stored value.
void for_each_text(Bytes value, int weight, const TextVisitor& visit);

/// Whether an entity can be found by this attribute's value: by its value_key(), unless the
/// attribute is unique and the entity active, which the unique index serves.
bool is_indexed(const types::Attribute& attribute);

/// Equal keys mean equal values.
std::string value_key(graph::Symbol attribute, Bytes value);
std::string business_key(const types::Attribute& attribute, Bytes value);
std::string type_key(graph::Symbol type);

/// Stands for the words of an entity that has too many. Its record must be searched instead.
constexpr std::string_view kTooManyWords = "!";

/// In order, each text once.
std::vector<Word> words_of(const types::Type& type, const graph::Record& record, Arena& arena);

}  // namespace metagraph::catalog
