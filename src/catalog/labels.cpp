#include "metagraph/catalog/labels.h"

#include "metagraph/base/json_text.h"
#include "metagraph/base/text.h"
#include "metagraph/catalog/editor.h"
#include "metagraph/catalog/records.h"

namespace metagraph::catalog {
namespace {

using graph::Record;

// `change(type, extras)` returns the entity's new extras.
template <typename Change>
Record edit_extras(Session& session, const Guid& guid, Arena& arena, Change change) {
  return write(session, arena, [&](Editor& editor) {
    Record record = editor.require(guid);
    const types::Type& type = editor.type_of(record);
    std::string extras;
    try {
      extras = change(type, record.extras);
    } catch (const Error& error) {
      throw error.within(describe(type, record));
    }
    if (extras != record.extras) {
      record.extras = arena.copy(extras);
      record.updated = editor.stamp();
      editor.graph().update(record);
    }
    return record;
  });
}

void require_object(json::Value attributes) {
  if (attributes.is_object()) return;
  throw Error(Code::InvalidParameters,
              cat("the attributes ", json::excerpt(attributes), " are no object"));
}

}  // namespace

Record edit_labels(Session& session, const Guid& guid, std::span<const std::string_view> labels,
                   ExtrasEdit edit, Arena& arena) {
  if (labels.empty() && edit != ExtrasEdit::Replace) {
    throw Error(Code::InvalidParameters, "no label was given");
  }
  json::Array sent(arena);
  for (const std::string_view label : labels) sent.add(json::Value::string(label));
  return edit_extras(session, guid, arena, [&](const types::Type&, Bytes stored) {
    return ExtrasEncoder::with_labels(stored, sent.value(), edit);
  });
}

Record set_custom_attributes(Session& session, const Guid& guid, json::Value attributes,
                             Arena& arena) {
  require_object(attributes);
  return edit_extras(session, guid, arena, [&](const types::Type& type, Bytes stored) {
    types::IgnoredAttributes none;
    return ExtrasEncoder(session, type, none).with_custom_attributes(stored, attributes);
  });
}

Record edit_business_attributes(Session& session, const Guid& guid, json::Value attributes,
                                ExtrasEdit edit, Omissions& omissions, Arena& arena) {
  require_object(attributes);
  if (attributes.members().empty()) {
    throw Error(Code::InvalidParameters, "no business metadata was given",
                R"(Write {"metadata": {"attribute": ...}}.)");
  }
  return edit_extras(session, guid, arena, [&](const types::Type& type, Bytes stored) {
    return ExtrasEncoder(session, type, omissions.attributes)
        .with_business_attributes(stored, attributes, edit);
  });
}

}  // namespace metagraph::catalog
