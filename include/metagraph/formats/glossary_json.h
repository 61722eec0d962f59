// Writes glossaries, categories and terms as Atlas's JSON.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "metagraph/base/json.h"
#include "metagraph/catalog/glossary.h"
#include "metagraph/catalog/marks.h"
#include "metagraph/catalog/screened_session.h"

namespace metagraph::formats {

/// A part of a list that is in order of names.
struct Page {
  std::size_t offset = 0;
  std::size_t limit = SIZE_MAX;
  bool descending = false;
};

/// Results live in the arena. Fields that are not set and lists that are empty are left out.
/// A guid that is not of the expected kind throws as GlossaryGraph::require() does.
class GlossaryWriter {
 public:
  GlossaryWriter(catalog::Session& session, Arena& arena);

  /// An array of whole items.
  json::Value items(catalog::GlossaryKind kind, std::span<const Guid> guids);
  /// A glossary with termInfo and categoryInfo.
  json::Value detailed(const Guid& glossary);

  /// `route` is the path of one of Atlas's lists, after "v2/glossary" and without the guid, such as
  /// "terms/headers"; the list of all glossaries is "glossaries". Throws Code::InvalidParameters.
  json::Value list(std::string_view route, const std::optional<Guid>& guid, const Page& page);

 private:
  using Records = std::vector<const graph::Record*>;

  json::Value whole(const Records& records);
  void load(const Records& records);
  json::Object item(const graph::Record& record);
  json::Value by_guid(const Records& records);
  json::Value headers(const graph::Record& holder, std::string_view field, const Page& page = {});
  json::Value header(const graph::Record& holder, std::string_view field,
                     const catalog::Related& related);
  json::Value assigned_entity(const catalog::Related& related);
  json::Value related_terms(const graph::Record& term);
  json::Value related_categories(const graph::Record& category);
  void add_fields(json::Object& out, const types::Type& type, Bytes fields);

  catalog::ScreenedSession session_;
  const types::Registry& types_;
  Arena& arena_;
  graph::Workspace graph_;
  catalog::GlossaryGraph items_;
  catalog::MarkReader marks_;
};

}  // namespace metagraph::formats
