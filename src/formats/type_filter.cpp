#include "metagraph/formats/type_filter.h"

#include <algorithm>

#include "metagraph/base/text.h"
#include "metagraph/formats/json_fields.h"

namespace metagraph::formats {
namespace {

using types::Type;

bool is_of(const Type& type, std::string_view category) {
  if (equal_ignoring_case(category, "class")) category = "entity";
  if (equal_ignoring_case(category, "trait")) category = "classification";
  return equal_ignoring_case(category, types::name_of(type.def.category));
}

bool is_named(const Type& type, std::string_view name) { return type.name() == name; }

bool descends_from(const Type& type, std::string_view name) {
  return std::ranges::count(type.ancestors, name, &Type::name) > 0;
}

bool serves(const Type& type, std::string_view service) { return type.def.service_type == service; }

}  // namespace

std::vector<const Type*> filter_types(const types::Registry& types, json::Value filter) {
  if (!filter.is_object() && !filter.is_null()) reject("filter", filter, "an object");
  std::vector<const Type*> found;
  for (const Type& type : types.all()) found.push_back(&type);
  const auto keep = [&](bool (*test)(const Type&, std::string_view), std::string_view value,
                        bool wanted) {
    if (value.empty()) return;
    std::erase_if(found, [&](const Type* type) { return test(*type, value) != wanted; });
  };
  keep(is_of, text_in(filter, "type"), true);
  for (const auto& [field, test] :
       {std::pair("name", &is_named), std::pair("supertype", &descends_from),
        std::pair("servicetype", &serves)}) {
    keep(test, text_in(filter, field), true);
    keep(test, text_in(filter, cat("not", field)), false);
  }
  if (boolean_in(filter, "excludeInternalTypesAndReferences") == true) {
    keep(is_named, "__internal", false);
    keep(descends_from, "__internal", false);
  }
  return found;
}

const Type& pick_type(const types::Registry& types, std::optional<std::string_view> name,
                      std::optional<Guid> guid, std::optional<std::string_view> category) {
  if (name.has_value() == guid.has_value()) {
    throw Error(Code::InvalidParameters, "give either the name or the guid of a type");
  }
  for (const Type& type : types.all()) {
    if (name ? type.name() != name : type.def.guid != guid) continue;
    if (!category || is_of(type, *category)) return type;
    throw Error(name ? Code::TypeNotFound : Code::TypeGuidNotFound,
                cat("type ", in_quotes(type.name()), " is of the category ",
                    types::name_of(type.def.category), ", not ", abridged(*category)));
  }
  if (name) return types.require(*name);
  throw Error(Code::TypeGuidNotFound, cat("no type has the guid ", guid->to_string()));
}

json::Value write_type_headers(std::span<const Type* const> types, Arena& arena) {
  json::Array headers(arena);
  for (const Type* type : types) {
    json::Object header(arena);
    header.add("guid", json::guid(type->def.guid.value(), arena))
        .add("name", type->name())
        .add("category", types::name_of(type->def.category));
    if (!type->def.service_type.empty()) header.add("serviceType", type->def.service_type);
    headers.add(header.value());
  }
  return headers.value();
}

}  // namespace metagraph::formats
