// A document once its types are looked up and its references are listed: all that can be known of
// it without the store.
#pragma once

#include <cstdint>
#include <memory_resource>
#include <optional>
#include <span>
#include <string>

#include "metagraph/base/error.h"
#include "metagraph/catalog/document.h"
#include "metagraph/catalog/lookup.h"
#include "metagraph/types/object_id.h"
#include "metagraph/types/registry.h"

namespace metagraph::catalog {

struct Reference {
  const types::Attribute* attribute = nullptr;
  const types::Type* declared = nullptr;  ///< The type of its target; none for "objectid".
  json::Value source;
  types::ObjectId id;
  /// How it names its target: as an entity of the same document, by guid, or else by `name`.
  std::optional<std::size_t> item;
  std::optional<Guid> guid;
  UniqueName name;
  std::string_view map_key;
};

/// What was sent for an attribute that is stored as edges. No references clear it.
struct SentLink {
  const types::Attribute* attribute = nullptr;
  std::size_t first_reference = 0;  ///< Among the item's.
  std::size_t reference_count = 0;
};

/// One entity to write.
struct Item {
  const EntityInput* input = nullptr;
  std::optional<Guid> guid;  ///< If it has an assigned one.
  UniqueName name;           ///< Its type as sent, and its unique values.
  json::Value attributes;    ///< With the computed ones.
  std::pmr::vector<SentLink> links;
  std::pmr::vector<Reference> references;  ///< Those inside other values too.
  std::optional<std::size_t>
      twin;  ///< The first item that was sent with the same guid, if it is another.
  bool is_referred_to = false;  ///< By its guid.

  const types::Type& type() const { return *name.type; }
};

/// Top-level entities first, then referred ones as they are mentioned.
using Request = std::span<const Item>;

/// Throws if a type is unknown, or if a reference is malformed or missing where it is mandatory.
/// An import has no mandatory references, and writes every referred entity.
Request make_request(const Document& document, const types::Registry& types, bool is_import,
                     Arena& arena);

/// `error`, led by the entity that it is about.
Error about(const EntityInput& entity, const Error& error);
Error about(const types::Attribute& attribute, const Error& error);

}  // namespace metagraph::catalog
