#include "metagraph/search/field.h"

#include <algorithm>
#include <set>

#include "metagraph/base/error.h"
#include "metagraph/base/text.h"
#include "metagraph/catalog/records.h"
#include "metagraph/graph/values.h"
#include "metagraph/types/names.h"

namespace metagraph::search {
namespace {

using Source = Field::Source;
using types::Category;
using types::Kind;

enum Owners : std::uint8_t { Entities = 1, Tags = 2, Relationships = 4, Everything = 7 };

struct SystemField {
  std::string_view name;
  Source source;
  Kind kind;  // Arrays and maps hold strings.
  Depth depth;
  int owners;
};

constexpr auto kSystemFields = std::to_array<SystemField>({
    {"__guid", Source::Guid, Kind::String, Depth::Record, Entities | Relationships},
    {"__typeName", Source::TypeName, Kind::String, Depth::Listing, Everything},
    {"__state", Source::State, Kind::String, Depth::Listing, Entities | Relationships},
    {"__entityStatus", Source::State, Kind::String, Depth::Listing, Tags},
    {"__timestamp", Source::CreatedAt, Kind::Date, Depth::Record, Everything},
    {"__modificationTimestamp", Source::UpdatedAt, Kind::Date, Depth::Record, Everything},
    {"__createdBy", Source::CreatedBy, Kind::String, Depth::Record, Everything},
    {"__modifiedBy", Source::UpdatedBy, Kind::String, Depth::Record, Everything},
    {"__isIncomplete", Source::IsIncomplete, Kind::Boolean, Depth::Record, Entities},
    {"__labels", Source::Labels, Kind::Array, Depth::Record, Entities},
    {"__customAttributes", Source::CustomAttributes, Kind::Map, Depth::Record, Entities},
    {"__classificationNames", Source::TagNames, Kind::Array, Depth::Marks, Entities},
    {"__propagatedClassificationNames", Source::PropagatedTagNames, Kind::Array, Depth::Marks,
     Entities},
    {"__classificationsText", Source::TagText, Kind::String, Depth::Marks, Entities},
    {"__historicalGuids", Source::FormerGuids, Kind::Array, Depth::Record, Entities},
    {"__pendingTasks", Source::PendingTasks, Kind::Array, Depth::Listing, Entities},
});

const types::DataType* system_type(Kind kind) {
  static const auto* const text = new types::DataType{Kind::String, "string"};
  static const auto* const all =
      new std::array<types::DataType, 5>{{*text,
                                          {Kind::Date, "date"},
                                          {Kind::Boolean, "boolean"},
                                          {Kind::Array, "array<string>", nullptr, nullptr, text},
                                          {Kind::Map, "map<string,string>", nullptr, text, text}}};
  return std::ranges::find(*all, kind, &types::DataType::kind);
}

Owners owners_of(const types::Type* owner) {
  if (owner == nullptr || owner->def.category == Category::Entity) return Entities;
  return owner->def.category == Category::Classification ? Tags : Relationships;
}

// Where the directory has an attribute of this name, if it does.
auto column_for(std::string_view name) {
  using Row = catalog::DirectoryRow;
  return name == "name"            ? &Row::name
         : name == "qualifiedName" ? &Row::qualified_name
         : name == "owner"         ? &Row::owner
                                   : nullptr;
}

Field attribute_field(const types::Attribute& attribute) {
  const bool is_in_row =
      attribute.type->kind == Kind::String && column_for(attribute.name()) != nullptr;
  return {Source::Attribute, attribute.name(), attribute.type, &attribute,
          is_in_row ? Depth::Row : Depth::Record};
}

Bytes text_value(std::optional<std::string_view> text, std::string& out) {
  if (text) graph::put_string(out, *text);
  return out;
}

Bytes attribute_value(const types::Attribute& attribute, const Subject& subject, std::string& out) {
  if (subject.tagging != nullptr) {
    return graph::find_field(subject.tagging->attributes, attribute.symbol);
  }
  if (subject.edge != nullptr) return graph::find_field(subject.edge->attributes, attribute.symbol);
  if (subject.record != nullptr) {
    return graph::find_field(subject.record->attributes, attribute.symbol);
  }
  return text_value(subject.row->*column_for(attribute.name()), out);
}

Bytes business_value(const types::Attribute& wanted, const Subject& subject) {
  Bytes found;
  catalog::for_each_business_metadata(
      *subject.type, *subject.record, [&](std::string_view, const catalog::BusinessValues& values) {
        for (const auto& [attribute, value] : values) {
          if (attribute->declarer == wanted.declarer && attribute->symbol == wanted.symbol) {
            found = value;
          }
        }
      });
  return found;
}

std::string_view state_of(const Subject& subject) {
  using graph::SourceState;
  if (subject.tagging != nullptr && subject.tagging->source_state == SourceState::Purged) {
    return "PURGED";
  }
  const bool deleted = subject.tagging != nullptr
                           ? subject.tagging->source_state == SourceState::Deleted
                       : subject.edge != nullptr ? subject.edge->deleted
                                                 : subject.is_deleted();
  return deleted ? "DELETED" : "ACTIVE";
}

const graph::Stamp& stamp_of(const Subject& subject, bool of_creation) {
  const auto pick = [&](const auto* element) -> const graph::Stamp& {
    return of_creation ? element->created : element->updated;
  };
  if (subject.tagging != nullptr) return pick(subject.tagging);
  return subject.edge != nullptr ? pick(subject.edge) : pick(subject.record);
}

Bytes tag_names(const catalog::Marks& marks, bool direct, const types::Registry& types,
                std::string& out) {
  std::set<std::string_view> names;
  for (const catalog::HeldTag& tag : marks.tags) {
    if (tag.is_shown && tag.is_direct == direct)
      names.insert(types.at(tag.tagging->id.type).name());
  }
  if (!names.empty()) graph::put_tag(out, graph::Tag::Array);
  for (const std::string_view name : names) {
    std::string element;
    put_sized(out, text_value(name, element));
  }
  return out;
}

// The names of the tags, each followed by the strings in its attributes.
Bytes tag_text(const catalog::Marks& marks, const types::Registry& types, std::string& out) {
  std::string text;
  const auto add = [&](const catalog::WeightedText& each) {
    (text += text.empty() ? "" : " ") += each.text;
  };
  for (const catalog::HeldTag& tag : marks.tags) {
    if (!tag.is_shown) continue;
    const types::Type& type = types.at(tag.tagging->id.type);
    add({type.name()});
    for (const types::Attribute& attribute : type.attributes) {
      catalog::for_each_text(graph::find_field(tag.tagging->attributes, attribute.symbol), 0, add);
    }
  }
  return text.empty() ? Bytes() : text_value(text, out);
}

}  // namespace

std::optional<std::string_view> Subject::name() const {
  return record != nullptr ? catalog::name_of(*type, *record) : row->name;
}

std::optional<std::string_view> Subject::qualified_name() const {
  return record != nullptr ? catalog::qualified_name(*type, *record) : row->qualified_name;
}

const types::DataType& Field::member_type() const {
  if (type->kind == Kind::Array) return *type->element;
  const bool is_plain_map = type->kind == Kind::Map && type->element->kind <= Kind::Enum;
  return is_plain_map ? *system_type(Kind::String) : *type;
}

std::optional<Field> field_named(const types::Registry& types, const types::Type* owner,
                                 std::string_view name) {
  if (const types::Attribute* own = owner != nullptr ? owner->attribute(name) : nullptr) {
    return attribute_field(*own);
  }
  const auto* system = std::ranges::find(kSystemFields, name, &SystemField::name);
  if (system != kSystemFields.end() && (system->owners & owners_of(owner)) != 0) {
    return Field{system->source, std::string(name), system_type(system->kind), nullptr,
                 system->depth};
  }
  const std::size_t dot = name.find('.');
  const types::Type* prefix = dot == name.npos ? nullptr : types.find(name.substr(0, dot));
  const types::Attribute* attribute =
      prefix != nullptr ? prefix->attribute(name.substr(dot + 1)) : nullptr;
  if (attribute == nullptr) return std::nullopt;
  if (prefix->def.category == Category::BusinessMetadata && owners_of(owner) == Entities) {
    return Field{Source::BusinessAttribute, std::string(name), attribute->type, attribute};
  }
  // Atlas also names an attribute after the type that declares it, as in "Asset.owner".
  if (owner == nullptr || !owner->is_a(*prefix)) return std::nullopt;
  return attribute_field(*owner->attribute(attribute->name()));
}

Field require_field(const types::Registry& types, const types::Type* owner, std::string_view name) {
  if (std::optional<Field> field = field_named(types, owner, name)) return *std::move(field);
  std::vector<std::string_view> names;
  for (const SystemField& each : kSystemFields) {
    if ((each.owners & owners_of(owner)) != 0) names.push_back(each.name);
  }
  if (owner == nullptr) {
    const std::string hint = types::did_you_mean(name, names);
    throw Error(Code::UnknownAttribute, cat(in_quotes(name), " is not an attribute of every type"),
                hint.empty() ? "Name a type that has it, such as Asset." : hint);
  }
  for (const types::Attribute& each : owner->attributes) names.emplace_back(each.name());
  throw Error(Code::UnknownAttribute, cat(owner->name(), " has no attribute ", in_quotes(name)),
              types::did_you_mean(name, names));
}

Bytes value_of(const Field& field, const Subject& subject, const types::Registry& types,
               std::string& scratch) {
  scratch.clear();
  switch (field.source) {
    case Source::Attribute:
      return attribute_value(*field.attribute, subject, scratch);
    case Source::BusinessAttribute:
      return business_value(*field.attribute, subject);
    case Source::Guid:
      return text_value(
          (subject.edge != nullptr ? subject.edge->guid : subject.record->guid).to_string(),
          scratch);
    case Source::TypeName:
      return text_value(subject.type->name(), scratch);
    case Source::State:
      return text_value(state_of(subject), scratch);
    case Source::CreatedAt:
    case Source::UpdatedAt:
      graph::put_integer(scratch, stamp_of(subject, field.source == Source::CreatedAt).at);
      return scratch;
    case Source::CreatedBy:
    case Source::UpdatedBy: {
      const std::string_view role = stamp_of(subject, field.source == Source::CreatedBy).by;
      return role.empty() ? Bytes() : text_value(role, scratch);
    }
    case Source::IsIncomplete:
      graph::put_boolean(scratch, subject.record->incomplete);
      return scratch;
    case Source::Labels:
      return graph::find_field(subject.record->extras, graph::extra::kLabels);
    case Source::CustomAttributes:
      return graph::find_field(subject.record->extras, graph::extra::kCustomAttributes);
    case Source::FormerGuids:
      return graph::find_field(subject.record->extras, graph::extra::kHistoricalGuids);
    case Source::TagNames:
    case Source::PropagatedTagNames:
      return tag_names(*subject.marks, field.source == Source::TagNames, types, scratch);
    case Source::TagText:
      return tag_text(*subject.marks, types, scratch);
    case Source::PendingTasks:  // Nothing is ever left for later.
      break;
  }
  return {};
}

}  // namespace metagraph::search
