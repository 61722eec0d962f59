// Names the columns of a typed view.
#pragma once

#include <set>
#include <string>
#include <string_view>

namespace metagraph::formats {

class ColumnNames {
 public:
  /// The server's limit, in bytes.
  static constexpr std::size_t kLongest = 63;

  void reserve(std::string name) { taken_.insert(std::move(name)); }

  /// A name that is not yet taken: "viewURLPath" becomes "view_url_path", cut to kLongest at a
  /// character's end, and if need be ending in "_2", "_3" and so on. Only ASCII letters change.
  std::string take_for(std::string_view attribute);

 private:
  std::set<std::string> taken_;
};

}  // namespace metagraph::formats
