// All the types of a tenant, resolved.
#pragma once

#include <deque>
#include <memory>
#include <span>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "metagraph/base/error.h"
#include "metagraph/graph/symbols.h"
#include "metagraph/types/definition.h"
#include "metagraph/types/problem.h"
#include "metagraph/types/type.h"

namespace metagraph::types {

/// Immutable: a change of types makes a new registry.
class Registry {
 public:
  /// Resolves `defs` in three phases and appends everything wrong with them to `problems`. If
  /// there is any error among those, the result is nullptr. Names that `symbols` lacks are added
  /// to the registry's copy.
  static std::shared_ptr<const Registry> resolve(TypeDefs defs, graph::Symbols symbols,
                                                 Problems& problems);

  /// In order of their names.
  std::span<const Type> all() const { return types_; }
  /// A copy of every definition, in the same order.
  TypeDefs definitions() const;
  const graph::Symbols& symbols() const { return symbols_; }

  /// nullptr if there is no such type.
  const Type* find(std::string_view name) const;
  /// The type that a stored symbol names. Throws Code::DamagedData if there is none.
  const Type& at(graph::Symbol symbol) const;
  /// The same for a symbol of the past: nullptr if its type has been deleted since.
  const Type* surviving(graph::Symbol symbol) const { return find(symbols_.name(symbol)); }
  /// Throws `code`, with the nearest name as a hint, unless there is such a type of `category`.
  const Type& require(std::string_view name, Category category, Code code) const;
  /// The same for any category: Code::TypeNotFound, or Code::BuiltInType for a name like "int".
  const Type& require(std::string_view name) const;

 private:
  friend class Resolver;

  graph::Symbols symbols_;
  std::vector<Type> types_;
  std::vector<const Type*> types_by_symbol_;
  std::deque<DataType> data_types_;
  std::deque<AttributeDef> end_attributes_;
};

}  // namespace metagraph::types
