#include "metagraph/catalog/records.h"

#include "metagraph/base/error.h"
#include "metagraph/base/text.h"
#include "metagraph/graph/values.h"

namespace metagraph::catalog {

std::optional<std::string_view> text_of(const types::Attribute* attribute,
                                        const graph::Record& record) {
  if (attribute == nullptr) return std::nullopt;
  const graph::StoredValue value(graph::find_field(record.attributes, attribute->symbol));
  if (value.tag() != graph::Tag::String) return std::nullopt;
  return value.string();
}

std::optional<std::string_view> qualified_name(const types::Type& type,
                                               const graph::Record& record) {
  return text_of(type.attribute("qualifiedName"), record);
}

std::optional<std::string_view> name_of(const types::Type& type, const graph::Record& record) {
  return text_of(type.attribute("name"), record);
}

std::optional<std::string_view> display_text(const types::Type& type, const graph::Record& record) {
  for (const types::Attribute* attribute : type.display_attributes) {
    if (const std::optional<std::string_view> text = text_of(attribute, record)) return text;
  }
  return std::nullopt;
}

std::vector<Guid> soft_targets(const types::Attribute& attribute, const graph::Record& record) {
  const Bytes stored = graph::find_field(record.attributes, attribute.symbol);
  std::vector<Bytes> values{stored};
  if (attribute.type->kind == types::Kind::Array) values = graph::StoredValue(stored).elements();
  if (attribute.type->kind == types::Kind::Map) {
    for (const graph::MapEntry& entry : graph::StoredValue(stored).entries()) {
      values.push_back(entry.value);
    }
  }
  std::vector<Guid> guids;
  for (const Bytes value : values) {
    const graph::StoredValue each(value);
    if (each.tag() == graph::Tag::Reference) guids.push_back(each.reference().guid);
  }
  return guids;
}

void for_each_business_metadata(
    const types::Type& type, const graph::Record& record,
    const std::function<void(std::string_view, const BusinessValues&)>& visit) {
  const Bytes stored = graph::find_field(record.extras, graph::extra::kBusinessAttributes);
  for (const auto& [name, fields] : graph::StoredValue(stored).entries()) {
    BusinessValues values;
    for (const types::Attribute* attribute : type.business_attributes) {
      if (attribute->declarer->name() != name) continue;
      const Bytes value = graph::find_field(graph::StoredValue(fields).fields(), attribute->symbol);
      if (!value.empty()) values.emplace_back(attribute, value);
    }
    if (!values.empty()) visit(name, values);
  }
}

std::string describe(const types::Type& type, const graph::Record& record) {
  const std::string guid = record.guid.to_string();
  return cat(type.name(), ' ', in_quotes(qualified_name(type, record).value_or(guid)));
}

void throw_no_entity(const Guid& guid) {
  throw Error(Code::EntityNotFound, cat("no entity has the guid ", guid.to_string()));
}

}  // namespace metagraph::catalog
