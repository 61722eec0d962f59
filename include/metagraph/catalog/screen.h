// What a tenant's policies keep from the role that is calling.
//
// An entity is judged by what it is now, also where the past is shown.
#pragma once

#include <span>
#include <string>
#include <unordered_map>

#include "metagraph/catalog/rules.h"

namespace metagraph::catalog {

class Screen {
 public:
  /// Pseudonyms are made with `secret`, which the role must not know.
  Screen(Session& unscreened, std::string role, Rules rules, std::string secret);

  Rules& rules() { return rules_; }

  /// Whether there may be an entity or a tag that the role does not see.
  bool hides() const { return hides_entities_ || hides_tags_; }

  /// Fetches in a few batches what sees() would otherwise fetch one by one.
  void load(std::span<const graph::VertexId> ids);
  bool sees(const graph::VertexId& id);
  /// The same, without a read if the entity's type settles it.
  bool sees(const graph::VertexId& id, graph::Symbol type);
  bool sees_tag(const graph::VertexId& holder, graph::Symbol tag);
  bool sees(const graph::Event& event);

  /// What stands for the guid of something hidden, until the policies change.
  Guid pseudonym(const Guid& guid) const;
  /// With a pseudonym for its source, if that is hidden.
  graph::Tagging shown(graph::Tagging tagging);
  /// Without its tag, if that is hidden on `entity`.
  Ruling shown(Ruling ruling, const Profile* entity);

  /// Throws Code::AccessDenied unless the rules allow `use`, whose entity must not be hidden.
  void require(const Use& use) { require(use, rules_.rule(use)); }
  /// The same for a ruling that is made already.
  void require(const Use& use, const Ruling& ruling);

  /// For when the session has written, or moved to another snapshot.
  void forget();

 private:
  Session& session_;
  std::string role_;
  Rules rules_;
  std::string secret_;
  bool hides_entities_;
  bool hides_tags_;
  std::unordered_map<graph::VertexId, bool> seen_;
  std::unordered_map<graph::Symbol, std::optional<bool>> seen_by_type_;
};

/// The session's screen if it hides anything, or else nullptr.
inline Screen* hiding_screen(Session& session) {
  Screen* screen = session.screen();
  return screen != nullptr && screen->hides() ? screen : nullptr;
}

/// Fetches in a few batches what shows() needs for these.
void load_events(Session& session, std::span<const graph::Event> events);

inline bool shows(Session& session, const graph::Event& event) {
  return session.screen() == nullptr || session.screen()->sees(event);
}

/// Whether the role may read the type's definition.
inline bool shows(Session& session, const types::Type& type) {
  return session.screen() == nullptr ||
         session.screen()->rules().rule(Use::of_type(Privilege::TypeRead, type)).is_allowed();
}

inline std::vector<const types::Type*> shown_among(Session& session,
                                                   std::vector<const types::Type*> types) {
  std::erase_if(types, [&](const types::Type* type) { return !shows(session, *type); });
  return types;
}

/// Throws Code::AccessDenied unless the session's policies, if any concern the role, allow `use`.
inline void require_privilege(Session& session, const Use& use) {
  if (Screen* screen = session.screen()) screen->require(use);
}

}  // namespace metagraph::catalog
