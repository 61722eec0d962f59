// Giving an entity another qualified name, and the entities that it owns names to match.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_set>
#include <vector>

#include "metagraph/catalog/document.h"
#include "metagraph/catalog/editor.h"

namespace metagraph::catalog {

/// What becomes of `name` when its owner goes from `from` to `to`. It follows if it continues the
/// owner's name after a separator, or if both end in one "@cluster" and it does so before that.
std::optional<std::string> name_under(std::string_view name, std::string_view from,
                                      std::string_view to);

/// The plain name at the end of a qualified one: before any "@", after any "." or "/", unquoted.
std::string last_part(std::string_view qualified_name);

/// One rename, in as many plans as it needs. A value, so that a plan can be begun again from a
/// copy.
class Renaming {
 public:
  /// Throws unless the entity is active, and of a type whose qualified names users choose.
  Renaming(const Editor& editor, const graph::Record& entity, std::string_view qualified_name);

  /// Plans the next few thousand entities. Throws Code::EntityExists if a name is taken.
  void plan_some(Editor& editor);

  bool is_done() const { return waiting_.empty(); }
  std::int64_t renamed() const { return renamed_; }

 private:
  std::optional<EntityInput> patch_for(Editor& editor, const graph::Record& record) const;

  graph::VertexId root_;
  std::string from_;
  std::string to_;
  std::vector<graph::VertexId> waiting_;
  std::unordered_set<graph::VertexId> met_;
  std::int64_t renamed_ = 0;
};

/// Returns how many entities got a new name.
std::int64_t rename(Session& session, const Guid& guid, std::string_view qualified_name,
                    std::optional<std::int64_t> expected_version = {});

}  // namespace metagraph::catalog
