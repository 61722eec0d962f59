// Reads the first sheet of an .xlsx workbook that is not hidden.
#pragma once

#include <string_view>

#include "metagraph/cli/spreadsheet/rows.h"

namespace metagraph::cli::spreadsheet {

/// A formula gives the result that was saved with it, a boolean "TRUE" or "FALSE", and a number
/// what number_text() makes of it. Throws Code::InvalidFile or Code::LimitExceeded.
void read_xlsx(std::string_view bytes, const RowVisitor& visit);

}  // namespace metagraph::cli::spreadsheet
