// What the directory knows an entity by: the words of its texts, and keys for its type and values.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "metagraph/base/arena.h"
#include "metagraph/graph/elements.h"
#include "metagraph/types/type.h"

namespace metagraph::catalog {

/// A word as base/words.h makes it, or a key. Keys start with a sign, which no word does.
struct Word {
  std::string_view text;
  int weight = 0;  ///< The greatest among the texts that have it. A key has none.

  bool operator==(const Word&) const = default;
};

constexpr int kGreatestWeight = 10;

/// The weight of an attribute's text, from 1: its searchWeight, or else Atlas's default.
int weight_of(const types::Attribute& attribute);

struct WeightedText {
  std::string_view text;
  int weight = 0;
};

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

/// In order, each once.
std::vector<Word> words_of(const types::Type& type, const graph::Record& record, Arena& arena);

}  // namespace metagraph::catalog
