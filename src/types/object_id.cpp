#include "metagraph/types/object_id.h"

#include "metagraph/base/error.h"
#include "metagraph/base/interrupt.h"
#include "metagraph/base/json_text.h"
#include "metagraph/base/text.h"

namespace metagraph::types {

ObjectId ObjectId::read(json::Value value) {
  const ObjectId id{value.is_string() ? value.text() : value["guid"].text(),
                    value["typeName"].text(), value["uniqueAttributes"]};
  if (id.guid.empty() && (id.type_name.empty() || id.unique_attributes.members().empty())) {
    throw Error(Code::InvalidObjectId, cat(json::excerpt(value), " is not a reference"),
                R"(Write {"guid": ...} or {"typeName": ..., "uniqueAttributes": {...}}.)");
  }
  return id;
}

std::string ObjectId::describe() const {
  if (!guid.empty()) return cat("entity ", in_quotes(guid));
  return cat(abridged(type_name), ' ', json::excerpt(unique_attributes));
}

json::Value struct_attributes(json::Value value) {
  const json::Value* wrapped = value.find("attributes");
  if (wrapped == nullptr || value.find("typeName") == nullptr) return value;
  return wrapped->is_object() || wrapped->is_null() ? *wrapped : value;
}

void for_each_reference(const DataType& type, json::Value value,
                        const std::function<void(const DataType&, json::Value)>& visit) {
  if (!type.holds_references || value.is_null()) return;
  checkpoint();
  if (type.kind == Kind::Reference) {
    visit(type, value);
  } else if (type.kind == Kind::Array) {
    for (const json::Value element : value.elements()) {
      for_each_reference(*type.element, element, visit);
    }
  } else if (type.kind == Kind::Map) {
    for (const json::Member& member : value.members()) {
      for_each_reference(*type.element, member.value, visit);
    }
  } else {
    for (const json::Member& member : struct_attributes(value).members()) {
      if (const Attribute* attribute = type.named->attribute(member.key)) {
        for_each_reference(*attribute->type, member.value, visit);
      }
    }
  }
}

}  // namespace metagraph::types
