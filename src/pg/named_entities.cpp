#include "metagraph/pg/named_entities.h"

#include "metagraph/base/error.h"
#include "metagraph/base/text.h"
#include "metagraph/catalog/lookup.h"
#include "metagraph/pg/session.h"

namespace metagraph::pg {

std::optional<Guid> guid_of(const std::string& tenant, std::string_view type_name,
                            std::string_view name) {
  std::optional<Guid> guid;
  reading(tenant, [&](catalog::Session& session) {
    Arena arena;
    graph::Workspace graph(session.store(), arena);
    const json::Value unique = json::Object(arena).add("qualifiedName", name).value();
    const graph::Record* found =
        catalog::find_object(graph, session.types(), {{}, type_name, unique});
    if (found != nullptr) guid = found->guid;
  });
  return guid;
}

Guid require_guid(const std::string& tenant, std::string_view type_name, std::string_view name) {
  if (const std::optional<Guid> guid = guid_of(tenant, type_name, name)) return *guid;
  throw Error(Code::UniqueValueNotFound, cat(type_name, ' ', in_quotes(name), " does not exist"));
}

}  // namespace metagraph::pg
