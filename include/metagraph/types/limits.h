// How large a tenant's types may be. Going beyond a limit is Code::LimitExceeded.
#pragma once

#include <cstddef>

namespace metagraph::types {

constexpr std::size_t kMaxTypes = 50'000;
/// In bytes, for types, attributes, relationship ends, edge labels and enum values.
constexpr std::size_t kMaxNameLength = 1'000;
/// Arrays and maps in the name of one attribute's type.
constexpr std::size_t kMaxCollectionNesting = 32;
/// The longest chain of supertypes above a type.
constexpr std::size_t kMaxInheritanceDepth = 100;
/// Over all types together: the ancestors, attributes, relationship ends, business attributes and
/// allowed entity types that each one has or inherits. Every connection holds them in memory.
constexpr std::size_t kMaxResolvedEntries = 1'000'000;
/// The values in a dynamic attribute, counting those of the dynamic attributes that it uses.
constexpr std::size_t kMaxTemplateInputs = 1'000;
/// Errors beyond this many are not listed.
constexpr std::size_t kMaxErrors = 10'000;

}  // namespace metagraph::types
