// The SQL functions that take OpenLineage events and tell of their runs.

#include "metagraph/catalog/openlineage.h"
#include "metagraph/formats/entity_json.h"
#include "metagraph/formats/openlineage_input.h"
#include "metagraph/pg/call.h"
#include "metagraph/pg/guard.h"
#include "metagraph/pg/session.h"

namespace metagraph::pg {

METAGRAPH_FUNCTION(openlineage) {
  const auto events = formats::read_openlineage_events(call.json(0), call.arena());
  with_session(call.tenant(), Purpose::Write, catalog::Privileges{catalog::Privilege::Notify},
               [&](TableSession& session) {
                 session.act_for(catalog::openlineage::kAuthor);
                 const auto [mutations, warnings] =
                     catalog::openlineage::apply_events(session, events, call.arena());
                 for (const std::string& warning : warnings) warn(warning);
                 call.set_result(formats::EntityWriter(session, call.arena()).mutations(mutations));
               });
}

METAGRAPH_FUNCTION(openlineage_run) {
  if (call.is_null(0)) return;
  reading(call.tenant(), [&](catalog::Session& session) {
    const json::Value run =
        catalog::openlineage::read_latest_run(session, call.guid(0), call.arena());
    if (!run.is_null()) call.set_result(run);
  });
}

}  // namespace metagraph::pg
