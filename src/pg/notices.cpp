#include "metagraph/pg/notices.h"

#include "metagraph/base/text.h"
#include "metagraph/graph/numbering.h"
#include "metagraph/pg/guard.h"

namespace metagraph::pg {

void warn_of(const catalog::Omissions& omissions) {
  for (const auto& [type, names] : omissions.attributes.by_type()) {
    std::string listed;
    for (const std::string& name : names.first)
      listed += cat(listed.empty() ? "" : ", ", '"', name, '"');
    warn(cat("ignored attributes that type ", in_quotes(type), " does not have: ", listed,
             names.has_more ? " and more" : ""));
  }
}

void notice_history_cut() {
  guarded([] {
    ereport(NOTICE, errmsg("retention or kcv_mutate has dropped the entity's earlier history"));
  });
}

void notice_if_changes_dropped(kcv::Store& store) {
  if (graph::read_bounds(store).dropped.position == 0) return;
  guarded([] { ereport(NOTICE, errmsg("retention has dropped earlier changes")); });
}

}  // namespace metagraph::pg
