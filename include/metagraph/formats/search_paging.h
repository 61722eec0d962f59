// Reads and answers the parameters by which Atlas's searches are sorted and paged.
#pragma once

#include "metagraph/base/json.h"
#include "metagraph/search/page.h"

namespace metagraph::formats {

/// A limit or an offset, or 0 if it is not set. Throws Code::BadRequest if it is negative.
std::int64_t count_in(json::Value parameters, std::string_view field);

/// sortOrder
bool is_descending(json::Value parameters);

/// A limit outside 1 to 10,000 becomes 100.
std::int64_t usable_limit(std::int64_t limit);

/// limit, offset and marker.
///
/// A marker names the last entity of its page, so the next neither repeats nor skips one, whatever
/// is written meanwhile. It fits only a search with the same criteria.
class Paging {
 public:
  /// Throws Code::BadRequest.
  explicit Paging(json::Value parameters);

  /// Also makes it count.
  void apply(search::Query& query) const;

  /// Adds approximateCount, and nextMarker if a marker was given.
  void add_outcome(json::Object& result, std::int64_t count,
                   const std::optional<search::Place>& more, Arena& arena) const;

  /// The parameters that are set, with the limit and offset that are used.
  json::Object echo(Arena& arena) const;

 private:
  std::string seal(std::string_view place) const;

  json::Value parameters_;
  std::int64_t limit_;
  std::int64_t offset_;
  std::string_view marker_;
};

}  // namespace metagraph::formats
