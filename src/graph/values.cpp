#include "metagraph/graph/values.h"

#include <algorithm>
#include <bit>

namespace metagraph::graph {

void put_tag(std::string& out, Tag tag) { out += static_cast<char>(tag); }

void put_boolean(std::string& out, bool value) { put_tag(out, value ? Tag::True : Tag::False); }

void put_integer(std::string& out, std::int64_t value) {
  put_tag(out, Tag::Integer);
  put_signed(out, value);
}

void put_float(std::string& out, float value) {
  put_tag(out, Tag::Float);
  put_varint(out, std::bit_cast<std::uint32_t>(value));
}

void put_double(std::string& out, double value) {
  put_tag(out, Tag::Double);
  put_varint(out, std::bit_cast<std::uint64_t>(value));
}

void put_string(std::string& out, std::string_view text) {
  put_tag(out, Tag::String);
  out += text;
}

void put_reference(std::string& out, const InlineReference& reference) {
  put_tag(out, Tag::Reference);
  out += reference.guid.bytes();
  put_symbol(out, reference.type);
}

void put_map(std::string& out, std::vector<MapEntry> entries) {
  std::ranges::stable_sort(entries, {}, &MapEntry::key);
  put_tag(out, Tag::Map);
  for (std::size_t i = 0; i < entries.size(); ++i) {
    if (i + 1 < entries.size() && entries[i + 1].key == entries[i].key) continue;
    put_sized(out, entries[i].key);
    put_sized(out, entries[i].value);
  }
}

Tag StoredValue::tag() const {
  if (bytes_.empty()) return Tag::Null;
  const auto tag = static_cast<Tag>(bytes_[0]);
  if (tag == Tag::Null || tag > Tag::Reference) throw_damaged("a value has an unknown tag");
  return tag;
}

Bytes StoredValue::payload(Tag expected) const {
  if (tag() != expected) throw_damaged("a value does not have its attribute's type");
  return bytes_.substr(1);
}

std::int64_t StoredValue::integer() const {
  return ByteReader(payload(Tag::Integer)).signed_varint();
}

float StoredValue::single_precision() const {
  return std::bit_cast<float>(static_cast<std::uint32_t>(ByteReader(payload(Tag::Float)).varint()));
}

double StoredValue::double_precision() const {
  return std::bit_cast<double>(ByteReader(payload(Tag::Double)).varint());
}

InlineReference StoredValue::reference() const {
  ByteReader reader(payload(Tag::Reference));
  return {Guid::from_bytes(reader.take(Guid::kSize)), read_symbol(reader)};
}

std::vector<Bytes> StoredValue::elements() const {
  std::vector<Bytes> elements;
  if (bytes_.empty()) return elements;
  for (ByteReader reader(payload(Tag::Array)); !reader.done();) elements.push_back(reader.sized());
  return elements;
}

std::vector<MapEntry> StoredValue::entries() const {
  std::vector<MapEntry> entries;
  if (bytes_.empty()) return entries;
  for (ByteReader reader(payload(Tag::Map)); !reader.done();) {
    entries.push_back({reader.sized(), reader.sized()});
  }
  return entries;
}

void put_field(std::string& out, Symbol name, Bytes value) {
  if (value.empty()) return;
  put_symbol(out, name);
  put_sized(out, value);
}

void FieldCursor::advance() {
  name_ = reader_.done() ? kEndOfFields : read_symbol(reader_);
  value_ = name_ == kEndOfFields ? Bytes() : reader_.sized();
}

Bytes FieldCursor::seek(Symbol name) {
  while (name_ < name) advance();
  if (name_ != name) return {};
  const Bytes value = value_;
  advance();
  return value;
}

void FieldCursor::copy_before(Symbol name, std::string& out) {
  for (; name_ < name; advance()) put_field(out, name_, value_);
}

std::string with_field(Bytes fields, Symbol name, Bytes value) {
  std::string out;
  FieldCursor cursor(fields);
  cursor.copy_before(name, out);
  cursor.seek(name);
  put_field(out, name, value);
  cursor.copy_before(kEndOfFields, out);
  return out;
}

}  // namespace metagraph::graph
