// Sets business attributes from the rows of a spreadsheet, in one plan.
#pragma once

#include <span>

#include "metagraph/catalog/row_import.h"
#include "metagraph/catalog/session.h"

namespace metagraph::catalog {

/// The cells of a row, trimmed. An absent one is empty.
struct BusinessRow {
  std::int64_t number = 0;
  std::string_view entity_type;  ///< Not a supertype.
  std::string_view unique_value;
  std::string_view attribute;         ///< "metadata.attribute"
  std::string_view value;             ///< A list for an array, and pairs for a map.
  std::string_view unique_attribute;  ///< Empty for qualifiedName.
};

/// Merges the rows over what their entities have; of two for one attribute, the later counts. The
/// report lists each entity once, with its first good row, and each bad row, which changes nothing.
ImportReport import_business_attributes(Session& session, std::span<const BusinessRow> rows,
                                        Arena& arena);

}  // namespace metagraph::catalog
