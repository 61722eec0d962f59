// What an entity has beside its type's attributes: labels, custom and business attributes.
#pragma once

#include <string>

#include "metagraph/catalog/document.h"
#include "metagraph/types/registry.h"
#include "metagraph/types/value_encoder.h"

namespace metagraph::catalog {

enum class ExtrasMode : std::uint8_t {
  Create,
  Update,  ///< Only custom attributes are taken from the entity.
  Import,  ///< Everything is replaced, the system's fields too.
};

/// Record::extras after `entity` is written over `stored`. Throws if a value is not valid.
std::string merge_extras(const EntityInput& entity, const types::Type& type, Bytes stored,
                         ExtrasMode mode, const types::Registry& types,
                         types::IgnoredAttributes& ignored);

/// `stored` with `former` added to the guids that the entity has had.
std::string with_former_guid(Bytes stored, const Guid& former);

}  // namespace metagraph::catalog
