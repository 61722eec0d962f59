#include "metagraph/catalog/extras.h"

#include <algorithm>
#include <set>
#include <utility>

#include "metagraph/base/interrupt.h"
#include "metagraph/base/json_text.h"
#include "metagraph/base/text.h"
#include "metagraph/graph/values.h"
#include "metagraph/types/options.h"

namespace metagraph::catalog {
namespace {

namespace extra = graph::extra;
using graph::StoredValue;

constexpr std::size_t kLongestWord = 50;
constexpr std::size_t kLongestCustomValue = 500;

bool is_word_character(char32_t c) {
  static constexpr std::array<std::pair<char32_t, char32_t>, 10> kRanges{{{'a', 'z'},
                                                                          {'A', 'Z'},
                                                                          {'0', '9'},
                                                                          {'_', '_'},
                                                                          {'-', '-'},
                                                                          {0x2E80, 0x2FD5},
                                                                          {0x3190, 0x319F},
                                                                          {0x3400, 0x4DBF},
                                                                          {0x4E00, 0x9FCC},
                                                                          {0xF900, 0xFAAD}}};
  return std::ranges::any_of(
      kRanges, [c](const auto& range) { return c >= range.first && c <= range.second; });
}

// Labels and the keys of custom attributes follow one rule.
void check_word(std::string_view what, std::string_view word, Code too_long, Code invalid) {
  checkpoint();
  if (utf16_length(word) > kLongestWord) {
    throw Error(too_long,
                cat(what, ' ', in_quotes(word), " is longer than ", kLongestWord, " characters"));
  }
  bool valid = !word.empty();
  for (std::string_view rest = word; valid && !rest.empty();) {
    valid = is_word_character(pop_code_point(rest));
  }
  if (!valid) {
    throw Error(invalid, cat(what, ' ', in_quotes(word), " is not valid"),
                "Use ASCII letters, digits, Chinese characters, \"_\" and \"-\".");
  }
}

std::string encoded_string(std::string_view text) {
  std::string out;
  graph::put_string(out, text);
  return out;
}

std::string encoded_strings(const std::set<std::string_view>& texts) {
  std::string out;
  if (!texts.empty()) graph::put_tag(out, graph::Tag::Array);
  for (const std::string_view text : texts) put_sized(out, encoded_string(text));
  return out;
}

std::string encoded_map(std::vector<graph::MapEntry> entries) {
  std::string out;
  if (!entries.empty()) graph::put_map(out, std::move(entries));
  return out;
}

std::string encode_labels(json::Value labels) {
  std::set<std::string_view> words;
  for (const json::Value label : labels.elements()) {
    if (!label.is_string()) {
      throw Error(Code::InvalidLabel, cat("label ", json::excerpt(label), " is not a string"));
    }
    check_word("label", label.text(), Code::LabelTooLong, Code::InvalidLabel);
    words.insert(label.text());
  }
  return encoded_strings(words);
}

std::string encode_custom_attributes(json::Value attributes) {
  Arena arena;
  std::vector<graph::MapEntry> entries;
  for (const auto& [key, value] : attributes.members()) {
    check_word("custom attribute", key, Code::CustomKeyTooLong, Code::InvalidCustomKey);
    if (value.is_null()) continue;
    const std::string text = value.is_string() ? std::string(value.text()) : json::dump(value);
    if (utf16_length(text) > kLongestCustomValue) {
      throw Error(Code::CustomValueTooLong,
                  cat("custom attribute ", in_quotes(key), ": ", in_quotes(text),
                      " is longer than ", kLongestCustomValue, " characters"));
    }
    entries.push_back({key, arena.copy(encoded_string(text))});
  }
  return encoded_map(std::move(entries));
}

void check_string_lengths(const types::Attribute& attribute, json::Value value) {
  const std::optional<std::int64_t> longest =
      types::option::integer(attribute.def->options, types::option::kMaxStringLength);
  for (const json::Value element : value.elements()) check_string_lengths(attribute, element);
  if (longest && value.is_string() && std::cmp_greater(utf16_length(value.text()), *longest)) {
    throw Error(Code::InvalidValue,
                cat("attribute ", in_quotes(attribute.name()), ": ", json::excerpt(value),
                    " is longer than ", *longest, " characters"));
  }
}

// The fields of one business metadata type, as far as it applies to `entity_type`.
std::string encode_business_fields(const types::Type& metadata, const types::Type& entity_type,
                                   json::Value sent, types::IgnoredAttributes& ignored) {
  if (!sent.is_object()) throw Error(Code::InvalidValue, cat(json::excerpt(sent), " is no object"));
  std::string fields;
  std::set<std::string_view> applicable;
  for (const types::Attribute* attribute : entity_type.business_attributes) {
    if (attribute->declarer != &metadata) continue;
    applicable.insert(attribute->name());
    const json::Value value = sent[attribute->name()];
    if (value.is_null() && !attribute->def->is_optional) {
      throw Error(Code::MissingValue,
                  cat("attribute ", in_quotes(attribute->name()), ": a value is mandatory"));
    }
    const types::DataType& type = *attribute->type;
    if ((type.element != nullptr ? type.element->kind : type.kind) == types::Kind::String) {
      check_string_lengths(*attribute, value);
    }
    fields = graph::with_field(fields, attribute->symbol,
                               types::ValueEncoder().value(*attribute, value));
  }
  if (applicable.empty()) {
    throw Error(Code::InvalidValue, cat("it does not apply to ", entity_type.name()));
  }
  for (const json::Member& member : sent.members()) {
    if (!applicable.contains(member.key)) ignored.add(metadata, member.key);
  }
  return fields;
}

std::string encode_business_attributes(json::Value sent, const types::Type& entity_type,
                                       const types::Registry& types,
                                       types::IgnoredAttributes& ignored) {
  Arena arena;
  std::vector<graph::MapEntry> entries;
  for (const auto& [name, attributes] : sent.members()) {
    if (attributes.is_null()) continue;
    const types::Type& metadata =
        types.require(name, types::Category::BusinessMetadata, Code::InvalidValue);
    try {
      std::string value;
      graph::put_tag(value, graph::Tag::Struct);
      value += encode_business_fields(metadata, entity_type, attributes, ignored);
      if (value.size() > 1) entries.push_back({name, arena.copy(value)});
    } catch (const Error& error) {
      throw error.within(cat("business metadata ", in_quotes(name)));
    }
  }
  return encoded_map(std::move(entries));
}

}  // namespace

std::string merge_extras(const EntityInput& entity, const types::Type& type, Bytes stored,
                         ExtrasMode mode, const types::Registry& types,
                         types::IgnoredAttributes& ignored) {
  std::string extras(stored);
  const auto set = [&](graph::Symbol field, Bytes value) {
    if (!extras.empty() || !value.empty()) extras = graph::with_field(extras, field, value);
  };
  if (!entity.custom_attributes.is_null()) {
    set(extra::kCustomAttributes, encode_custom_attributes(entity.custom_attributes));
  }
  if (mode == ExtrasMode::Update) return extras;
  set(extra::kLabels, encode_labels(entity.labels));
  if (!entity.business_attributes.is_null() || !stored.empty()) {
    set(extra::kBusinessAttributes,
        encode_business_attributes(entity.business_attributes, type, types, ignored));
  }
  if (mode == ExtrasMode::Import) {
    const SystemFields& system = entity.system;
    std::string proxy;
    std::string provenance;
    if (system.is_proxy) graph::put_boolean(proxy, true);
    if (system.provenance_type != 0) graph::put_integer(provenance, system.provenance_type);
    set(extra::kHomeId, system.home_id.empty() ? "" : encoded_string(system.home_id));
    set(extra::kIsProxy, proxy);
    set(extra::kProvenanceType, provenance);
  }
  return extras;
}

std::string with_former_guid(Bytes stored, const Guid& former) {
  const std::string text = former.to_string();
  std::set<std::string_view> guids{text};
  for (const Bytes known :
       StoredValue(graph::find_field(stored, extra::kHistoricalGuids)).elements()) {
    guids.insert(StoredValue(known).string());
  }
  return graph::with_field(stored, extra::kHistoricalGuids, encoded_strings(guids));
}

}  // namespace metagraph::catalog
