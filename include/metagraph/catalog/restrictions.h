// The conditions of equality that a cursor is given.
#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "metagraph/base/bytes.h"
#include "metagraph/types/type.h"

namespace metagraph::catalog {

/// What a condition is about.
enum class Key : std::uint8_t {
  Guid,
  TypeName,
  QualifiedName,
  Name,
  Attribute,
  FromGuid,
  FromQualifiedName,
  ToGuid,
  ToQualifiedName,
  Tag,
};

struct Restriction {
  Key key = Key::Guid;
  std::string attribute;  ///< For Key::Attribute.
  /// One of them must match. A guid is its bytes and a name its text. An attribute's value is as it
  /// is stored, but a reference is its target's guid.
  std::set<std::string, std::less<>> values;
};

/// All must hold. A cursor starts from the first that it has an index for, or else scans.
using Restrictions = std::vector<Restriction>;

/// Admits the names of `type` and its subtypes.
Restriction family_of(Key key, const types::Type& type);

/// Whether `value` passes all the restrictions on `key`. A null passes none.
bool admits(std::span<const Restriction> restrictions, Key key, std::optional<Bytes> value);

}  // namespace metagraph::catalog
