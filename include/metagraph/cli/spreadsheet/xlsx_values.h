// The stored values of a workbook's cells as text.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace metagraph::cli::spreadsheet {

/// Dates are stored as numbers, and only a cell's format tells them apart.
enum class NumberKind : std::uint8_t { Plain, Date, Duration };

NumberKind kind_of_built_in_format(std::size_t id);
/// Of a format such as "yyyy-mm-dd".
NumberKind kind_of_format(std::string_view code);

/// The year from which a workbook counts its days.
enum class DateSystem : bool { From1900, From1904 };

/// A plain number has the 15 digits that a spreadsheet keeps, and no exponent. A date is
/// "2024-03-01" or "2024-03-01T12:00:00", and a time or duration "12:00:00". None if `stored` is no
/// number.
std::optional<std::string> number_text(std::string_view stored, NumberKind kind, DateSystem system);

/// With escapes such as "_x000D_" resolved, and "\n" for every line end.
std::string unescaped(std::string_view stored);

}  // namespace metagraph::cli::spreadsheet
