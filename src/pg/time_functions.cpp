// The SQL functions that read the log: history, the feed and its subscriptions.

#include "metagraph/base/text.h"
#include "metagraph/catalog/events.h"
#include "metagraph/catalog/history.h"
#include "metagraph/catalog/subscriptions.h"
#include "metagraph/formats/difference_json.h"
#include "metagraph/formats/entity_json.h"
#include "metagraph/pg/call.h"
#include "metagraph/pg/notices.h"
#include "metagraph/pg/session.h"

namespace metagraph::pg {
namespace {

using catalog::Entry;
using catalog::Session;

// The columns that all these functions start with, and then `rest`.
template <typename... Rest>
void add_entry(Call& call, Session& session, const Entry& entry, std::string_view action,
               const Rest&... rest) {
  const graph::Event& event = entry.event;
  const graph::Byline& byline = entry.change.byline;
  const auto of_entity = [&](Field field) { return event.is_about_entity() ? field : Field(); };
  call.add_row(
      {entry.position, entry.change_id, Instant{byline.at}, byline.role, action,
       of_entity(event.guid),
       event.type == graph::Symbol::None ? Field() : session.types().symbols().name(event.type),
       event.qualified_name, of_entity(formats::status_of(event.deleted)),
       unless_empty(byline.label),
       event.is_about_tag() ? session.types().symbols().name(event.tag.type) : Field(), rest...});
}

template <typename... Rest>
void add_difference(Call& call, Session& session, const Entry& entry, std::string_view action,
                    const catalog::Difference& difference, const Rest&... rest) {
  Arena arena;
  const auto [before, after] =
      formats::write_difference(entry.event, difference, session.types(), arena);
  add_entry(call, session, entry, action, unless_null(before), unless_null(after), rest...);
}

// Runs `read(session, visitor)`. A backlog calls the worker, which may have gone with a restart.
template <typename Read>
void list_feed(Call& call, Purpose purpose, Read read) {
  with_session(call.tenant(), purpose, Level::Read, [&](TableSession& session) {
    read(session, [&](const Entry& entry) {
      add_entry(call, session, entry, catalog::name_of(entry.event.action), entry.has_more);
      return true;
    });
    graph::scan_pending(session.store(), [&](const graph::Summary&) {
      call_worker(session.tenant());
      return false;
    });
  });
}

// It must be made before a session takes on the role of the tenant's owner.
catalog::OwnerCheck owner_check(const Call& call) {
  return [caller = GetUserId(), tenant = call.tenant()](const catalog::Subscription& subscription) {
    const bool owns = guarded([&] {
      const Oid owner = get_role_oid(subscription.owner.c_str(), true);
      return owner != InvalidOid && has_privs_of_role(caller, owner);
    });
    if (owns || has_level(caller, tenant, Level::Admin)) return;
    throw Error(Code::AccessDenied, cat("subscription ", in_quotes(subscription.name),
                                        " belongs to role ", in_quotes(subscription.owner)));
  };
}

std::vector<std::string> filter_of(const Call& call, int argument) {
  if (call.is_null(argument)) return {};
  const std::vector<std::string_view> names = call.strings(argument);
  if (names.empty()) {
    throw Error(Code::InvalidParameters, "an empty filter would let nothing through",
                "Pass NULL for no filter.");
  }
  return {names.begin(), names.end()};
}

}  // namespace

METAGRAPH_FUNCTION(history) {
  if (call.is_null(0)) return;
  reading(call.tenant(), [&](Session& session) {
    const bool complete = catalog::read_history(
        session, call.guid(0), call.limit(1, "max_rows"),
        [&](const Entry& entry, const catalog::Difference& difference) {
          add_difference(call, session, entry,
                         catalog::audit_name_of(entry.event.action, entry.change.origin),
                         difference, entry.has_more);
        });
    if (!complete) notice_history_cut();
  });
}

METAGRAPH_FUNCTION(changes) {
  reading(call.tenant(), [&](Session& session) {
    catalog::read_changes(
        session, call.is_null(0) ? std::nullopt : std::optional(call.instant(0).us),
        call.is_null(1) ? INT64_MAX : call.instant(1).us,
        [&](const Entry& entry, const catalog::Difference& difference) {
          add_difference(call, session, entry, catalog::name_of(entry.event.action), difference);
        });
    if (call.is_null(0)) notice_if_changes_dropped(session.store());
  });
}

METAGRAPH_FUNCTION(feed) {
  list_feed(call, Purpose::Read, [&](Session& session, const catalog::EntryVisitor& visit) {
    // The greatest position of no rows is null, and means the start too.
    const graph::Position after = call.is_null(0) ? 0 : call.bigint(0);
    // Only an old snapshot or a standby can be behind a position that this tenant gave.
    if (!IsolationUsesXactSnapshot() && !guarded(RecoveryInProgress)) {
      catalog::require_given(graph::read_bounds(session.store()), after);
    }
    catalog::read_feed(session, after, call.limit(1, "max_rows"), visit);
  });
}

METAGRAPH_FUNCTION(subscribe) {
  with_session(call.tenant(), Purpose::KeepBooks, Level::Read, [&](Session& session) {
    call.set_result(
        catalog::subscribe(session,
                           {std::string(call.bytes(0)), std::string(session.byline().role), 0,
                            filter_of(call, 1), filter_of(call, 2)},
                           call.optional(&Call::bigint, 3)));
  });
}

METAGRAPH_FUNCTION(unsubscribe) {
  const catalog::OwnerCheck check = owner_check(call);
  with_session(call.tenant(), Purpose::KeepBooks, Level::Read,
               [&](Session& session) { catalog::unsubscribe(session, call.bytes(0), check); });
}

METAGRAPH_FUNCTION(peek) {
  const catalog::OwnerCheck check = owner_check(call);
  list_feed(call, Purpose::Read, [&](Session& session, const catalog::EntryVisitor& visit) {
    catalog::peek(session, call.bytes(0), check, call.limit(1, "max_rows"), visit);
  });
}

METAGRAPH_FUNCTION(consume) {
  const catalog::OwnerCheck check = owner_check(call);
  list_feed(call, Purpose::KeepBooks, [&](Session& session, const catalog::EntryVisitor& visit) {
    catalog::consume(session, call.bytes(0), check, call.limit(1, "max_rows"), visit);
  });
}

METAGRAPH_FUNCTION(acknowledge) {
  const catalog::OwnerCheck check = owner_check(call);
  with_session(call.tenant(), Purpose::KeepBooks, Level::Read, [&](Session& session) {
    call.set_result(
        catalog::acknowledge(session, call.bytes(0), check, call.is_null(1) ? 0 : call.bigint(1)));
  });
}

METAGRAPH_FUNCTION(list_subscriptions) {
  reading(call.tenant(), [&](Session& session) {
    const graph::Position last = graph::read_bounds(session.store()).last.position;
    for (const auto& [name, owner, position, types, actions] :
         catalog::list_subscriptions(session)) {
      const auto filter = [](const std::vector<std::string_view>& names) {
        return names.empty() ? Field() : Field(std::span(names));
      };
      const std::vector<std::string_view> type_names(types.begin(), types.end());
      const std::vector<std::string_view> action_names(actions.begin(), actions.end());
      call.add_row({std::string_view(name), std::string_view(owner), filter(type_names),
                    filter(action_names), position, last - position});
    }
  });
}

}  // namespace metagraph::pg
