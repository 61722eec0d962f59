// The SQL function that undoes a change.

#include "metagraph/formats/revert_report.h"
#include "metagraph/pg/call.h"
#include "metagraph/pg/session.h"

namespace metagraph::pg {

METAGRAPH_FUNCTION(revert) {
  writing(call.tenant(), [&](catalog::Session& session) {
    const catalog::RevertReport report = catalog::revert(session, call.bigint(0));
    call.set_result(formats::write_revert_report(report, call.arena()));
  });
}

}  // namespace metagraph::pg
