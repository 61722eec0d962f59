// Atlas's export request, and the texts of an export.
#pragma once

#include <deque>
#include <set>
#include <string>

#include "metagraph/catalog/export_cursor.h"

namespace metagraph::formats {

/// Null, or a request without "itemsToExport", is the whole tenant. Throws
/// Code::InvalidParameters or Code::InvalidObjectId. The result points into the JSON.
catalog::ExportRequest read_export_request(json::Value request);

/// Atlas's clients send an option as a string, or as itself.
bool is_switched_on(json::Value option);

struct ExportPart {
  std::string_view kind;  ///< "entity", "types" or "info".
  std::optional<Guid> guid;
  std::int32_t entities = 0;
  std::string text;
};

/// Who asks, and when.
struct ExportOrigin {
  std::string role;
  std::string tenant;
  std::int64_t started = 0;  ///< Milliseconds since 1970, as the marker is.
  std::int64_t change_marker = 0;
};

/// Gives the entities, then their types, then the info. It keeps nothing of a session.
class ExportWriter {
 public:
  ExportWriter(catalog::Session& session, json::Value request, ExportOrigin origin);

  bool done() const { return done_; }
  /// There may be none before it is done.
  std::deque<ExportPart> next(catalog::Session& session);

 private:
  void note_types(json::Value entity, const types::Registry& types);
  std::string types_text(catalog::Session& session, Arena& arena);
  std::string info_text(catalog::Session& session, Arena& arena) const;

  Arena arena_;
  json::Value request_;
  ExportOrigin origin_;
  catalog::ExportCursor cursor_;
  std::set<graph::Symbol> used_types_;
  std::int64_t documents_ = 0;
  bool done_ = false;
};

}  // namespace metagraph::formats
