// The SQL functions that write labels, custom attributes and business attributes.

#include "metagraph/catalog/labels.h"
#include "metagraph/formats/extras_json.h"
#include "metagraph/pg/call.h"
#include "metagraph/pg/notices.h"
#include "metagraph/pg/session.h"

namespace metagraph::pg {
namespace {

using catalog::ExtrasEdit;
using catalog::Session;
using graph::Record;

void edit_labels(Call& call, ExtrasEdit edit) {
  writing(call.tenant(), [&](Session& session) {
    const Record record =
        catalog::edit_labels(session, call.guid(0), call.strings(1), edit, call.arena());
    const std::vector<std::string_view> labels = catalog::labels_in(record.extras);
    call.set_result(std::span(labels));
  });
}

void edit_business_attributes(Call& call, ExtrasEdit edit) {
  writing(call.tenant(), [&](Session& session) {
    catalog::Omissions omissions;
    const Record record = catalog::edit_business_attributes(session, call.guid(0), call.json(1),
                                                            edit, omissions, call.arena());
    warn_of(omissions);
    call.set_result(formats::write_business_attributes(record, session.types(), call.arena()));
  });
}

}  // namespace

METAGRAPH_FUNCTION(set_labels) { edit_labels(call, ExtrasEdit::Replace); }
METAGRAPH_FUNCTION(add_labels) { edit_labels(call, ExtrasEdit::Add); }
METAGRAPH_FUNCTION(remove_labels) { edit_labels(call, ExtrasEdit::Remove); }

METAGRAPH_FUNCTION(set_custom_attributes) {
  writing(call.tenant(), [&](Session& session) {
    const Record record =
        catalog::set_custom_attributes(session, call.guid(0), call.json(1), call.arena());
    call.set_result(formats::write_custom_attributes(record, call.arena()));
  });
}

METAGRAPH_FUNCTION(set_business_attributes) {
  edit_business_attributes(call, call.boolean(2) ? ExtrasEdit::Replace : ExtrasEdit::Add);
}

METAGRAPH_FUNCTION(remove_business_attributes) {
  edit_business_attributes(call, ExtrasEdit::Remove);
}

}  // namespace metagraph::pg
