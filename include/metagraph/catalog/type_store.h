// Keeps type definitions as vertices, and stored entities true to them.
#pragma once

#include <map>
#include <memory>
#include <string>

#include "metagraph/catalog/session.h"
#include "metagraph/types/changes.h"
#include "metagraph/types/registry.h"

namespace metagraph::catalog {

std::shared_ptr<const types::Registry> read_types(kcv::Store& store);
/// The types that `past`, an earlier state of the edgestore of `present`, defines.
std::shared_ptr<const types::Registry> read_former_types(kcv::Store& present, kcv::Store& past);

/// The states of the patches that are settled, by id.
using PatchStates = std::map<std::string, std::string, std::less<>>;
PatchStates read_patch_states(kcv::Store& store);

/// Stores what differs between the session's types and `next`, which later sessions will have.
/// No other writer may be at work in the tenant.
///
/// Entities follow their types: values that become unique or indexable are indexed, new mandatory
/// attributes get their defaults, and edges move to new labels. Throws Code::TypeInUse if a type
/// that `next` lacks has instances, and Code::EntityExists if a unique value is held twice.
void change_types(Session& session, const types::Registry& next,
                  const PatchStates& patch_states = {});

/// Throws the change's first error, or else stores it as change_types() does.
void apply_change(Session& session, const types::Change& change);

/// Gives a new tenant its first types. They are where its history starts, and not part of it.
void install_types(Session& session, types::TypeDefs definitions);

types::Author author_of(Session& session);

}  // namespace metagraph::catalog
