#include "metagraph/catalog/screen.h"

#include "metagraph/base/hash.h"
#include "metagraph/base/text.h"

namespace metagraph::catalog {
namespace {

using graph::VertexId;

constexpr std::size_t kProfilesPerBatch = 1000;
// Beyond this it starts afresh, so that a scan takes bounded memory.
constexpr std::size_t kMostRemembered = 200'000;

std::string object_of(const Use& use) {
  if (use.entity == nullptr) return use.subject ? cat(" on type ", in_quotes(*use.subject)) : "";
  return cat(use.subject ? cat(" for ", in_quotes(*use.subject)) : "", " on ",
             use.entity->type->name(), ' ', in_quotes(use.entity->name));
}

}  // namespace

Screen::Screen(Session& unscreened, std::string role, Rules rules, std::string secret)
    : session_(unscreened),
      role_(std::move(role)),
      rules_(std::move(rules)),
      secret_(std::move(secret)),
      hides_entities_(!rules_.rule({Privilege::EntityRead}).is_allowed()),
      hides_tags_(!rules_.rule({Privilege::TagRead}).is_allowed()) {}

void Screen::load(std::span<const VertexId> ids) {
  if (!hides_entities_) return;
  if (seen_.size() > kMostRemembered) seen_.clear();
  for (auto next = ids.begin(); next != ids.end();) {
    std::vector<VertexId> batch;
    for (; next != ids.end() && batch.size() < kProfilesPerBatch; ++next) {
      if (seen_.try_emplace(*next, false).second) batch.push_back(*next);
    }
    Arena arena;
    const std::vector<std::optional<Profile>> profiles = read_profiles(session_, batch, arena);
    for (std::size_t i = 0; i < batch.size(); ++i) {
      seen_[batch[i]] =
          profiles[i] && rules_.rule({Privilege::EntityRead, &*profiles[i]}).is_allowed();
    }
  }
}

bool Screen::sees(const VertexId& id) {
  if (!hides_entities_) return true;
  if (const auto known = seen_.find(id); known != seen_.end()) return known->second;
  load({&id, 1});
  return seen_.at(id);
}

bool Screen::sees(const VertexId& id, graph::Symbol type) {
  auto known = seen_by_type_.find(type);
  if (known == seen_by_type_.end()) {
    const Use use{.privilege = Privilege::EntityRead, .type = &session_.types().at(type)};
    known = seen_by_type_.emplace(type, rules_.rule(use).allows).first;
  }
  return known->second ? *known->second : sees(id);
}

bool Screen::sees_tag(const VertexId& holder, graph::Symbol tag) {
  if (!sees(holder)) return false;
  if (!hides_tags_) return true;
  const types::Type* type = session_.types().surviving(tag);
  if (type == nullptr) return false;
  Use use = Use::of_tag(Privilege::TagRead, nullptr, *type);
  if (const std::optional<bool> allows = rules_.rule(use).allows) return *allows;
  Arena arena;
  const std::optional<Profile> profile = read_profile(session_, holder, arena);
  if (profile) use.entity = &*profile;
  return rules_.rule(use).is_allowed();
}

bool Screen::sees(const graph::Event& event) {
  if (event.is_about_tag()) return sees_tag(event.vertex, event.tag.type);
  if (event.is_about_entity()) return sees(event.vertex);
  if (!event.is_about_type()) return true;
  const std::string_view name = session_.types().symbols().name(event.type);
  return rules_
      .rule(
          {.privilege = Privilege::TypeRead, .type = session_.types().find(name), .subject = name})
      .is_allowed();
}

Guid Screen::pseudonym(const Guid& guid) const {
  const Digest digest = stable_hash(cat(secret_, guid.bytes()));
  std::string bytes;
  // A UUID of version 8, which is for a vendor's own use.
  put_ordered(bytes, (digest.high & ~std::uint64_t{0xF000}) | 0x8000U);
  put_ordered(bytes, digest.low >> 2U | std::uint64_t{1} << 63U);
  return Guid::from_bytes(bytes);
}

graph::Tagging Screen::shown(graph::Tagging tagging) {
  if (!sees(tagging.id.source)) tagging.source_guid = pseudonym(tagging.source_guid);
  return tagging;
}

Ruling Screen::shown(Ruling ruling, const Profile* entity) {
  if (ruling.tag != nullptr &&
      !rules_.rule(Use::of_tag(Privilege::TagRead, entity, *ruling.tag)).is_allowed()) {
    ruling.tag = nullptr;
  }
  return ruling;
}

void Screen::require(const Use& use, const Ruling& ruling) {
  if (ruling.is_allowed()) return;
  throw Error(Code::AccessDenied,
              cat("permission denied: role ", in_quotes(role_), " lacks ",
                  info_of(use.privilege).name, object_of(use), ": ",
                  reason_for(shown(ruling, use.entity), use.privilege, rules_.level())),
              "metagraph.explain_access() lists what a role may do.");
}

void Screen::forget() {
  seen_.clear();
  seen_by_type_.clear();
  rules_.forget_types();
}

void load_events(Session& session, std::span<const graph::Event> events) {
  Screen* screen = hiding_screen(session);
  if (screen == nullptr) return;
  std::vector<VertexId> ids;
  for (const graph::Event& event : events) {
    if (event.is_about_entity()) ids.push_back(event.vertex);
  }
  screen->load(ids);
}

}  // namespace metagraph::catalog
