// The SQL functions that follow edges.

#include "metagraph/base/text.h"
#include "metagraph/catalog/records.h"
#include "metagraph/formats/entity_json.h"
#include "metagraph/pg/call.h"
#include "metagraph/pg/session.h"
#include "metagraph/traversal/walk.h"

namespace metagraph::pg {
namespace {

using catalog::Session;
using traversal::Flow;

std::int32_t limit(const Call& call, int argument, std::string_view name) {
  if (call.is_null(argument)) return traversal::kUnlimited;
  const std::int32_t value = call.integer(argument);
  if (value < 1) {
    throw Error(Code::InvalidParameters, cat(name, " is ", value, ", but must be at least 1"),
                "Pass NULL for no limit.");
  }
  return value;
}

void reach(Call& call, Flow flow) {
  if (call.is_null(0)) return;
  const traversal::WalkOptions options{flow, limit(call, 1, "max_depth"), call.boolean(2)};
  reading(call.tenant(), [&](Session& session) {
    const traversal::Walk walk = traversal::walk_lineage(
        session, traversal::read_starts(session, call.guids(0), call.arena()), options,
        call.arena());
    const types::Registry& types = session.types();
    for (const auto& [record, depth, has_more] : walk.beyond_starts()) {
      const types::Type& type = types.at(record->type);
      call.add_row({record->guid, std::string_view(type.name()),
                    catalog::qualified_name(type, *record), catalog::name_of(type, *record), depth,
                    type.is_process, has_more, formats::status_of(record->deleted)});
    }
  });
}

}  // namespace

METAGRAPH_FUNCTION(downstream) { reach(call, Flow::Downstream); }

METAGRAPH_FUNCTION(upstream) { reach(call, Flow::Upstream); }

}  // namespace metagraph::pg
