#include "metagraph/catalog/tagging.h"

#include <algorithm>
#include <set>

#include "metagraph/base/interrupt.h"
#include "metagraph/base/text.h"
#include "metagraph/catalog/flows.h"
#include "metagraph/catalog/plan_privileges.h"
#include "metagraph/catalog/portions.h"
#include "metagraph/catalog/records.h"
#include "metagraph/catalog/tag_values.h"
#include "metagraph/catalog/versions.h"
#include "metagraph/graph/series.h"

namespace metagraph::catalog {
namespace {

using graph::Block;
using graph::Edge;
using graph::Holding;
using graph::Record;
using graph::TagId;
using graph::VertexId;

constexpr std::size_t kEntitiesPerBatch = 10'000;

template <typename Plan>
std::int64_t write_tags(Session& session, graph::Series& series, Plan plan) {
  for (;;) {
    Arena arena;
    Editor editor(session, arena);
    plan(editor);
    if (!editor.commit(graph::Origin::Entities)) continue;
    series.add(session.store(), editor.change());
    return editor.tags_changed();
  }
}

// Runs `plan(editor, records)` for each batch of distinct entities.
template <typename Plan>
std::int64_t write_batches(Session& session, std::span<const Guid> guids, Plan plan) {
  std::vector<Guid> sorted(guids.begin(), guids.end());
  std::ranges::sort(sorted, [](const Guid& a, const Guid& b) {
    checkpoint();
    return a < b;
  });
  sorted.erase(std::unique(sorted.begin(), sorted.end()), sorted.end());
  std::int64_t count = 0;
  graph::Series series;
  in_portions(sorted, kEntitiesPerBatch, [&](std::span<const Guid> batch) {
    count += write_tags(session, series, [&](Editor& editor) {
      editor.graph().load_guids(batch);
      std::vector<const Record*> records;
      for (const Guid& guid : batch) records.push_back(&editor.require(guid));
      plan(editor, records);
    });
  });
  return count;
}

// Runs `edit(record)` on each, and stamps those for which it returns true.
template <typename Edit>
void edit_each(Editor& editor, std::span<const Record* const> records, Edit edit) {
  for (const Record* record : records) {
    checkpoint();
    try {
      if (!edit(*record)) continue;
    } catch (const Error& error) {
      if (ends_the_call(error)) throw;
      throw error.within(describe(editor.type_of(*record), *record));
    }
    touch(editor, *record);
  }
}

// The guid of a purged source is its vertex, unless an import gave it another.
VertexId source_vertex(Editor& editor, const Guid& guid, std::span<const TagId> candidates) {
  if (const Record* record = editor.graph().find(guid)) return record->id;
  for (const TagId& tag : candidates) {
    const std::optional<graph::Tagging> tagging = editor.tags().tagging(tag);
    if (tagging && tagging->source_guid == guid) return tag.source;
  }
  return {guid};
}

[[noreturn]] void throw_not_tagged(Editor& editor, const Record& entity, const types::Type& type,
                                   bool is_removal) {
  bool has_copy = false;
  bool has_own = false;
  for (const TagId& tag : editor.tags().tags_of(entity.id)) {
    has_own |= tag.source == entity.id;
    has_copy |= tag.source != entity.id && tag.type == type.symbol &&
                may_have_tag(editor.type_of(entity), type);
  }
  const Code code = is_removal && !has_own ? Code::NoTags : Code::NotTagged;
  if (!has_copy) throw Error(code, cat("it has no tag ", in_quotes(type.name())));
  throw Error(code, cat("its tag ", in_quotes(type.name()), " is a copy from another entity"),
              "metagraph.why_tagged() shows from where, and metagraph.block_tag() stops it.");
}

bool apply(Editor& editor, const Record& entity, const TagInput& input, Expecting expecting,
           Omissions& omissions) {
  const types::Type& type = tag_type(editor.types(), input.type_name);
  require_tag_read(editor, entity, type);
  if (is_foreign(input, entity)) {
    if (expecting == Expecting::Tagged) {
      throw Error(Code::TagOfAnotherEntity,
                  cat("tag ", in_quotes(type.name()), " can be changed only on its source, ",
                      abridged(input.source_guid)));
    }
    if (input.propagate.value_or(true)) return false;
  }
  const bool is_tagged = direct_tagging(editor, {type.symbol, entity.id}).has_value();
  if (expecting == Expecting::Tagged && !is_tagged) throw_not_tagged(editor, entity, type, false);
  if (expecting == Expecting::Untagged && is_tagged) {
    throw Error(Code::AlreadyTagged, cat("it has the tag ", in_quotes(type.name()), " already"),
                "metagraph.tag() adds a tag or changes it.");
  }
  return put_tag(editor, entity, input,
                 expecting == Expecting::Anything ? TagMode::Partial : TagMode::Whole, omissions);
}

bool remove_copy(Editor& editor, const Record& entity, const types::Type& type,
                 const UntagOptions& options) {
  const Guid& source = options.source.value();
  const TagId tag{type.symbol, source_vertex(editor, source, editor.tags().tags_of(entity.id))};
  if (!editor.tags().has({entity.id, tag})) {
    if (options.missing_ok) return false;
    throw Error(Code::CopyNotFound,
                cat("it has no tag ", in_quotes(type.name()), " from ", source.to_string()));
  }
  if (editor.tags().tagging(tag).value().source_state == graph::SourceState::Active) {
    throw Error(Code::CopyOfActiveSource,
                cat("the source of its tag ", in_quotes(type.name()), " is still active"),
                "Untag the source, stop the tag with metagraph.block_tag(), or if it has no route "
                "remove it with metagraph.stranded_tags().");
  }
  editor.tags().require_lock(tag);
  editor.tags().remove({entity.id, tag});
  return true;
}

struct Place {
  const Record* entity = nullptr;
  const Edge* edge = nullptr;

  Bytes extras() const { return entity != nullptr ? entity->extras : edge->extras; }
};

Place place_of(graph::Workspace& graph, const Guid& at) {
  if (const Record* entity = graph.find(at); entity != nullptr && entity->guid == at)
    return {entity};
  if (const Edge* edge = graph.shown_relationship(at)) return {nullptr, edge};
  throw Error(Code::EntityNotFound, cat("no entity or relationship has the guid ", at.to_string()));
}

// The tags that spread and have come to an end of the edge from which they could cross it.
std::vector<TagId> tags_before(Editor& editor, const Edge& edge) {
  std::vector<TagId> found;
  for (const graph::Direction direction : {graph::Direction::Out, graph::Direction::In}) {
    if (!carries_tags(edge, direction)) continue;
    for (const TagId& tag : editor.tags().tags_of(edge.near(direction))) {
      if (passes_on(editor.tags(), {edge.near(direction), tag})) found.push_back(tag);
    }
  }
  return found;
}

}  // namespace

std::int64_t tag_entities(Session& session, std::span<const Guid> guids,
                          std::span<const TagInput> inputs, Expecting expecting,
                          Omissions& omissions) {
  if (inputs.empty()) throw Error(Code::InvalidParameters, "no classification was given");
  if (guids.empty()) tag_type(session.types(), inputs[0].type_name);
  return write_batches(session, guids, [&](Editor& editor, std::span<const Record* const> records) {
    std::vector<Holding> holdings;
    for (const TagInput& input : inputs) {
      const graph::Symbol type = tag_type(editor.types(), input.type_name).symbol;
      for (const Record* record : records) holdings.push_back(Holding::direct({type, record->id}));
    }
    editor.tags().load(holdings);
    edit_each(editor, records, [&](const Record& record) {
      bool changed = false;
      for (const TagInput& input : inputs)
        changed |= apply(editor, record, input, expecting, omissions);
      return changed;
    });
  });
}

std::int64_t untag_entities(Session& session, std::span<const Guid> guids, std::string_view name,
                            const UntagOptions& options) {
  const types::Type& type =
      session.types().require(name, types::Category::Classification, Code::UnknownEntityType);
  return write_batches(session, guids, [&](Editor& editor, std::span<const Record* const> records) {
    std::vector<Holding> holdings;
    std::vector<VertexId> holders;
    for (const Record* record : records) {
      holdings.push_back(Holding::direct({type.symbol, record->id}));
      if (options.source) holders.push_back(record->id);
    }
    editor.tags().load_holders(holders);
    editor.tags().load(holdings);
    edit_each(editor, records, [&](const Record& record) {
      require_tag_read(editor, record, type);
      if (options.source && options.source != record.guid)
        return remove_copy(editor, record, type, options);
      const TagId tag{type.symbol, record.id};
      if (!direct_tagging(editor, tag)) {
        if (options.missing_ok) return false;
        throw_not_tagged(editor, record, type, true);
      }
      editor.tags().remove(Holding::direct(tag));
      return true;
    });
  });
}

std::int64_t set_block(Session& session, const Guid& at, std::string_view name,
                       std::optional<Guid> source, bool blocked) {
  graph::Series series;
  return write_tags(session, series, [&](Editor& editor) {
    const Place place = place_of(editor.graph(), at);
    std::vector<Block> blocks = graph::blocks_in(place.extras());
    // A block outlives even its type, and can still be lifted then.
    Block block{editor.types().symbols().find(name)};
    if (blocked || std::ranges::count(blocks, block.type, &Block::type) == 0)
      tag_type(editor.types(), name);
    if (source) {
      const std::vector<TagId> near = place.edge != nullptr
                                          ? tags_before(editor, *place.edge)
                                          : editor.tags().tags_of(place.entity->id);
      block.source = source_vertex(editor, *source, near);
      if (blocked && std::ranges::count(near, TagId{block.type, *block.source}) == 0)
        editor.require(*source);
    }
    if (blocked) {
      blocks.push_back(block);
    } else {
      std::erase_if(blocks, [&](const Block& each) {
        return source ? each == block : each.type == block.type;
      });
    }
    const Bytes extras = editor.arena().copy(graph::with_blocks(place.extras(), std::move(blocks)));
    if (extras == place.extras()) return;

    if (place.entity != nullptr) {
      Record record = *place.entity;
      record.extras = extras;
      record.updated = editor.stamp();
      editor.graph().update(record);
    } else {
      Edge edge = *place.edge;
      edge.extras = extras;
      editor.graph().update_edge(*place.edge, edge);
      editor.log_links_as(graph::Action::RelationshipUpdated);
    }
  });
}

std::vector<Block> blocks_at(graph::Workspace& graph, const Guid& at) {
  return graph::blocks_in(place_of(graph, at).extras());
}

Bytes with_listed_blocks(Editor& editor, const Edge& edge, std::span<const TagInput> listed) {
  std::set<std::pair<std::string_view, std::optional<Guid>>> wanted;
  for (const TagInput& input : listed)
    wanted.emplace(input.type_name, Guid::parse(input.source_guid));

  // A block stays for as long as the list has all that it stops, which may be nothing yet.
  std::vector<Block> blocks = graph::blocks_in(edge.extras);
  std::vector<TagId> stopped;
  for (const TagId& tag : tags_before(editor, edge)) {
    if (wanted.contains({editor.types().symbols().name(tag.type),
                         editor.tags().tagging(tag).value().source_guid})) {
      stopped.push_back(tag);
    } else {
      std::erase(blocks, Block{tag.type});
      std::erase(blocks, Block{tag.type, tag.source});
    }
  }
  for (const TagId& tag : stopped) {
    if (std::ranges::count(blocks, Block{tag.type}) == 0) blocks.push_back({tag.type, tag.source});
  }
  return editor.arena().copy(graph::with_blocks(edge.extras, std::move(blocks)));
}

}  // namespace metagraph::catalog
