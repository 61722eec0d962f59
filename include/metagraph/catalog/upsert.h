// Creating and updating entities.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "metagraph/base/error.h"
#include "metagraph/catalog/editor.h"
#include "metagraph/catalog/mutations.h"
#include "metagraph/catalog/renames.h"
#include "metagraph/catalog/request.h"

namespace metagraph::catalog {

class SyncMerge;

/// What to do about a reference to an entity that is neither stored nor in the request.
enum class WhenMissing : std::uint8_t {
  Fail,
  CreateShell,  ///< If it is named by unique attributes; otherwise fail.
  Skip,
};

struct UpsertOptions {
  /// Keeps guids, states, times and users, and the guids and states of relationships.
  bool is_import = false;
  WhenMissing when_missing = WhenMissing::Fail;
  /// If set, only the missing references that it accepts are skipped, and the others fail.
  std::function<bool(const Reference&)> may_skip;
  /// The number of each request's row, in rising order. Without them, requests count from 0.
  std::span<const std::int64_t> rows;
  /// Set if the rows were all written before, with these renames. Unique values then stay as they
  /// are.
  const Renames* replay = nullptr;
  /// In an import: an entity whose name belongs to one with another guid is rejected with
  /// Code::EntityExists, and does not take that one over. Every such rejection is listed.
  bool waits_for_names = false;
  /// Follows the rules of a sync, under which no entity is deleted and references are only added.
  SyncMerge* sync = nullptr;
};

/// What became of one item.
struct Written {
  enum class Effect : std::uint8_t { Unchanged, Created, Updated };

  const graph::Record* record = nullptr;
  Effect effect = Effect::Unchanged;
  bool lacks_references = false;  ///< Some were skipped.
};

struct Rejection {
  std::size_t request = 0;
  Error error;
};

struct UpsertPlan {
  /// If there are any, the rest is empty and the editor must be dropped. Planning again without
  /// those requests may reject more.
  std::vector<Rejection> rejections;
  std::vector<std::vector<Written>> written;  ///< By request and item.
  Mutations mutations;
  Renames renames;
  std::int64_t skipped_references = 0;
};

/// Plans the requests as if one came after another, except that each may refer to the entities
/// of any. It reads the store a fixed number of times, unless owned entities are deleted.
UpsertPlan plan_upsert(Editor& editor, std::span<const Request> requests,
                       const UpsertOptions& options, Omissions& omissions);

/// Plans one document, or throws its first error.
UpsertPlan plan_or_throw(Editor& editor, const Document& document, const UpsertOptions& options,
                         Omissions& omissions);

/// Writes one document, or throws its first error.
Mutations upsert(Session& session, const Document& document, const UpsertOptions& options,
                 Omissions& omissions, Arena& arena);

/// Makes `entity` a partial update of `stored`, whose bytes it then points into.
void make_patch_of(const graph::Record& stored, const types::Registry& types, EntityInput& entity);

/// A partial update of the entity with this guid, by the document's only top-level entity.
Mutations patch(Session& session, const Guid& guid, Document document, Omissions& omissions,
                Arena& arena);

/// Sets the inputs and outputs, or leaves those that are not given, of the process with this
/// qualified name. If there is none it makes a plain Process. Returns the process's guid.
Guid link(Session& session, std::string_view process,
          const std::optional<std::vector<Guid>>& inputs,
          const std::optional<std::vector<Guid>>& outputs, Arena& arena);

}  // namespace metagraph::catalog
