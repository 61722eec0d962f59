// Converts between the server's values and ours. Unless it says otherwise, a function here calls
// the server, and so must run inside guarded().
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "metagraph/base/arena.h"
#include "metagraph/base/guid.h"
#include "metagraph/pg/server.h"

namespace metagraph::pg {

/// A larger document is refused before it is read.
constexpr std::size_t kMaxDocumentSize = std::size_t{64} << 20U;

/// It does not call the server.
[[noreturn]] void throw_document_too_large();

/// Where the server's timestamps count from, in microseconds since 1970.
constexpr std::int64_t kServerEpoch = (POSTGRES_EPOCH_JDATE - UNIX_EPOCH_JDATE) * USECS_PER_DAY;

/// The clock, in microseconds since 1970. It cannot fail.
inline std::int64_t current_time() { return GetCurrentTimestamp() + kServerEpoch; }

/// The content of a text or bytea. It may point into `datum`.
std::string_view bytes_of(Datum datum);
Datum bytes_datum(std::string_view bytes);

/// It does not call the server.
Guid guid_of(Datum datum);
/// It points into `guid`.
Datum guid_datum(const Guid& guid);

/// A one-dimensional array to pass to a statement. It does not call the server.
class ArrayArgument {
 public:
  explicit ArrayArgument(Oid element_type);

  /// For bytea and text, and other types of varying length.
  void add(std::string_view bytes);
  void add(std::optional<std::string_view> bytes);
  void add(const Guid& guid) { add_fixed(guid.bytes().data(), Guid::kSize); }
  void add(std::int32_t value) { add_fixed(&value, sizeof value); }
  void add(std::int64_t value) { add_fixed(&value, sizeof value); }
  void add(bool value) { add_fixed(&value, 1); }

  int size() const { return count_; }
  /// Valid until the next add(). Throws Code::LimitExceeded beyond the server's 1 GB.
  Datum datum();

 private:
  void add_fixed(const void* value, std::size_t size);

  Oid element_type_;
  int count_ = 0;
  std::string elements_;
  std::vector<int> nulls_;
  std::string whole_;
};

}  // namespace metagraph::pg
