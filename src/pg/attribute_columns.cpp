#include "metagraph/pg/attribute_columns.h"

#include "metagraph/base/text.h"
#include "metagraph/catalog/links.h"
#include "metagraph/graph/values.h"
#include "metagraph/types/value_json.h"

namespace metagraph::pg {
namespace {

using graph::StoredValue;
using types::Kind;

struct SqlType {
  Oid single;
  Oid array;
};

SqlType sql_type(Kind kind) {
  switch (kind) {
    case Kind::Boolean:
      return {BOOLOID, BOOLARRAYOID};
    case Kind::Byte:
    case Kind::Short:
      return {INT2OID, INT2ARRAYOID};
    case Kind::Int:
      return {INT4OID, INT4ARRAYOID};
    case Kind::Long:
      return {INT8OID, INT8ARRAYOID};
    case Kind::Float:
      return {FLOAT4OID, FLOAT4ARRAYOID};
    case Kind::Double:
      return {FLOAT8OID, FLOAT8ARRAYOID};
    case Kind::BigInteger:
    case Kind::BigDecimal:
      return {NUMERICOID, NUMERICARRAYOID};
    case Kind::String:
    case Kind::Enum:
      return {TEXTOID, TEXTARRAYOID};
    case Kind::Date:
      return {TIMESTAMPTZOID, TIMESTAMPTZARRAYOID};
    case Kind::Reference:
      return {UUIDOID, UUIDARRAYOID};
    default:
      return {JSONBOID, JSONBOID};
  }
}

Field scalar_field(Kind kind, Bytes stored) {
  if (stored.empty()) return {};
  const StoredValue value(stored);
  switch (kind) {
    case Kind::Boolean:
      return value.tag() == graph::Tag::True;
    case Kind::Byte:
    case Kind::Short:
      return Made{Int16GetDatum(value.integer())};
    case Kind::Int:
      return static_cast<std::int32_t>(value.integer());
    case Kind::Long:
      return value.integer();
    case Kind::Float:
      return Made{Float4GetDatum(value.single_precision())};
    case Kind::Double:
      return value.double_precision();
    case Kind::BigInteger:
    case Kind::BigDecimal:
      return Made{guarded([digits = value.decimal()] {
        return DirectFunctionCall3(numeric_in,
                                   CStringGetDatum(pnstrdup(digits.data(), digits.size())),
                                   ObjectIdGetDatum(InvalidOid), Int32GetDatum(-1));
      })};
    case Kind::Date:
      return Instant::from_ms(value.integer());
    case Kind::Reference:
      return value.reference().guid;
    default:
      return value.string();
  }
}

Field array_field(std::span<const Field> elements, Kind kind, Arena& arena) {
  const Oid type = sql_type(kind).single;
  return Made{guarded([&] {
    ArrayBuildState* state = initArrayResult(type, CurrentMemoryContext, false);
    for (const Field& element : elements) {
      CHECK_FOR_INTERRUPTS();
      accumArrayResult(state, element.datum(arena), element.is_null(), type, CurrentMemoryContext);
    }
    return makeArrayResult(state, CurrentMemoryContext);
  })};
}

}  // namespace

Oid column_type(const types::Attribute& attribute) {
  const types::DataType& type = *attribute.type;
  return type.kind == Kind::Array ? sql_type(type.element->kind).array : sql_type(type.kind).single;
}

const types::Attribute* shown_attribute(const types::Type& type, const Column& column) {
  const types::Attribute* attribute = type.attribute(column.attribute);
  if (attribute != nullptr && column_type(*attribute) != column.type) {
    throw Error(Code::StaleView,
                cat("column ", in_quotes(column.name), " cannot show attribute ",
                    in_quotes(column.attribute), " of ", type.name(), ", whose type is now ",
                    attribute->type->name),
                "Drop the view with metagraph.drop_view(), and create it again.");
  }
  return attribute;
}

AttributeColumn::AttributeColumn(catalog::Session& session,
                                 const catalog::EntitySelection& selection, const Column& column,
                                 std::span<const graph::Record> records, Arena& arena)
    : types_(session.types()),
      attribute_(shown_attribute(types_.require(selection.type.value()), column)),
      type_(column.type),
      records_(records) {
  if (attribute_ != nullptr && !attribute_->links.empty()) {
    targets_ = catalog::read_targets(session, records, *attribute_, selection.deleted, arena);
  }
}

Field AttributeColumn::reference_field(std::span<const catalog::Target> targets,
                                       Arena& arena) const {
  if (type_ == UUIDARRAYOID) {
    std::vector<Field> guids;
    for (const catalog::Target& target : targets) guids.emplace_back(target.guid);
    return array_field(guids, Kind::Reference, arena);
  }
  if (targets.empty()) return {};
  if (catalog::is_single(*attribute_)) return targets[0].guid;
  json::Object map(arena, targets.size());
  for (const auto& [guid, key] : targets) map.add(key, json::guid(guid, arena));
  return map.value();
}

Field AttributeColumn::field(std::size_t record, Arena& arena) const {
  if (attribute_ == nullptr) return {};
  if (!attribute_->links.empty()) return reference_field(targets_[record], arena);
  const Bytes stored = catalog::inherited_value(types_, records_[record], *attribute_);
  if (stored.empty()) return {};
  const types::DataType& type = *attribute_->type;
  if (type_ == JSONBOID) return types::value_json(type, stored, types_.symbols(), arena);
  if (type.kind != Kind::Array) return scalar_field(type.kind, stored);
  std::vector<Field> elements;
  for (const Bytes element : StoredValue(stored).elements()) {
    elements.push_back(scalar_field(type.element->kind, element));
  }
  return array_field(elements, type.element->kind, arena);
}

}  // namespace metagraph::pg
