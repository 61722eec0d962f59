#include "metagraph/catalog/extras.h"

#include <algorithm>
#include <set>
#include <utility>

#include "metagraph/base/interrupt.h"
#include "metagraph/base/json_text.h"
#include "metagraph/base/text.h"
#include "metagraph/graph/values.h"
#include "metagraph/types/options.h"
#include "metagraph/types/scalars.h"

namespace metagraph::catalog {
namespace {

namespace extra = graph::extra;
using graph::StoredValue;

constexpr std::size_t kLongestWord = 50;
constexpr std::size_t kLongestCustomValue = 500;
constexpr std::string_view kValidPattern = "validPattern";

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

std::string with_extra(Bytes stored, graph::Symbol field, Bytes value) {
  std::string extras = graph::with_field(stored, field, value);
  if (extras.size() > types::kMaxStoredSize) {
    throw Error(Code::LimitExceeded,
                cat("its labels, custom and business attributes take more than ",
                    types::kMaxStoredSize >> 20U, " MB"));
  }
  return extras;
}

// The values of enums are stored as strings too.
bool holds_strings(const types::DataType& type) {
  return type.element != nullptr ? holds_strings(*type.element) : type.kind == types::Kind::String;
}

template <typename Visit>
void for_each_string(Bytes bytes, const Visit& visit) {
  checkpoint();
  const StoredValue value(bytes);
  if (value.tag() == graph::Tag::String) {
    visit(value.string());
  } else if (value.tag() == graph::Tag::Array) {
    for (const Bytes element : value.elements()) for_each_string(element, visit);
  } else if (value.tag() == graph::Tag::Map) {
    for (const graph::MapEntry& entry : value.entries()) for_each_string(entry.value, visit);
  }
}

}  // namespace

std::string ExtrasEncoder::with_entity(Bytes stored, const EntityInput& entity, ExtrasMode mode) {
  is_import_ = mode == ExtrasMode::Import;
  std::string extras = entity.custom_attributes.is_null()
                           ? std::string(stored)
                           : with_custom_attributes(stored, entity.custom_attributes);
  if (mode == ExtrasMode::Update) return extras;
  const ExtrasEdit edit = is_import_ ? ExtrasEdit::Replace : ExtrasEdit::Add;
  if (!entity.labels.is_null() || !stored.empty())
    extras = with_labels(extras, entity.labels, edit);
  if (!entity.business_attributes.is_null() || !stored.empty()) {
    extras = with_business_attributes(extras, entity.business_attributes, edit);
  }
  if (is_import_) {
    const auto set = [&](graph::Symbol field, Bytes value) {
      if (!extras.empty() || !value.empty()) extras = graph::with_field(extras, field, value);
    };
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

std::string ExtrasEncoder::with_labels(Bytes stored, json::Value sent, ExtrasEdit edit) {
  std::set<std::string_view> labels;
  for (const std::string_view label : labels_in(edit == ExtrasEdit::Replace ? Bytes() : stored)) {
    checkpoint();
    labels.insert(labels.end(), label);
  }
  for (const json::Value label : sent.elements()) {
    if (!label.is_string()) {
      throw Error(Code::InvalidLabel, cat("label ", json::excerpt(label), " is not a string"));
    }
    check_word("label", label.text(), Code::LabelTooLong, Code::InvalidLabel);
    if (edit == ExtrasEdit::Remove) {
      labels.erase(label.text());
    } else {
      labels.insert(label.text());
    }
  }
  return with_extra(stored, extra::kLabels, encoded_strings(labels));
}

std::string ExtrasEncoder::with_custom_attributes(Bytes stored, json::Value sent) const {
  Arena arena;
  std::vector<graph::MapEntry> entries;
  for (const auto& [key, value] : sent.members()) {
    check_word("custom attribute", key, Code::CustomKeyTooLong, Code::InvalidCustomKey);
    if (value.is_null()) continue;
    const std::string text = value.is_string() ? std::string(value.text()) : json::dump(value);
    if (!is_import_ && utf16_length(text) > kLongestCustomValue) {
      throw Error(Code::CustomValueTooLong,
                  cat("custom attribute ", in_quotes(key), ": ", in_quotes(text),
                      " is longer than ", kLongestCustomValue, " characters"));
    }
    entries.push_back({key, arena.copy(encoded_string(text))});
  }
  return with_extra(stored, extra::kCustomAttributes, encoded_map(std::move(entries)));
}

std::string ExtrasEncoder::with_business_attributes(Bytes stored, json::Value sent,
                                                    ExtrasEdit edit) {
  const std::vector<graph::MapEntry> before =
      StoredValue(graph::find_field(stored, extra::kBusinessAttributes)).entries();
  std::vector<graph::MapEntry> entries;
  if (edit != ExtrasEdit::Replace) entries = before;
  Arena arena;
  for (const json::Member& member : sent.members()) {
    checkpoint();
    if (member.value.is_null() && edit != ExtrasEdit::Remove) continue;
    const types::Type& metadata =
        session_.types().require(member.key, types::Category::BusinessMetadata, Code::InvalidValue);
    const auto is_it = [&](const graph::MapEntry& entry) { return entry.key == member.key; };
    const auto old = std::ranges::find_if(before, is_it);
    const Bytes fields = old == before.end() ? Bytes() : StoredValue(old->value).fields();
    std::string value;
    graph::put_tag(value, graph::Tag::Struct);
    try {
      if (!member.value.is_null() && !member.value.is_object()) {
        throw Error(Code::InvalidValue, cat(json::excerpt(member.value), " is no object"));
      }
      value += edit == ExtrasEdit::Remove ? remaining_fields(metadata, member.value, fields)
                                          : merged_fields(metadata, member.value, fields, edit);
    } catch (const Error& error) {
      throw error.within(cat("business metadata ", in_quotes(member.key)));
    }
    std::erase_if(entries, is_it);
    if (value.size() > 1) entries.push_back({member.key, arena.copy(value)});
  }
  return with_extra(stored, extra::kBusinessAttributes, encoded_map(std::move(entries)));
}

void ExtrasEncoder::check_business_value(const types::Attribute& attribute, json::Value sent) {
  const std::string value = types::ValueEncoder().value(attribute, sent);
  if (holds_strings(*attribute.type)) check_strings(attribute, value);
}

std::string ExtrasEncoder::merged_fields(const types::Type& metadata, json::Value sent,
                                         Bytes stored, ExtrasEdit edit) {
  const bool merges = edit == ExtrasEdit::Add;
  std::string fields(merges ? stored : Bytes());
  std::set<std::string_view> applicable;
  for (const types::Attribute* attribute : entity_type_.business_attributes) {
    checkpoint();
    if (attribute->declarer != &metadata) continue;
    applicable.insert(attribute->name());
    const json::Value* given = sent.find(attribute->name());
    const Bytes before = graph::find_field(stored, attribute->symbol);
    if (given == nullptr && merges && !before.empty()) continue;
    std::string value;
    if (given != nullptr) value = types::ValueEncoder().value(*attribute, *given);
    if (value.empty()) {
      if (!attribute->def->is_optional && !is_import_) {
        throw Error(Code::MissingValue,
                    cat("attribute ", in_quotes(attribute->name()), ": a value is mandatory"));
      }
      if (merges && !before.empty()) types::put_default(value, *attribute);
    } else if (!before.empty() && types::equivalent(*attribute, value, before)) {
      value = before;
    } else if (!is_import_ && holds_strings(*attribute->type)) {
      check_strings(*attribute, value);
    }
    fields = graph::with_field(fields, attribute->symbol, value);
  }
  if (applicable.empty()) {
    throw Error(Code::InvalidValue, cat("it does not apply to ", entity_type_.name()));
  }
  for (const json::Member& member : sent.members()) {
    checkpoint();
    if (!applicable.contains(member.key)) ignored_.add(metadata, member.key);
  }
  return fields;
}

// Values can be removed even if their metadata has ceased to apply to the entity.
std::string ExtrasEncoder::remaining_fields(const types::Type& metadata, json::Value sent,
                                            Bytes stored) {
  std::string fields(sent.members().empty() ? Bytes() : stored);
  for (const json::Member& member : sent.members()) {
    checkpoint();
    if (const types::Attribute* attribute = metadata.attribute(member.key)) {
      fields = graph::with_field(fields, attribute->symbol, {});
    } else {
      ignored_.add(metadata, member.key);
    }
  }
  return fields;
}

// It takes the encoded value, in which a number that was sent for a string has become one.
void ExtrasEncoder::check_strings(const types::Attribute& attribute, Bytes value) {
  const types::Options& options = attribute.def->options;
  const std::optional<std::int64_t> longest =
      types::option::integer(options, types::option::kMaxStringLength);
  const std::string_view pattern = types::option::text(options, kValidPattern);
  try {
    for_each_string(value, [&](std::string_view text) {
      if (longest && std::cmp_greater(utf16_length(text), *longest)) {
        throw Error(Code::InvalidValue,
                    cat(in_quotes(text), " is longer than ", *longest, " characters"));
      }
      if (!pattern.empty() && !session_.matches_pattern(pattern, text)) {
        throw Error(Code::InvalidValue,
                    cat(in_quotes(text), " does not match the pattern ", in_quotes(pattern)));
      }
    });
  } catch (const Error& error) {
    throw error.within(cat("attribute ", in_quotes(attribute.name())));
  }
}

std::vector<std::string_view> labels_in(Bytes extras) {
  std::vector<std::string_view> labels;
  for (const Bytes label : StoredValue(graph::find_field(extras, extra::kLabels)).elements()) {
    labels.push_back(StoredValue(label).string());
  }
  return labels;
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
