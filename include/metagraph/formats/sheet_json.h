// Imports a spreadsheet's rows from JSON, and answers with Atlas's bulk import response.
//
// `rows` is an array of objects whose keys are the headers of sheet_layouts.h. A row without a
// kRowNumberKey is numbered by its place, from 1. Other keys that hold a value are listed in the
// further field ignoredColumns, unless one looks like the misspelling of a column that is absent:
// that is Code::InvalidFile. No rows at all are Code::FileHasNoRows.
#pragma once

#include "metagraph/base/json.h"
#include "metagraph/catalog/session.h"

namespace metagraph::formats {

json::Value import_terms(catalog::Session& session, json::Value rows, Arena& arena);
json::Value import_business_attributes(catalog::Session& session, json::Value rows, Arena& arena);

}  // namespace metagraph::formats
