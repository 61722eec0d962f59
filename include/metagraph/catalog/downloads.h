// The search results that a role keeps for a while as files.
//
// They are cells of system_properties, and not entities, so that no search, view, feed or history
// shows them to another role.
#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "metagraph/catalog/session.h"

namespace metagraph::catalog {

constexpr std::size_t kMostDownloadsPerRole = 10;
constexpr std::chrono::hours kDownloadLifetime{24};

struct DownloadContent {
  std::string text;
  std::int64_t rows = 0;
  bool has_more = false;  ///< A limit left rows out.
};

struct Download {
  std::string owner;
  std::string file_name;  ///< Only ASCII letters, digits, "_", "-" and ".".
  graph::Time created = 0;
  std::int64_t rows = 0;
  bool has_more = false;
};

/// The files of one role. Those past its count or their lifetime are as good as gone.
class Downloads {
 public:
  Downloads(Session& session, std::string_view owner) : session_(session), owner_(owner) {}

  /// Returns the new file's name, which has the owner, `kind` and the time in it, and ends in
  /// "_partial.csv" if rows are missing. It also erases every role's files that are gone.
  std::string add(std::string_view kind, const DownloadContent& content);
  /// The newest first.
  std::vector<Download> list();
  std::optional<std::string_view> text_of(std::string_view file_name, Arena& arena);

 private:
  Session& session_;
  std::string_view owner_;
};

}  // namespace metagraph::catalog
