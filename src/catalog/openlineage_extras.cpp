#include "metagraph/catalog/openlineage_extras.h"

#include <algorithm>

#include "metagraph/base/interrupt.h"
#include "metagraph/base/text.h"
#include "metagraph/catalog/extras.h"
#include "metagraph/catalog/records.h"
#include "metagraph/graph/values.h"

namespace metagraph::catalog::openlineage {
namespace {

namespace extra = graph::extra;
using graph::MapEntry;
using graph::Record;

std::vector<MapEntry> entries_in(Bytes extras, graph::Symbol field) {
  return graph::StoredValue(graph::find_field(extras, field)).entries();
}

std::string with_entries(Bytes extras, graph::Symbol field, std::vector<MapEntry> entries) {
  std::string map;
  if (!entries.empty()) graph::put_map(map, std::move(entries));
  return graph::with_field(extras, field, map);
}

std::vector<MapEntry> business_entries(Editor& editor, const Record& from, const Record& to,
                                       Leftovers& left) {
  std::vector<MapEntry> entries = entries_in(to.extras, extra::kBusinessAttributes);
  const auto merge = [&](std::string_view name, const BusinessValues& values) {
    const auto own = std::ranges::find(entries, name, &MapEntry::key);
    std::string fields(own == entries.end() ? Bytes() : graph::StoredValue(own->value).fields());
    for (const auto& [attribute, value] : values) {
      if (std::ranges::count(editor.type_of(to).business_attributes, attribute) == 0) {
        left.push_back(cat("business attribute ", in_quotes(cat(name, '.', attribute->name()))));
      } else if (graph::find_field(fields, attribute->symbol).empty()) {
        fields = graph::with_field(fields, attribute->symbol, value);
      }
    }
    if (fields.empty()) return;
    std::string value;
    graph::put_tag(value, graph::Tag::Struct);
    entries.push_back({name, editor.arena().copy(value += fields)});
  };
  for_each_business_metadata(editor.type_of(from), from, merge);
  return entries;
}

}  // namespace

Bytes with_blocks_of(Bytes from, Bytes to, Arena& arena) {
  std::vector<graph::Block> blocks = graph::blocks_in(from);
  if (blocks.empty()) return to;
  std::ranges::copy(graph::blocks_in(to), std::back_inserter(blocks));
  return arena.copy(graph::with_blocks(to, std::move(blocks)));
}

// Only where the tag has come can a block be stopping it.
void extend_blocks(Editor& editor, const graph::TagId& tag, const graph::VertexId& heir) {
  graph::Workspace& graph = editor.graph();
  const std::string added = graph::with_blocks({}, {{tag.type, heir}});
  const auto extend = [&](auto& element) {
    if (std::ranges::count(graph::blocks_in(element.extras), graph::Block{tag.type, tag.source}) ==
        0) {
      return false;
    }
    element.extras = with_blocks_of(added, element.extras, editor.arena());
    element.updated = editor.stamp();
    return true;
  };
  std::vector<graph::VertexId> holders{tag.source};
  for (const graph::Holding& copy : editor.tags().copies_of(tag)) holders.push_back(copy.holder);
  std::vector<graph::EdgeQuery> queries;
  for (const graph::VertexId& id : holders) queries.push_back({.vertex = id});
  graph.load_records(holders);
  graph.load_edges(queries);
  for (const graph::VertexId& id : holders) {
    checkpoint();
    if (Record record = graph.record(id); extend(record)) graph.update(record);
    for (const graph::Edge* edge : graph.edges({.vertex = id})) {
      if (graph::Edge changed = *edge; extend(changed)) graph.update_edge(*edge, changed);
    }
  }
}

Bytes merged_extras(Editor& editor, const Record& from, const Record& to, Leftovers& left) {
  if (from.extras.empty()) return to.extras;
  Arena& arena = editor.arena();
  json::Array labels(arena);
  for (const std::string_view label : labels_in(from.extras))
    labels.add(json::Value::string(label));
  std::string extras = ExtrasEncoder::with_labels(to.extras, labels.value(), ExtrasEdit::Add);

  std::vector<MapEntry> custom = entries_in(from.extras, extra::kCustomAttributes);
  std::ranges::copy(entries_in(to.extras, extra::kCustomAttributes), std::back_inserter(custom));
  extras = with_entries(extras, extra::kCustomAttributes, std::move(custom));
  extras =
      with_entries(extras, extra::kBusinessAttributes, business_entries(editor, from, to, left));
  return with_blocks_of(from.extras, arena.copy(extras), arena);
}

}  // namespace metagraph::catalog::openlineage
