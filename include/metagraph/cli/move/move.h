// Takes a tenant from one data source to another. Everything here throws Failure.
//
// The home database records the move, and each step may be taken twice. So a move that is killed
// anywhere can be run again, or undone if the tenant has not changed hands.
#pragma once

#include <cstdint>
#include <string>

namespace metagraph::cli::moving {

struct Moved {
  std::string from;
  std::int64_t rows = 0;  ///< That this run has copied.
};

/// Tells its steps on standard error. If it fails while it can still be undone, it undoes itself.
Moved move_tenant(const std::string& home_url, const std::string& tenant, const std::string& to);

/// Returns the data source on which the tenant stays.
std::string undo_move(const std::string& home_url, const std::string& tenant);

}  // namespace metagraph::cli::moving
