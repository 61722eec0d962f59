#include "metagraph/types/value_json.h"

#include "metagraph/base/interrupt.h"
#include "metagraph/graph/values.h"
#include "metagraph/types/scalars.h"

namespace metagraph::types {
namespace {

using graph::StoredValue;

class ValueWriter {
 public:
  ValueWriter(const graph::Symbols& symbols, Arena& arena) : symbols_(symbols), arena_(arena) {}

  json::Value attribute(const DataType& type, Bytes stored, int depth) {
    if (stored.empty() && type.kind == Kind::Array && type.element->kind == Kind::Struct) {
      return json::Value::array({});
    }
    return value(type, stored, depth);
  }

  void add_attributes(json::Object& out, const Type& type, Bytes fields, int depth) {
    graph::FieldCursor cursor(fields);
    for (const Attribute& each : type.attributes) {
      if (!each.links.empty()) continue;
      out.add(each.name(), attribute(*each.type, cursor.seek(each.symbol), depth));
    }
  }

 private:
  json::Value value(const DataType& type, Bytes stored, int depth) {
    if (stored.empty() || type.kind <= Kind::Enum) return plain_json(stored, arena_);
    json::check_depth(depth);
    checkpoint();
    if (type.kind == Kind::Array) {
      json::Array array(arena_);
      for (const Bytes element : StoredValue(stored).elements()) {
        array.add(value(*type.element, element, depth + 1));
      }
      return array.value();
    }
    json::Object object(arena_, 2);
    if (type.kind == Kind::Map) {
      for (const graph::MapEntry& entry : StoredValue(stored).entries()) {
        object.add(entry.key, value(*type.element, entry.value, depth + 1));
      }
    } else if (type.kind == Kind::Struct) {
      json::Object attributes(arena_, type.named->attributes.size());
      add_attributes(attributes, *type.named, StoredValue(stored).fields(), depth + 1);
      object.add("typeName", type.named->name()).add("attributes", attributes.value());
    } else {
      const graph::InlineReference target = StoredValue(stored).reference();
      object.add("guid", json::guid(target.guid, arena_));
      object.add("typeName", symbols_.name(target.type));
    }
    return object.value();
  }

  const graph::Symbols& symbols_;
  Arena& arena_;
};

}  // namespace

json::Value value_json(const DataType& type, Bytes stored, const graph::Symbols& symbols,
                       Arena& arena) {
  return ValueWriter(symbols, arena).attribute(type, stored, 1);
}

void add_attributes(json::Object& out, const Type& type, Bytes fields,
                    const graph::Symbols& symbols, Arena& arena) {
  ValueWriter(symbols, arena).add_attributes(out, type, fields, 1);
}

}  // namespace metagraph::types
