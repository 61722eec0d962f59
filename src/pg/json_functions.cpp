// The SQL function that turns an answer into text.

#include "metagraph/base/json_text.h"
#include "metagraph/pg/call.h"
#include "metagraph/pg/jsonb.h"

namespace metagraph::pg {

// An answer may be larger than a document, and wraps stored values in levels of its own.
METAGRAPH_FUNCTION(compact_json) {
  const json::Value answer = guarded(
      [&] { return json_of(DatumGetJsonbP(call.datum(0))->root, call.arena(), json::kMaxDepth); });
  call.set_result(std::string_view(json::dump_in_order(answer)));
}

}  // namespace metagraph::pg
