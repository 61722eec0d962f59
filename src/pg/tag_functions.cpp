// The SQL functions that write, read and explain tags.

#include "metagraph/base/json_text.h"
#include "metagraph/base/text.h"
#include "metagraph/catalog/entity_reader.h"
#include "metagraph/catalog/marks.h"
#include "metagraph/catalog/records.h"
#include "metagraph/catalog/tag_routes.h"
#include "metagraph/catalog/tag_values.h"
#include "metagraph/catalog/tagging.h"
#include "metagraph/formats/entity_json.h"
#include "metagraph/formats/tag_json.h"
#include "metagraph/formats/tag_requests.h"
#include "metagraph/pg/as_of.h"
#include "metagraph/pg/notices.h"
#include "metagraph/pg/view_rows.h"

namespace metagraph::pg {
namespace {

using catalog::Expecting;
using catalog::HeldTag;
using catalog::Session;
using graph::Record;

void write_tags(Call& call, std::span<const catalog::TagInput> inputs, Expecting expecting) {
  writing(call.tenant(), [&](Session& session) {
    catalog::Omissions omissions;
    call.set_result(catalog::tag_entities(session, call.guids(0), inputs, expecting, omissions));
    warn_of(omissions);
  });
}

void set_block(Call& call, bool blocked) {
  writing(call.tenant(), [&](Session& session) {
    call.set_result(catalog::set_block(session, call.guid(0), call.bytes(1),
                                       call.optional(&Call::guid, 2), blocked));
  });
}

const types::Type* named_type(const Call& call, int argument, Session& session) {
  return call.is_null(argument) ? nullptr
                                : &catalog::tag_type(session.types(), call.bytes(argument));
}

std::string_view name_of(Session& session, graph::Symbol symbol) {
  return session.types().symbols().name(symbol);
}

std::optional<std::string_view> qualified_name(Session& session, const Record& record) {
  return catalog::qualified_name(session.types().at(record.type), record);
}

// By name, a direct one before the copies.
json::Value classifications_of(Call& call, Session& session) {
  const Record record = catalog::read_record(session, call.guid(0), call.arena());
  catalog::MarkReader marks(session, call.arena());
  marks.load(std::array{&record}, catalog::MarkReader::Terms::Left);
  const json::Value tags =
      formats::write_tags(marks.of(record.id).tags, session.types(), call.arena());
  return tags.is_null() ? json::Value::array({}) : tags;
}

}  // namespace

METAGRAPH_FUNCTION(tag) {
  const json::Value attributes = call.json_or_null(2);
  if (!attributes.is_null() && !attributes.is_object()) {
    throw Error(Code::InvalidParameters,
                cat("the attributes ", json::excerpt(attributes), " are no object"));
  }
  const catalog::TagInput input{call.bytes(1), attributes, call.optional(&Call::boolean, 3),
                                formats::read_periods(call.json_or_null(4), call.arena()),
                                call.optional(&Call::boolean, 5)};
  write_tags(call, {&input, 1}, Expecting::Anything);
}

METAGRAPH_FUNCTION(add_classifications) {
  write_tags(call, formats::read_tags(call.json(1)), Expecting::Untagged);
}

METAGRAPH_FUNCTION(update_classifications) {
  write_tags(call, formats::read_tags(call.json(1)), Expecting::Tagged);
}

METAGRAPH_FUNCTION(associate_classification) {
  writing(call.tenant(), [&](Session& session) {
    catalog::Omissions omissions;
    call.set_result(formats::associate_classification(
        session, call.json(0), formats::OnFailure{call.boolean(1)}, omissions, call.arena()));
    warn_of(omissions);
  });
}

METAGRAPH_FUNCTION(set_classifications) {
  writing(call.tenant(), [&](Session& session) {
    catalog::Omissions omissions;
    call.set_result(formats::set_classifications(session, call.json(0), omissions, call.arena()));
    warn_of(omissions);
  });
}

METAGRAPH_FUNCTION(untag) {
  writing(call.tenant(), [&](Session& session) {
    call.set_result(catalog::untag_entities(session, call.guids(0), call.bytes(1),
                                            {call.optional(&Call::guid, 2), call.boolean(3)}));
  });
}

METAGRAPH_FUNCTION(block_tag) { set_block(call, true); }
METAGRAPH_FUNCTION(unblock_tag) { set_block(call, false); }

METAGRAPH_FUNCTION(blocked_tags) {
  if (call.is_null(0)) return;
  reading(call.tenant(), [&](Session& session) {
    graph::Workspace graph(session.store(), call.arena());
    for (const auto& [type, source] : catalog::blocks_at(graph, call.guid(0))) {
      const Record* record = source ? graph.find(source->first_guid) : nullptr;
      call.add_row({name_of(session, type), record != nullptr ? Field(record->guid)
                                            : source          ? Field(source->first_guid)
                                                              : Field()});
    }
  });
}

METAGRAPH_FUNCTION(get_classifications) {
  if (call.is_null(0)) return;
  reading(call.tenant(),
          [&](Session& session) { call.set_result(classifications_of(call, session)); });
}

METAGRAPH_FUNCTION(get_classification) {
  if (call.is_null(0) || call.is_null(1)) return;
  reading(call.tenant(), [&](Session& session) {
    const std::string_view name = call.bytes(1);
    session.types().require(name, types::Category::Classification, Code::UnknownEntityType);
    for (const json::Value tag : classifications_of(call, session).elements()) {
      if (tag["typeName"].text() == name) return call.set_result(tag);
    }
    throw Error(Code::UnknownClassification,
                cat("entity ", call.guid(0).to_string(), " has no tag ", in_quotes(name)));
  });
}

METAGRAPH_FUNCTION(tags_of) {
  if (call.is_null(0)) return;
  reading_as_of(call, 1, [&](Session& session) {
    catalog::visit_tags_of(session, call.guid(0),
                           [&](const Record& holder, std::span<const HeldTag> tags) {
                             add_tag_row(call, session, holder, tags);
                           });
  });
}

METAGRAPH_FUNCTION(list_tags) {
  reading(call.tenant(), [&](Session& session) {
    catalog::Restrictions restrictions;
    if (const types::Type* wanted = named_type(call, 0, session)) {
      restrictions.push_back(catalog::family_of(catalog::Key::Tag, *wanted));
    }
    list_rows(call, session, RowKind::Tags, std::move(restrictions));
  });
}

METAGRAPH_FUNCTION(why_tagged) {
  if (call.is_null(0)) return;
  reading(call.tenant(), [&](Session& session) {
    for (const auto& [tagging, source, entities, edges] :
         catalog::explain_tags(session, call.guid(0), named_type(call, 1, session), call.arena())) {
      std::vector<Guid> guids;
      std::vector<std::string_view> names;
      for (const Record& record : entities) {
        guids.push_back(record.guid);
        names.push_back(qualified_name(session, record).value_or(""));
      }
      const auto if_routed = [&guids](const auto& list) {
        return guids.empty() ? Field() : Field(std::span(list));
      };
      call.add_row({name_of(session, tagging.id.type), tagging.source_guid,
                    source ? qualified_name(session, *source) : std::nullopt,
                    formats::status_of(tagging.source_state), guids.size() == 1, if_routed(names),
                    if_routed(guids), if_routed(edges)});
    }
  });
}

METAGRAPH_FUNCTION(stranded_tags) {
  const bool removes = call.boolean(0);
  (removes ? writing : reading)(call.tenant(), [&](Session& session) {
    catalog::find_stranded(
        session, removes ? catalog::Stranded::Removed : catalog::Stranded::Listed,
        [&](const Record& holder, const graph::Tagging& tagging) {
          call.add_row({holder.guid, name_of(session, holder.type), qualified_name(session, holder),
                        formats::status_of(holder.deleted), name_of(session, tagging.id.type),
                        tagging.source_guid, formats::status_of(tagging.source_state)});
        });
  });
}

}  // namespace metagraph::pg
