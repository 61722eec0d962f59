// The SQL function that says what a role may do, and why.
#include "metagraph/base/text.h"
#include "metagraph/catalog/entity_reader.h"
#include "metagraph/catalog/screen.h"
#include "metagraph/pg/call.h"
#include "metagraph/pg/data_bans.h"
#include "metagraph/pg/data_guard.h"
#include "metagraph/pg/guard.h"
#include "metagraph/pg/session.h"
#include "metagraph/pg/text_rules.h"

namespace metagraph::pg {
namespace {

using catalog::Privilege;
using catalog::Privileges;
using catalog::Ruling;
using catalog::SubjectKind;
using catalog::Use;

void add_verdict(Call& call, Privilege privilege, std::optional<bool> allows,
                 const catalog::Policy* policy, std::string_view reason) {
  call.add_row({info_of(privilege).name, allows,
                policy != nullptr ? Field(std::string_view(policy->name)) : Field(), reason});
}

Privileges asked_for(const Call& call) {
  if (!call.is_null(2)) return {catalog::privilege_called(call.bytes(2))};
  Privileges asked;
  for (const Privilege each : Privileges::all().members()) {
    if (call.is_null(1) || info_of(each).held_on == catalog::HeldOn::Entity) asked.add(each);
  }
  return asked;
}

Use use_of(Privilege privilege, const catalog::Profile* entity,
           std::optional<std::string_view> subject, const types::Registry& types) {
  const catalog::PrivilegeInfo& info = info_of(privilege);
  Use use{privilege, info.held_on == catalog::HeldOn::Entity ? entity : nullptr};
  if (!subject || info.subject == SubjectKind::None) return use;
  use.subject = subject;
  if (info.subject == SubjectKind::Tag) use.tag = types.find(*subject);
  if (info.subject == SubjectKind::Type) use.type = types.find(*subject);
  return use;
}

void explain_metadata(Call& call, TableSession& session, Oid role, Privilege privilege,
                      const catalog::Profile* entity) {
  const std::optional<Level> level = level_of(role, session.tenant().names.tenant());
  if (!level) return add_verdict(call, privilege, false, nullptr, "it has no level in the tenant");
  const Policies policies = session.policies();
  catalog::Rules rules(*level,
                       level == Level::Admin ? std::vector<const catalog::Policy*>()
                                             : on_metadata_for(policies, role),
                       matches_cached_pattern);
  Use use = use_of(privilege, entity, call.optional(&Call::bytes, 3), session.types());
  const bool is_hidden = use.entity != nullptr && privilege != Privilege::EntityRead &&
                         !rules.rule({Privilege::EntityRead, entity}).is_allowed();
  if (is_hidden) use = {Privilege::EntityRead, entity};
  Ruling ruling = rules.rule(use);
  if (catalog::Screen* screen = session.screen()) ruling = screen->shown(ruling, entity);
  add_verdict(
      call, privilege, ruling.allows, ruling.policy,
      cat(is_hidden ? "it needs entity-read: " : "", reason_for(ruling, use.privilege, *level)));
}

// With no `object`, it is about all that the tenant tracks.
void explain_data(Call& call, Oid role, const Tracked& tracked,
                  const std::optional<DatabaseObject>& object) {
  const auto allow = [&](std::string_view reason) {
    add_verdict(call, Privilege::DataRead, true, nullptr, reason);
  };
  if (guarded([&] { return superuser_arg(role); })) return allow("it is a superuser");
  if (!is_guarding_data()) return allow("metagraph is not preloaded, and guards no data");
  if (object) {
    for (const Ban& ban : read_bans(tracked, object->id).list) {
      const bool is_read = ban.column == 0 || object->column == 0 || ban.column == object->column;
      if (!is_read || !concerns(*ban.policy, role)) continue;
      return add_verdict(call, Privilege::DataRead, false, ban.policy.get(),
                         cat(ban.object, ": ", ban.reason));
    }
  } else {
    const Policies policies = latest_policies(tracked.tenant);
    for (const catalog::Policy& policy : *policies) {
      if (!policy.is_on_data() || !concerns(policy, role)) continue;
      return add_verdict(call, Privilege::DataRead, std::nullopt, &policy,
                         reason_for({std::nullopt, &policy}, Privilege::DataRead, Level::Read));
    }
  }
  allow("no policy denies it, so the relation's own privileges decide");
}

}  // namespace

METAGRAPH_FUNCTION(explain_access) {
  const std::string name(call.bytes_or_empty(0));
  const Oid role =
      call.is_null(0) ? GetUserId() : guarded([&] { return get_role_oid(name.c_str(), false); });
  const Privileges asked = asked_for(call);
  std::string qualified_name;
  with_session(call.tenant(), Purpose::Read, role == GetUserId() ? Level::Read : Level::Admin,
               [&](TableSession& session) {
                 std::optional<catalog::Profile> entity;
                 if (!call.is_null(1)) {
                   const auto record = catalog::read_record(session, call.guid(1), call.arena());
                   entity = catalog::read_profile(session.unscreened(), record.id, call.arena());
                   qualified_name = entity.value().name;
                 }
                 for (const Privilege each : asked.members()) {
                   if (each == Privilege::DataRead) continue;
                   explain_metadata(call, session, role, each, entity ? &*entity : nullptr);
                 }
               });
  if (!asked.has(Privilege::DataRead)) return;
  const Tracked tracked = tracked_by(call.tenant());
  const std::optional<DatabaseObject> object = tracked.object_called(qualified_name);
  if (object || call.is_null(1)) return explain_data(call, role, tracked, object);
  if (call.is_null(2)) return;
  throw Error(Code::NotTracked,
              cat(in_quotes(qualified_name), " is not a tracked table, view or column"));
}

}  // namespace metagraph::pg
