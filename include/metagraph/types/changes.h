// Creating, updating and deleting types, as pure functions from one registry to the next.
// Whatever depends on stored entities is the catalog's to check.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>

#include "metagraph/base/guid.h"
#include "metagraph/types/definition.h"
#include "metagraph/types/problem.h"
#include "metagraph/types/registry.h"

namespace metagraph::types {

/// What a change stamps on the definitions that it writes.
struct Author {
  std::string user;
  std::int64_t time = 0;
  std::function<Guid()> new_guid;
};

/// A definition that a change leaves as it was keeps its version and stamps, so comparing
/// definitions tells what must be stored.
struct Change {
  std::shared_ptr<const Registry> registry;  ///< nullptr if any problem is an error.
  Problems problems;  ///< All of them, by phase. Warnings are about the requested types only.
};

/// Every name must be new.
Change create_types(const Registry& current, TypeDefs defs, const Author& author);

/// Replaces whole definitions, found by guid if they have one and else by name, in the ways that
/// leave stored entities valid.
Change update_types(const Registry& current, TypeDefs defs, const Author& author);

/// Creates the definitions whose names are new and updates the others, in one step.
Change create_or_update_types(const Registry& current, TypeDefs defs, const Author& author);

/// Takes the definitions of an export: missing types are created with new guids, and existing
/// ones only gain attributes and enum elements.
Change import_types(const Registry& current, TypeDefs defs, const Author& author);

/// No surviving type may use a deleted one.
Change delete_types(const Registry& current, std::span<const std::string> names);

}  // namespace metagraph::types
