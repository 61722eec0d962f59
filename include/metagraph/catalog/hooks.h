// What the messages of Atlas's hooks do to the catalog.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "metagraph/catalog/document.h"
#include "metagraph/catalog/mutations.h"
#include "metagraph/catalog/session.h"
#include "metagraph/types/object_id.h"

namespace metagraph::catalog {

/// It points into the caller's JSON.
struct HookMessage {
  enum class Kind : std::uint8_t {
    Write,        ///< `document`
    Patch,        ///< The one of `targets`, by `document`.
    Delete,       ///< `targets`
    Import,       ///< `document`
    ImportTypes,  ///< `types`
    Unhandled,    ///< Atlas reads it and does nothing.
  };

  Kind kind = Kind::Unhandled;
  std::string_view type;  ///< As it was sent.
  std::string_view user;
  std::optional<std::int64_t> sent_at;  ///< Milliseconds since 1970.
  bool is_spooled = false;  ///< It waited on the hook's disk, and later ones may have overtaken it.
  Document document;
  std::vector<types::ObjectId> targets;
  json::Value types;
};

/// Makes one change of a message about entities, or throws. References by name that find nothing
/// make shells, and an entity to delete need not exist.
Mutations apply_hook(Session& session, HookMessage message, Omissions& omissions, Arena& arena);

}  // namespace metagraph::catalog
