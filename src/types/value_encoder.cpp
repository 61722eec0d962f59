#include "metagraph/types/value_encoder.h"

#include <algorithm>
#include <unordered_set>
#include <utility>

#include "metagraph/base/interrupt.h"
#include "metagraph/base/json_text.h"
#include "metagraph/base/text.h"
#include "metagraph/types/object_id.h"
#include "metagraph/types/scalars.h"

namespace metagraph::types {
namespace {

using graph::StoredValue;
using graph::Tag;

constexpr std::size_t kMostIgnoredNames = 20;

bool is_empty_map(Bytes value) { return value.size() == 1 && StoredValue(value).tag() == Tag::Map; }

bool same_members(Bytes a, Bytes b) {
  if (a.size() != b.size()) return false;
  std::vector<Bytes> left = StoredValue(a).elements();
  std::vector<Bytes> right = StoredValue(b).elements();
  std::ranges::sort(left);
  std::ranges::sort(right);
  return left == right;
}

// Atlas's API has these for a term's assignment, but its model gives that attribute another enum.
bool is_assignment_status(const Attribute& attribute, json::Value sent) {
  constexpr std::array<std::string_view, 4> kStatuses{"DISCOVERED", "PROPOSED", "IMPORTED",
                                                      "VALIDATED"};
  return attribute.declarer->name() == "AtlasGlossarySemanticAssignment" &&
         attribute.name() == "status" && std::ranges::count(kStatuses, sent.text()) > 0;
}

void check_size(const std::string& encoded) {
  if (encoded.size() > kMaxStoredSize) {
    throw Error(Code::LimitExceeded,
                cat("the attributes take more than ", kMaxStoredSize >> 20U, " MB"));
  }
}

}  // namespace

void IgnoredAttributes::add(const Type& type, std::string_view name) {
  Names& names = by_type_[type.name()];
  names.first.insert(abridged(name));
  if (names.first.size() > kMostIgnoredNames) {
    names.first.erase(std::prev(names.first.end()));
    names.has_more = true;
  }
}

bool equivalent(const Attribute& attribute, Bytes a, Bytes b) {
  if (a == b) return true;
  if (attribute.def->cardinality == Cardinality::Set) return same_members(a, b);
  return (a.empty() && is_empty_map(b)) || (b.empty() && is_empty_map(a));
}

void check_element_count(const AttributeDef& def, std::size_t count) {
  if (def.cardinality == Cardinality::Single) return;
  if (std::cmp_less(count, def.min_count)) {
    throw Error(Code::InvalidValue, cat("it has ", count, " elements and needs ", def.min_count));
  }
  if (def.max_count > 0 && std::cmp_greater(count, def.max_count)) {
    throw Error(Code::InvalidValue, cat("it has ", count, " elements and allows ", def.max_count));
  }
}

std::string ValueEncoder::fields(const Type& type, json::Value sent, Bytes stored, bool is_new) {
  path_.clear();
  sent_by_attribute_.clear();
  std::string out;
  put_fields(out, type, sent, stored, is_new);
  return out;
}

std::string ValueEncoder::value(const Attribute& attribute, json::Value sent) {
  path_.assign(1, std::string_view(attribute.name()));
  std::string out;
  put_attribute(out, attribute, sent, {});
  return out;
}

void ValueEncoder::put_fields(std::string& out, const Type& type, json::Value sent, Bytes stored,
                              bool is_new) {
  const std::size_t frame = sent_by_attribute_.size();
  sent_by_attribute_.resize(frame + type.attributes.size());
  for (const json::Member& member : sent.members()) {
    checkpoint();
    if (const Attribute* attribute = type.attribute(member.key)) {
      sent_by_attribute_[frame + (attribute - type.attributes.data())] = &member.value;
    } else if (rules_.ignored != nullptr) {
      rules_.ignored->add(type, member.key);
    }
  }

  const bool fills_defaults = is_new && !sent.members().empty();
  graph::FieldCursor stored_fields(stored);
  std::string encoded;
  for (std::size_t i = 0; i < type.attributes.size(); ++i) {
    const Attribute& attribute = type.attributes[i];
    if (!attribute.links.empty()) continue;
    const json::Value* given = sent_by_attribute_[frame + i];
    stored_fields.copy_before(attribute.symbol, out);
    const Bytes before = stored_fields.seek(attribute.symbol);
    path_.emplace_back(std::string_view(attribute.name()));
    encoded.clear();
    if (given != nullptr) put_attribute(encoded, attribute, *given, before);

    const bool cleared = given != nullptr && encoded.empty() && !given->is_array();
    const bool lacking = given == nullptr && (is_new || !rules_.partial);
    if (!attribute.def->is_optional && rules_.require_mandatory && (cleared || lacking)) {
      fail(Code::MissingValue, "a value is mandatory");
    }
    // A null over a null is no change, or an entity that is read and sent back would gain zeros.
    const bool resets = cleared && !rules_.keep_nulls && (is_new || !before.empty());
    if (resets || (given == nullptr && fills_defaults && before.empty())) {
      put_default(encoded, attribute);
    }
    const bool keeps = (given == nullptr && encoded.empty()) ||
                       (!is_new && equivalent(attribute, encoded, before));
    graph::put_field(out, attribute.symbol, keeps ? before : Bytes(encoded));
    check_size(out);
    path_.pop_back();
  }
  stored_fields.copy_before(graph::kEndOfFields, out);
  sent_by_attribute_.resize(frame);
}

void ValueEncoder::put_attribute(std::string& out, const Attribute& attribute, json::Value sent,
                                 Bytes stored) {
  const DataType& type = *attribute.type;
  const bool appends = rules_.partial && attribute.appends_on_partial_update;
  if (type.kind == Kind::Array && sent.is_array()) {
    put_array(out, type, sent, attribute.def, appends ? stored : Bytes());
  } else if (type.kind == Kind::Map && sent.is_object()) {
    put_map(out, type, sent, stored, appends);
  } else if (type.kind == Kind::Enum && is_assignment_status(attribute, sent)) {
    graph::put_string(out, sent.text());
  } else {
    put_value(out, type, sent, stored);
  }
}

void ValueEncoder::put_value(std::string& out, const DataType& type, json::Value sent,
                             Bytes stored) {
  if (sent.is_null()) return;
  checkpoint();
  switch (type.kind) {
    case Kind::Array:
      if (!sent.is_array()) reject(type, sent);
      put_array(out, type, sent, nullptr, {});
      break;
    case Kind::Map:
      if (!sent.is_object()) reject(type, sent);
      put_map(out, type, sent, stored, false);
      break;
    case Kind::Struct:
      if (!sent.is_object()) reject(type, sent);
      graph::put_tag(out, Tag::Struct);
      put_fields(out, *type.named, struct_attributes(sent), StoredValue(stored).fields(),
                 stored.empty());
      break;
    case Kind::Reference:
      if (!rules_.resolve) fail(Code::InvalidValue, "a reference cannot be used here");
      if (const auto target = rules_.resolve(sent)) graph::put_reference(out, *target);
      break;
    default:
      if (!put_scalar(out, type, sent)) reject(type, sent);
  }
}

void ValueEncoder::put_array(std::string& out, const DataType& type, json::Value sent,
                             const AttributeDef* def, Bytes kept) {
  const bool is_set = def != nullptr && def->cardinality == Cardinality::Set;
  const std::size_t start = out.size();
  std::unordered_set<std::string> members;
  std::size_t count = 0;
  const auto append = [&](Bytes element) {
    if (element.empty() || (is_set && !members.emplace(element).second)) return;
    put_sized(out, element);
    check_size(out);
    ++count;
  };

  graph::put_tag(out, Tag::Array);
  for (const Bytes element : StoredValue(kept).elements()) append(element);
  std::string element;
  for (std::size_t i = 0; i < sent.elements().size(); ++i) {
    path_.emplace_back(i);
    element.clear();
    put_value(element, *type.element, sent.elements()[i], {});
    append(element);
    path_.pop_back();
  }
  if (def == nullptr) return;
  check_count(*def, count);
  // An array of structs reads as [] when it is not set, so both must be stored alike.
  if (count == 0 && type.element->kind == Kind::Struct) out.resize(start);
}

void ValueEncoder::put_map(std::string& out, const DataType& type, json::Value sent, Bytes stored,
                           bool keep_others) {
  const std::vector<graph::MapEntry> before = StoredValue(stored).entries();
  std::vector<graph::MapEntry> entries;
  if (keep_others) entries = before;
  Arena values;
  std::string encoded;
  for (const json::Member& member : sent.members()) {
    path_.emplace_back(MapKey{member.key});
    const json::Value key = json::Value::string(member.key);
    if (type.key->kind <= Kind::Enum && !put_scalar(encoded, *type.key, key))
      reject(*type.key, key);
    const auto old = std::ranges::lower_bound(before, member.key, {}, &graph::MapEntry::key);
    encoded.clear();
    put_value(encoded, *type.element, member.value,
              old != before.end() && old->key == member.key ? old->value : Bytes());
    entries.push_back({member.key, values.copy(encoded)});
    path_.pop_back();
  }
  graph::put_map(out, std::move(entries));
}

void ValueEncoder::check_count(const AttributeDef& def, std::size_t count) const {
  try {
    check_element_count(def, count);
  } catch (const Error& error) {
    fail(error.code(), error.message());
  }
}

void ValueEncoder::reject(const DataType& type, json::Value sent) const {
  fail(type.kind == Kind::Struct ? Code::InvalidStruct : Code::InvalidValue,
       cat(json::excerpt(sent), " is not a valid ", type.name), accepted_forms(type));
}

void ValueEncoder::fail(Code code, std::string_view problem, std::string hint) const {
  std::string path;
  for (const Step& step : path_) {
    if (const auto* name = std::get_if<std::string_view>(&step)) {
      path += cat(path.empty() ? "" : ".", *name);
    } else if (const auto* index = std::get_if<std::size_t>(&step)) {
      path += cat('[', *index, ']');
    } else {
      path += cat('[', abridged(std::get<MapKey>(step).text), ']');
    }
  }
  throw Error(code, cat("attribute ", in_quotes(path), ": ", problem), std::move(hint));
}

}  // namespace metagraph::types
