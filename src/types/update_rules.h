// What an update may change in a definition.
#pragma once

#include "metagraph/types/definition.h"
#include "metagraph/types/reporter.h"
#include "metagraph/types/type.h"

namespace metagraph::types {

/// Whether `def` has the name and the category of `old`.
bool check_identity(const TypeDef& old, const TypeDef& def, Reporter& report);

/// Reports each difference that could make stored entities invalid.
void check_update(const TypeDef& old, const TypeDef& def, Reporter& report);

/// Older clients and exports still declare attributes that legacy relationship ends have replaced.
void drop_attributes_that_became_ends(const Type& old, TypeDef& def);

}  // namespace metagraph::types
