#include "metagraph/types/changes.h"

#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "definition_lists.h"
#include "metagraph/base/interrupt.h"
#include "metagraph/base/text.h"
#include "metagraph/types/draft.h"
#include "metagraph/types/names.h"

namespace metagraph::types {
namespace {

template <typename Step>
Change apply_to_each(const Registry& current, TypeDefs& defs, const Author& author, Step step) {
  Draft draft(current, author);
  if (defs.empty()) {
    draft.report().add({.message = "the document holds no type definition",
                        .hint = std::string(kDefinitionListsHint)});
  }
  for (TypeDef& def : defs) step(draft, std::move(def));
  return draft.finish();
}

using AttributeIndex = std::unordered_map<std::string, const AttributeDef*>;

// An inherited attribute counts too, since a later model may have moved it to a supertype.
const AttributeDef* counterpart(const Type& type, const AttributeIndex& own,
                                std::string_view name) {
  const Attribute* exact = type.attribute(name);
  if (exact != nullptr && exact->declared) return exact->def;
  const auto similar = own.find(folded(name));
  return similar == own.end() ? nullptr : similar->second;
}

void gain_attributes(const Type& type, const TypeDef& imported, TypeDef& def, Reporter& report) {
  AttributeIndex own;
  for (const AttributeDef& attribute : type.def.attributes)
    own[folded(attribute.name)] = &attribute;
  for (const AttributeDef& attribute : imported.attributes) {
    checkpoint();
    const AttributeDef* existing = counterpart(type, own, attribute.name);
    if (existing == nullptr) {
      def.attributes.push_back(attribute);
    } else if (existing->type_name != attribute.type_name) {
      report.error({def, attribute.name}, Code::ImportChangesAttributeType,
                   cat("has the type ", in_quotes(existing->type_name), ", but ",
                       in_quotes(attribute.type_name), " in the import"));
    }
  }
}

void gain_elements(const TypeDef& imported, TypeDef& def) {
  std::unordered_set<std::string> known;
  for (const EnumElement& element : def.elements) known.insert(folded(element.value));
  for (const EnumElement& element : imported.elements) {
    checkpoint();
    if (!known.contains(folded(element.value))) def.elements.push_back(element);
  }
}

TypeDef with_additions(const Type& type, const TypeDef& imported, Reporter& report) {
  TypeDef def = type.def;
  gain_attributes(type, imported, def, report);
  gain_elements(imported, def);
  return def;
}

}  // namespace

Change create_types(const Registry& current, TypeDefs defs, const Author& author) {
  return apply_to_each(current, defs, author,
                       [](Draft& draft, TypeDef def) { draft.create(std::move(def)); });
}

Change update_types(const Registry& current, TypeDefs defs, const Author& author) {
  return apply_to_each(current, defs, author,
                       [](Draft& draft, TypeDef def) { draft.update(std::move(def)); });
}

Change create_or_update_types(const Registry& current, TypeDefs defs, const Author& author) {
  return apply_to_each(current, defs, author, [&](Draft& draft, TypeDef def) {
    if (current.find(def.name) == nullptr) {
      draft.create(std::move(def));
    } else {
      draft.update(std::move(def));
    }
  });
}

Change import_types(const Registry& current, TypeDefs defs, const Author& author) {
  Draft draft(current, author);
  for (TypeDef& def : defs) {
    def.guid.reset();
    const Type* type = current.find(def.name);
    if (type == nullptr) {
      draft.create(std::move(def));
    } else if (type->def.category != def.category) {
      draft.update(std::move(def));  // Which refuses it.
    } else {
      draft.update(with_additions(*type, def, draft.report()));
    }
  }
  return draft.finish();
}

}  // namespace metagraph::types
