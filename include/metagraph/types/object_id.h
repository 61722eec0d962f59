// References to entities, as documents write them.
#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "metagraph/base/json.h"
#include "metagraph/types/type.h"

namespace metagraph::types {

/// Names an entity by guid, or if that is empty by type and unique attributes.
struct ObjectId {
  std::string_view guid;
  std::string_view type_name;
  json::Value unique_attributes;

  /// A bare string is read as a guid. Throws Code::InvalidObjectId.
  static ObjectId read(json::Value value);

  /// For messages.
  std::string describe() const;
};

/// A guid that stands for an entity only within one document.
inline bool is_temporary(std::string_view guid) { return guid.starts_with('-'); }

/// A struct's attributes, whether it is written bare or as {typeName, attributes}.
json::Value struct_attributes(json::Value value);

/// Visits every reference within `value` with its declared type, passing over any part that has
/// the wrong shape.
void for_each_reference(const DataType& type, json::Value value,
                        const std::function<void(const DataType&, json::Value)>& visit);

}  // namespace metagraph::types
