// The searches that users keep under a name. As in Atlas, each is an entity of an internal type,
// owned by its user's profile.
#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "metagraph/catalog/session.h"

namespace metagraph::catalog {

enum class SearchType : bool { Basic, Advanced };

/// Atlas's spellings: "BASIC" and "ADVANCED".
std::string_view name_of(SearchType type);

/// In bytes: of a name, and of either kind of parameters.
constexpr std::size_t kMaxSearchName = 4096;
constexpr std::size_t kMaxSearchParameters = std::size_t{256} << 10U;

struct SavedSearch {
  std::optional<Guid> guid;
  std::string_view name;
  std::string_view owner;
  std::optional<SearchType> type;  ///< Without one, a new search is basic and others keep theirs.
  std::string_view parameters;     ///< JSON.
  std::optional<std::string_view> ui_parameters;
};

/// The searches of one user. Naming another owner, or another's search, throws Code::BadRequest.
/// Results are complete, and live in the arena.
class SavedSearches {
 public:
  SavedSearches(Session& session, std::string_view user, Arena& arena)
      : session_(session), user_(user), arena_(arena) {}

  /// An empty `owner` means the user.
  void check_owner(std::string_view owner) const;

  /// By name. None if the user never saved one.
  std::optional<std::span<const SavedSearch>> list();
  /// Throws Code::UniqueValueNotFound.
  SavedSearch named(std::string_view name);
  /// Throws Code::EntityNotFound.
  SavedSearch with_guid(const Guid& guid);

  enum class IfTaken : bool { Fail, Replace };
  /// It ignores the guid. Failing is Code::SavedSearchExists.
  SavedSearch create(const SavedSearch& search, IfTaken if_taken);
  /// Replaces the search with its guid, and may rename it.
  SavedSearch update(const SavedSearch& search);
  void remove(const Guid& guid);

 private:
  Session& session_;
  std::string_view user_;
  Arena& arena_;
};

}  // namespace metagraph::catalog
