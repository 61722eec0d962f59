// The SQL functions that take Atlas's hook messages and give its notifications.

#include "metagraph/base/text.h"
#include "metagraph/formats/entity_json.h"
#include "metagraph/formats/hook_input.h"
#include "metagraph/formats/notification_json.h"
#include "metagraph/pg/call.h"
#include "metagraph/pg/notices.h"
#include "metagraph/pg/session.h"
#include "metagraph/pg/type_import.h"

namespace metagraph::pg {

METAGRAPH_FUNCTION(apply_hook) {
  using Kind = catalog::HookMessage::Kind;
  const catalog::HookMessage message = formats::read_hook_message(call.json(0), call.arena());
  if (message.kind == Kind::ImportTypes) return import_types(call, message.types);
  with_session(call.tenant(), Purpose::Write, catalog::Privileges{catalog::Privilege::Notify},
               [&](TableSession& session) {
                 catalog::Omissions omissions;
                 catalog::Mutations mutations;
                 if (message.kind == Kind::Unhandled) {
                   warn(cat("ignored a message of type ", message.type, ", as Atlas does"),
                        "Define types with metagraph.create_types().");
                 } else {
                   session.act_for(message.user);
                   mutations = catalog::apply_hook(session, message, omissions, call.arena());
                 }
                 warn_of(omissions);
                 call.set_result(formats::EntityWriter(session, call.arena()).mutations(mutations));
               });
}

METAGRAPH_FUNCTION(notifications) {
  reading(call.tenant(), [&](catalog::Session& session) {
    catalog::read_notices(
        session, call.is_null(0) ? 0 : call.bigint(0), call.limit(1, "max_rows"),
        [&](graph::Position position, const catalog::Notice* notice) {
          if (notice == nullptr) return call.add_row({position, {}, {}});
          Arena arena;
          call.add_row({position, notice->event.guid, formats::write_notification(*notice, arena)});
        });
  });
}

}  // namespace metagraph::pg
