// The checks that need no other definition.
#pragma once

#include "metagraph/types/definition.h"
#include "metagraph/types/reporter.h"

namespace metagraph::types {

void check_definition(const TypeDef& def, Reporter& report);

void report_defined_twice(Category first, const TypeDef& second, Reporter& report);

}  // namespace metagraph::types
