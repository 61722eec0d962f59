#include "metagraph/types/names.h"

#include <array>
#include <utility>

#include "metagraph/base/ascii.h"
#include "metagraph/base/interrupt.h"
#include "metagraph/base/text.h"

namespace metagraph::types {
namespace {

constexpr std::array<std::pair<std::string_view, Kind>, 12> kBuiltIns{{
    {"string", Kind::String},
    {"boolean", Kind::Boolean},
    {"byte", Kind::Byte},
    {"short", Kind::Short},
    {"int", Kind::Int},
    {"long", Kind::Long},
    {"float", Kind::Float},
    {"double", Kind::Double},
    {"biginteger", Kind::BigInteger},
    {"bigdecimal", Kind::BigDecimal},
    {"date", Kind::Date},
    {"objectid", Kind::Reference},
}};

std::optional<std::string_view> in_brackets(std::string_view name, std::string_view opening) {
  if (!name.starts_with(opening) || !name.ends_with('>')) return std::nullopt;
  return name.substr(opening.size(), name.size() - opening.size() - 1);
}

}  // namespace

std::optional<Kind> built_in_kind(std::string_view name) {
  for (const auto& [built_in, kind] : kBuiltIns) {
    if (built_in == name) return kind;
  }
  return std::nullopt;
}

std::vector<std::string_view> built_in_names() {
  std::vector<std::string_view> names;
  names.reserve(kBuiltIns.size());
  for (const auto& [name, kind] : kBuiltIns) names.push_back(name);
  return names;
}

std::optional<CollectionName> parse_collection(std::string_view name) {
  if (const auto element = in_brackets(name, "array<")) {
    return CollectionName{Kind::Array, {}, *element};
  }
  const std::string_view entry = in_brackets(name, "map<").value_or("");
  const std::size_t comma = entry.find(',');
  if (comma == std::string_view::npos) return std::nullopt;
  return CollectionName{Kind::Map, entry.substr(0, comma), entry.substr(comma + 1)};
}

std::string folded(std::string_view name) {
  std::string lower(name);
  for (char& c : lower) c = ascii::to_lower(c);
  return lower;
}

std::string noun(Category category) {
  if (category == Category::BusinessMetadata) return "business metadata type";
  return folded(name_of(category)) + " type";
}

std::string noun_with_article(Category category) {
  const bool vowel = category == Category::Enum || category == Category::Entity;
  return cat(vowel ? "an " : "a ", noun(category));
}

std::string subject(const TypeDef& def) {
  if (def.name.empty()) return cat("a nameless ", noun(def.category));
  return cat(noun(def.category), ' ', in_quotes(def.name));
}

std::string subject(const TypeDef& def, std::string_view attribute) {
  if (attribute.empty()) return subject(def);
  return cat("attribute ", in_quotes(attribute), " of ", subject(def));
}

std::string did_you_mean(std::string_view name, std::span<const std::string_view> candidates) {
  // One candidate at a time, so that a search among very many can be cancelled.
  std::vector<std::string_view> best;
  for (const std::string_view candidate : candidates) {
    checkpoint();
    best.push_back(candidate);
    const auto nearest = nearest_name(name, best);
    best.clear();
    if (nearest) best.push_back(*nearest);
  }
  return best.empty() ? "" : cat("Did you mean ", in_quotes(best.front()), "?");
}

}  // namespace metagraph::types
