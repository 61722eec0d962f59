// Changing the labels, custom attributes and business attributes of one entity, in any state.
//
// Each function stamps the entity, or writes nothing if nothing differs, and returns the record as
// it is then. An unknown guid is Code::EntityNotFound.
#pragma once

#include <span>

#include "metagraph/catalog/extras.h"
#include "metagraph/catalog/mutations.h"

namespace metagraph::catalog {

/// Only Replace accepts no labels.
graph::Record edit_labels(Session& session, const Guid& guid,
                          std::span<const std::string_view> labels, ExtrasEdit edit, Arena& arena);

/// Replaces them all with the members of an object.
graph::Record set_custom_attributes(Session& session, const Guid& guid, json::Value attributes,
                                    Arena& arena);

/// `attributes` is what ExtrasEncoder takes, and must not be empty.
graph::Record edit_business_attributes(Session& session, const Guid& guid, json::Value attributes,
                                       ExtrasEdit edit, Omissions& omissions, Arena& arena);

}  // namespace metagraph::catalog
