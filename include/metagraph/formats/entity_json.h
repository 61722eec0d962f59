// Writes entities and relationships as Atlas's JSON.
#pragma once

#include "metagraph/base/arena.h"
#include "metagraph/base/json.h"
#include "metagraph/catalog/entity_reader.h"
#include "metagraph/catalog/marks.h"
#include "metagraph/catalog/mutations.h"
#include "metagraph/catalog/relationships.h"
#include "metagraph/catalog/screened_session.h"
#include "metagraph/types/registry.h"

namespace metagraph::formats {

inline std::string_view status_of(bool deleted) { return deleted ? "DELETED" : "ACTIVE"; }

/// Results live in the arena, and point into the records and the types.
class EntityWriter {
 public:
  EntityWriter(catalog::Session& session, Arena& arena)
      : session_(session), types_(session.types()), marks_(session_, arena), arena_(arena) {}

  /// {entity, referredEntities}
  json::Value one(const catalog::Entities& entities, const catalog::ReadOptions& options);
  /// {entities, referredEntities}
  json::Value many(const catalog::Entities& entities, const catalog::ReadOptions& options);
  /// As one() does each, adding where tags flow if that is not as the types say.
  std::vector<json::Value> exported(std::span<const catalog::Entities> documents);

  /// Reads the tags and terms that header() shows of these, and otherwise takes to be none.
  void load_headers(std::span<const graph::Record> records);
  json::Value header(const graph::Record& record);
  /// The same with its tags in full, as "classifications".
  json::Value header_with_tags(const graph::Record& record);
  json::Object object_id(const graph::Record& record, bool with_unique_attributes);

  /// The attributes that are not stored as edges, whether set or not.
  json::Value attributes(const graph::Record& record);
  /// {mutatedEntities, guidAssignments}
  json::Value mutations(const catalog::Mutations& mutations);

  /// Without its tags and stamps.
  json::Object relationship_header(const catalog::Relationship& relationship);
  json::Value relationship(const catalog::Relationship& relationship);
  json::Value relationship_attributes(const graph::Edge& edge);
  /// {relationship}, and with `extended` the headers of its ends as referredEntities.
  json::Value with_ext_info(const catalog::Relationship& relationship, bool extended);

 private:
  json::Value referred(const catalog::Entities& entities, const catalog::ReadOptions& options);
  json::Value full(const catalog::Entity& entity, const catalog::ReadOptions& options);
  json::Value minimal(const graph::Record& record);
  json::Object system_fields(const graph::Record& record, const graph::Stamp& updated);
  void add_stamps(json::Object& out, const graph::Stamp& created, const graph::Stamp& updated);
  json::Value business_attributes(const graph::Record& record);
  json::Value labels(const graph::Record& record);
  json::Value value_of(const graph::Record& record, const types::Attribute& attribute);
  json::Value related_object(const catalog::Related& related, bool is_export);
  void add_blocks(json::Object& out, Bytes extras);
  void load_tags(std::span<const catalog::Entities> documents);
  void add_marks(json::Object& header, const catalog::Marks& marks);
  void add_crossing_tags(json::Object& out, const catalog::Relationship& relationship);
  json::Value headers(std::span<const graph::Record> records);

  catalog::ScreenedSession session_;
  const types::Registry& types_;
  catalog::MarkReader marks_;
  Arena& arena_;
};

}  // namespace metagraph::formats
