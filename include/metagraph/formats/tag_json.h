// Tags as Atlas's classifications.
#pragma once

#include <span>
#include <vector>

#include "metagraph/catalog/document.h"
#include "metagraph/catalog/marks.h"

namespace metagraph::formats {

/// One classification, or an array of them. A field of the wrong shape throws
/// Code::InvalidParameters. Results point into the JSON.
std::vector<catalog::TagInput> read_tags(json::Value classifications);

/// One period, or an array of them, as an array.
json::Value read_periods(json::Value periods, Arena& arena);

std::string_view status_of(graph::SourceState state);

/// Every attribute of its type, whether set or not.
json::Value write_tag_attributes(const graph::Tagging& tagging, const types::Registry& types,
                                 Arena& arena);

json::Value write_tag(const graph::Tagging& tagging, const types::Registry& types, Arena& arena);
/// The same with other attributes. The type need not exist any more.
json::Value write_tag(const graph::Tagging& tagging, json::Value attributes,
                      const types::Registry& types, Arena& arena);

/// Those that are shown. Null if there are none.
json::Value write_tags(std::span<const catalog::HeldTag> tags, const types::Registry& types,
                       Arena& arena);

/// Each as {typeName, entityGuid}, without the guid if it is for every source.
json::Value write_blocks(Bytes extras, const types::Registry& types, Arena& arena);

}  // namespace metagraph::formats
