#include "metagraph/types/registry.h"

#include <utility>

#include "metagraph/base/bytes.h"
#include "metagraph/base/interrupt.h"
#include "metagraph/base/text.h"
#include "metagraph/types/names.h"
#include "resolver.h"

namespace metagraph::types {
namespace {

std::string hint_among(std::span<const Type> types, std::string_view name,
                       std::optional<Category> category) {
  std::vector<std::string_view> candidates;
  for (const Type& type : types) {
    if (!category || type.def.category == category) candidates.emplace_back(type.name());
  }
  return did_you_mean(name, candidates);
}

const Type* with_symbol(const std::vector<const Type*>& types, graph::Symbol symbol) {
  const auto index = static_cast<std::size_t>(symbol);
  return index < types.size() ? types[index] : nullptr;
}

}  // namespace

std::shared_ptr<const Registry> Registry::resolve(TypeDefs defs, graph::Symbols symbols,
                                                  Problems& problems) {
  auto registry = std::make_shared<Registry>();
  registry->symbols_ = std::move(symbols);
  if (!Resolver(*registry, problems).resolve(std::move(defs))) return nullptr;
  return registry;
}

TypeDefs Registry::definitions() const {
  TypeDefs defs;
  defs.reserve(types_.size());
  for (const Type& type : types_) {
    checkpoint();
    defs.push_back(type.def);
  }
  return defs;
}

const Type* Registry::find(std::string_view name) const {
  return with_symbol(types_by_symbol_, symbols_.find(name));
}

const Type& Registry::at(graph::Symbol symbol) const {
  const Type* type = with_symbol(types_by_symbol_, symbol);
  if (type == nullptr) {
    throw_damaged(cat("symbol ", static_cast<std::uint32_t>(symbol), " names no type"));
  }
  return *type;
}

const Type& Registry::require(std::string_view name, Category category, Code code) const {
  const Type* type = find(name);
  if (type == nullptr) {
    throw Error(code, cat(noun(category), ' ', in_quotes(name), " does not exist"),
                hint_among(types_, name, category));
  }
  if (type->def.category != category) {
    throw Error(code,
                cat(in_quotes(name), " is ", noun_with_article(type->def.category), ", not ",
                    noun_with_article(category)),
                hint_among(types_, name, category));
  }
  return *type;
}

const Type& Registry::require(std::string_view name) const {
  if (const Type* type = find(name)) return *type;
  if (built_in_kind(name) || parse_collection(name)) {
    throw Error(Code::BuiltInType,
                cat("type ", in_quotes(name), " is built in and has no definition"));
  }
  throw Error(Code::TypeNotFound, cat("type ", in_quotes(name), " does not exist"),
              hint_among(types_, name, std::nullopt));
}

}  // namespace metagraph::types
