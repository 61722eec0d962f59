// The SQL functions that run a DSL query.

#include "metagraph/catalog/records.h"
#include "metagraph/formats/dsl_json.h"
#include "metagraph/pg/call.h"
#include "metagraph/pg/session.h"

namespace metagraph::pg {

METAGRAPH_FUNCTION(dsl) {
  namespace dsl = search::dsl;
  reading(call.tenant(), [&](catalog::Session& session) {
    const types::Registry& types = session.types();
    const dsl::Plan plan = dsl::plan_of(session, {.query = call.bytes(0)});
    dsl::for_each_row(
        session, plan, [&](const graph::Record* entity, dsl::Cells cells, bool has_more) {
          Arena row;
          const Field selected =
              cells.empty() ? Field() : Field(formats::write_selected(plan, cells, types, row));
          if (entity == nullptr) return call.add_row({{}, {}, {}, {}, selected, has_more});
          const types::Type& type = types.at(entity->type);
          call.add_row({entity->guid, std::string_view(type.name()),
                        catalog::qualified_name(type, *entity), catalog::name_of(type, *entity),
                        selected, has_more});
        });
  });
}

METAGRAPH_FUNCTION(dsl_search) {
  reading(call.tenant(), [&](catalog::Session& session) {
    call.set_result(formats::dsl_search(session, call.json(0), call.arena()));
  });
}

}  // namespace metagraph::pg
