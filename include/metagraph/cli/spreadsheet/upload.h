// Turns an uploaded file into the rows that the extension's import functions take.
#pragma once

#include <string>
#include <string_view>

#include "metagraph/formats/sheet_layouts.h"

namespace metagraph::cli::spreadsheet {

/// A JSON array with an object for each row below the header: its number, and its cells by their
/// headers. The header is the first row that has the columns which `layout` requires. The file's
/// name tells its format.
///
/// Throws Code::WrongFileType, Code::InvalidFile or Code::LimitExceeded.
std::string rows_as_json(std::string_view file_name, std::string_view bytes,
                         const formats::SheetLayout& layout);

}  // namespace metagraph::cli::spreadsheet
