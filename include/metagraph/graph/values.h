// The encoding of attribute values.
//
// A value is a tag byte and a payload that runs to the value's end; no bytes at all mean null.
// The encoding is canonical: equal values of one type have equal bytes.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "metagraph/base/bytes.h"
#include "metagraph/base/guid.h"
#include "metagraph/graph/symbols.h"

namespace metagraph::graph {

enum class Tag : std::uint8_t {
  Null,
  False,
  True,
  Integer,
  Float,
  Double,
  Decimal,  ///< Digits, as in JSON.
  String,
  Array,      ///< Sized values.
  Map,        ///< Sized keys, in order, each followed by a sized value.
  Struct,     ///< Fields.
  Reference,  ///< A guid and a type, with no edge.
};

struct InlineReference {
  Guid guid;
  Symbol type = Symbol::None;
};

struct MapEntry {
  std::string_view key;
  Bytes value;
};

void put_tag(std::string& out, Tag tag);
void put_boolean(std::string& out, bool value);
void put_integer(std::string& out, std::int64_t value);
void put_float(std::string& out, float value);
void put_double(std::string& out, double value);
void put_string(std::string& out, std::string_view text);
void put_reference(std::string& out, const InlineReference& reference);
/// Sorts the entries. Of two with one key, the later counts.
void put_map(std::string& out, std::vector<MapEntry> entries);

/// Reads a value. Each accessor throws Code::DamagedData unless the tag fits.
class StoredValue {
 public:
  explicit StoredValue(Bytes bytes) : bytes_(bytes) {}

  Tag tag() const;
  std::int64_t integer() const;
  float single_precision() const;
  double double_precision() const;
  std::string_view decimal() const { return payload(Tag::Decimal); }
  std::string_view string() const { return payload(Tag::String); }
  InlineReference reference() const;
  /// These three read null as empty.
  std::vector<Bytes> elements() const;
  std::vector<MapEntry> entries() const;
  Bytes fields() const { return bytes_.empty() ? Bytes() : payload(Tag::Struct); }

 private:
  Bytes payload(Tag expected) const;

  Bytes bytes_;
};

// Fields are values by name: each is a symbol and a sized value, in order of their symbols.
// A null value has no field.

/// Sorts after every name.
constexpr Symbol kEndOfFields{~0U};

/// `name` must sort after the fields already in `out`.
void put_field(std::string& out, Symbol name, Bytes value);

/// Looks up fields in one pass.
class FieldCursor {
 public:
  explicit FieldCursor(Bytes fields) : reader_(fields) { advance(); }

  /// The value called `name`, or null. Names must be asked for in rising order.
  Bytes seek(Symbol name);
  /// Appends to `out` the fields before `name` that seek() has neither returned nor passed.
  void copy_before(Symbol name, std::string& out);

 private:
  void advance();

  ByteReader reader_;
  Symbol name_ = Symbol::None;  // Of the next field.
  Bytes value_;
};

inline Bytes find_field(Bytes fields, Symbol name) { return FieldCursor(fields).seek(name); }

/// `fields` with `name` set to `value`.
std::string with_field(Bytes fields, Symbol name, Bytes value);

}  // namespace metagraph::graph
