// Prints rows for people.
#pragma once

#include <ostream>

#include "metagraph/cli/database.h"

namespace metagraph::cli {

enum class Headings : bool { Left, Shown };

/// In columns that line up, a row to a line. Control characters are shown as escapes, so that no
/// stored text can steer the terminal.
void print_table(std::ostream& out, const Rows& table, Headings headings);

}  // namespace metagraph::cli
