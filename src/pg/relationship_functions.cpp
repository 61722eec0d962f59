// The SQL functions that write and read relationships.

#include "metagraph/catalog/relationships.h"
#include "metagraph/formats/entity_input.h"
#include "metagraph/formats/entity_json.h"
#include "metagraph/pg/call.h"
#include "metagraph/pg/notices.h"
#include "metagraph/pg/session.h"
#include "metagraph/pg/view_rows.h"

namespace metagraph::pg {
namespace {

using catalog::Relationship;
using catalog::Session;
using formats::EntityWriter;

void write(Call& call, decltype(catalog::create_relationship) change) {
  writing(call.tenant(), [&](Session& session) {
    catalog::Omissions omissions;
    const Relationship written =
        change(session, formats::read_relationship(call.json(0)), omissions, call.arena());
    warn_of(omissions);
    call.set_result(EntityWriter(session, call.arena()).relationship(written));
  });
}

}  // namespace

METAGRAPH_FUNCTION(create_relationship) { write(call, catalog::create_relationship); }

METAGRAPH_FUNCTION(update_relationship) { write(call, catalog::update_relationship); }

METAGRAPH_FUNCTION(delete_relationship) {
  writing(call.tenant(), [&](Session& session) {
    const Relationship deleted = catalog::delete_relationship(session, call.guid(0), call.arena());
    call.set_result(EntityWriter(session, call.arena()).relationship(deleted));
  });
}

METAGRAPH_FUNCTION(get_relationship) {
  if (call.is_null(0)) return;
  reading(call.tenant(), [&](Session& session) {
    const Relationship found = catalog::read_relationship(session, call.guid(0), call.arena());
    call.set_result(EntityWriter(session, call.arena()).with_ext_info(found, call.boolean(1)));
  });
}

METAGRAPH_FUNCTION(list_relationships) {
  reading(call.tenant(),
          [&](Session& session) { list_rows(call, session, RowKind::Relationships); });
}

}  // namespace metagraph::pg
