// The result of a search as a CSV file for a spreadsheet.
//
// It is UTF-8 with a byte-order mark, and every cell is quoted. A text that a spreadsheet would
// take for a formula starts with an apostrophe.
#pragma once

#include "metagraph/base/json.h"
#include "metagraph/catalog/downloads.h"

namespace metagraph::formats {

/// A file ends with the last row that fits both.
constexpr std::int64_t kMostCsvRows = 10'000;
constexpr std::size_t kMostCsvBytes = std::size_t{16} << 20U;

/// `parameters` are those of basic_search(), but their limit and marker do not count. `labels` is
/// null or {header: attribute}, for columns beside the usual ones.
catalog::DownloadContent basic_search_csv(catalog::Session& session, json::Value parameters,
                                          json::Value labels, Arena& arena);

/// Likewise for dsl_search(). A limit in the query itself counts.
catalog::DownloadContent dsl_search_csv(catalog::Session& session, json::Value parameters,
                                        Arena& arena);

}  // namespace metagraph::formats
