#include "metagraph/catalog/indexing.h"

#include <algorithm>

#include "metagraph/base/hash.h"
#include "metagraph/base/interrupt.h"
#include "metagraph/base/json.h"
#include "metagraph/base/text.h"
#include "metagraph/base/words.h"
#include "metagraph/catalog/census.h"
#include "metagraph/catalog/provenance.h"
#include "metagraph/catalog/records.h"
#include "metagraph/graph/values.h"

namespace metagraph::catalog {
namespace {

using graph::StoredValue;
using graph::Tag;

constexpr int kUsualWeight = 3;
constexpr std::size_t kLongestPlainKey = 32;

// A tsvector holds 1 MB, in which a word takes its text and one byte more.
constexpr std::size_t kMostWordBytes = 1'000'000;
constexpr std::size_t kWordOverhead = 1;

void visit_strings(Bytes stored, int weight, const TextVisitor& visit, int depth) {
  const StoredValue value(stored);
  const Tag tag = value.tag();
  if (tag == Tag::String) return visit({value.string(), weight});
  if (tag != Tag::Array && tag != Tag::Map && tag != Tag::Struct) return;
  json::check_depth(depth);
  for (ByteReader reader(stored.substr(1)); !reader.done();) {
    checkpoint();
    if (tag == Tag::Map) visit({reader.sized(), weight});
    if (tag == Tag::Struct) graph::read_symbol(reader);
    visit_strings(reader.sized(), weight, visit, depth + 1);
  }
}

// Keeps each once, with its best grade, and sorts them. Returns the size that they take.
std::size_t compact(std::vector<Word>& words) {
  std::ranges::sort(words, [](const Word& a, const Word& b) {
    const int order = a.text.compare(b.text);
    return order != 0 ? order < 0 : a.grade > b.grade;
  });
  const auto same_text = [](const Word& a, const Word& b) { return a.text == b.text; };
  words.erase(std::unique(words.begin(), words.end(), same_text), words.end());
  std::ranges::sort(words);
  std::size_t size = 0;
  for (const Word& word : words) size += word.text.size() + kWordOverhead;
  return size;
}

void add_keys(std::vector<Word>& words, const types::Type& type, const graph::Record& record,
              Arena& arena) {
  words.push_back({0, arena.copy(type_key(record.type))});
  if (record.incomplete) words.push_back({0, kShellKey});
  graph::FieldCursor fields(record.attributes);
  for (const types::Attribute& attribute : type.attributes) {
    if ((attribute.def->is_unique && !record.deleted) || !is_indexed(attribute)) continue;
    const Bytes value = fields.seek(attribute.symbol);
    if (!value.empty()) words.push_back({0, arena.copy(value_key(attribute.symbol, value))});
  }
  if (record.extras.empty()) return;
  for (const std::string& key : provenance_keys(record)) words.push_back({0, arena.copy(key)});
  for_each_business_metadata(type, record, [&](std::string_view, const BusinessValues& values) {
    for (const auto& [attribute, value] : values) {
      if (is_indexed(*attribute)) words.push_back({0, arena.copy(business_key(*attribute, value))});
    }
  });
}

}  // namespace

int weight_of(const types::Attribute& attribute) {
  const int weight = attribute.def->search_weight;
  if (weight >= 1) return std::min(weight, kGreatestWeight);
  const std::string_view name = attribute.name();
  if (name == "name" || name == "qualifiedName") return kGreatestWeight;
  return name == "description" || name == "owner" ? kGreatestWeight - 1 : kUsualWeight;
}

Grade grade_of(const WeightedText& text, std::size_t size, std::size_t letters) {
  const Share share = size == letters       ? Share::All
                      : 2 * size >= letters ? Share::Half
                                            : Share::Some;
  return text.weight * kGradesPerWeight + static_cast<int>(text.is_name ? share : Share::None);
}

Grades grades_in_use(const types::Registry& types) {
  Grades grades;
  const auto add = [&](int weight, bool is_name) {
    for (const std::size_t size : {1, 2, 4}) grades.set(grade_of({{}, weight, is_name}, size, 4));
  };
  add(kGreatestWeight, false);
  add(kUsualWeight, false);
  for (const types::Type& type : types.all()) {
    checkpoint();
    for (const types::Attribute& attribute : type.attributes) {
      if (attribute.declarer != &type) continue;
      add(weight_of(attribute), false);
      if (attribute.name() == "name") add(weight_of(attribute), true);
    }
  }
  return grades;
}

void for_each_text(Bytes value, int weight, const TextVisitor& visit) {
  visit_strings(value, weight, visit, 1);
}

void for_each_text(const types::Type& type, const graph::Record& record, const TextVisitor& visit) {
  graph::FieldCursor fields(record.attributes);
  for (const types::Attribute& attribute : type.attributes) {
    const Bytes value = fields.seek(attribute.symbol);
    if (value.empty()) continue;
    if (attribute.name() == "name" && StoredValue(value).tag() == Tag::String) {
      visit({StoredValue(value).string(), weight_of(attribute), true});
    } else {
      for_each_text(value, weight_of(attribute), visit);
    }
  }
  if (record.extras.empty()) return;
  graph::FieldCursor extras(record.extras);
  for_each_text(extras.seek(graph::extra::kLabels), kGreatestWeight, visit);
  for_each_text(extras.seek(graph::extra::kCustomAttributes), kUsualWeight, visit);
  for_each_business_metadata(type, record, [&](std::string_view, const BusinessValues& values) {
    for (const auto& [attribute, value] : values)
      for_each_text(value, weight_of(*attribute), visit);
  });
}

bool is_indexed(const types::Attribute& attribute) {
  const types::AttributeDef& def = *attribute.def;
  return attribute.type->kind <= types::Kind::Enum &&
         (def.is_indexable || def.is_unique || def.name == "name" || def.name == "qualifiedName");
}

std::string value_key(graph::Symbol attribute, Bytes value) {
  const auto number = static_cast<std::uint32_t>(attribute);
  const StoredValue stored(value);
  if (stored.tag() == Tag::Integer) return cat('=', number, '+', stored.integer());
  if (stored.tag() == Tag::String && value.size() <= kLongestPlainKey) {
    return cat('=', number, ':', stored.string());
  }
  std::string hash;
  put_hash(hash, value);
  return cat('=', number, '#', hex_of(hash));
}

std::string business_key(const types::Attribute& attribute, Bytes value) {
  return cat(type_key(attribute.declarer->symbol), value_key(attribute.symbol, value));
}

std::string type_key(graph::Symbol type) { return cat('@', static_cast<std::uint32_t>(type)); }

std::vector<Word> words_of(const types::Type& type, const graph::Record& record, Arena& arena) {
  std::vector<Word> words;
  words.reserve(16);
  add_keys(words, type, record, arena);

  // Compacting now and then bounds the memory for a text of any length.
  constexpr std::size_t kMostLooseWords = kMostWordBytes;
  bool overflows = false;
  WeightedText whole;
  std::size_t letters = 0;
  const std::function<void(std::string_view)> add_word = [&](std::string_view text) {
    if (words.size() == kMostLooseWords && !overflows) overflows = compact(words) > kMostWordBytes;
    if (!overflows) words.push_back({grade_of(whole, text.size(), letters), text});
  };
  for_each_text(type, record, [&](const WeightedText& each) {
    if (overflows) return;
    const FoldedText& folded = arena.make<FoldedText>(&arena).assign(each.text);
    whole = each;
    letters = folded.letters().size();
    folded.for_each_word(add_word);
  });
  if (compact(words) <= kMostWordBytes) return words;

  words = {{0, kTooManyWords}};
  add_keys(words, type, record, arena);
  compact(words);
  return words;
}

}  // namespace metagraph::catalog
