// The SQL functions that write and read entities.

#include "metagraph/base/json_text.h"
#include "metagraph/base/text.h"
#include "metagraph/catalog/deletion.h"
#include "metagraph/catalog/records.h"
#include "metagraph/catalog/upsert.h"
#include "metagraph/formats/entity_input.h"
#include "metagraph/formats/entity_json.h"
#include "metagraph/formats/load_report.h"
#include "metagraph/pg/as_of.h"
#include "metagraph/pg/call.h"
#include "metagraph/pg/query_source.h"
#include "metagraph/pg/session.h"
#include "metagraph/pg/view_rows.h"

namespace metagraph::pg {
namespace {

using catalog::Mutations;
using catalog::Omissions;
using catalog::Session;
using formats::EntityWriter;

// Runs `change(session, omissions)`, and returns Atlas's mutation response.
template <typename Change>
void mutate(Call& call, Level level, Change change) {
  with_session(call.tenant(), Purpose::Write, level, [&](Session& session) {
    Omissions omissions;
    const Mutations mutations = change(session, omissions);
    warn_of(omissions);
    call.set_result(EntityWriter(session, call.arena()).mutations(mutations));
  });
}

void upsert(Call& call, catalog::WhenMissing when_missing) {
  mutate(call, Level::Write, [&](Session& session, Omissions& omissions) {
    return catalog::upsert(session, formats::read_document(call.json(0)),
                           {.when_missing = when_missing}, omissions, call.arena());
  });
}

void get(Call& call, std::span<const Guid> guids, decltype(&EntityWriter::one) write) {
  reading_as_of(call, 3, [&](Session& session) {
    const catalog::ReadOptions options{call.boolean(1), call.boolean(2)};
    const catalog::Entities entities =
        catalog::read_entities(session, guids, options, call.arena());
    call.set_result((EntityWriter(session, call.arena()).*write)(entities, options));
  });
}

const types::Type& entity_type(Session& session, std::string_view name) {
  return session.types().require(name, types::Category::Entity, Code::UnknownEntityType);
}

}  // namespace

METAGRAPH_FUNCTION(upsert) { upsert(call, catalog::WhenMissing::Fail); }

METAGRAPH_FUNCTION(upsert_with_shells) {
  upsert(call, call.boolean(1) ? catalog::WhenMissing::CreateShell : catalog::WhenMissing::Fail);
}

METAGRAPH_FUNCTION(patch) {
  mutate(call, Level::Write, [&](Session& session, Omissions& omissions) {
    return catalog::patch(session, call.guid(0), formats::read_patch(call.json(1)), omissions,
                          call.arena());
  });
}

METAGRAPH_FUNCTION(delete) {
  mutate(call, Level::Write, [&](Session& session, Omissions&) {
    return catalog::delete_entities(session, call.guids(0), call.arena());
  });
}

METAGRAPH_FUNCTION(purge) {
  mutate(call, Level::Admin, [&](Session& session, Omissions&) {
    return catalog::purge_entities(session, call.guids(0), call.arena());
  });
}

METAGRAPH_FUNCTION(link) {
  writing(call.tenant(), [&](Session& session) {
    call.set_result(catalog::link(session, call.bytes(0), call.optional(&Call::guids, 1),
                                  call.optional(&Call::guids, 2), call.arena()));
  });
}

METAGRAPH_FUNCTION(load) {
  const std::string_view on_error = call.bytes(2);
  if (on_error != "stop" && on_error != "report") {
    throw Error(Code::InvalidParameters,
                cat("on_error is ", in_quotes(on_error), ", not stop or report"));
  }
  // Refuses before the query runs.
  with_session(call.tenant(), Purpose::KeepBooks, Level::Write, [](Session&) {});
  QuerySource source(call.tenant(), std::string(call.bytes(0)));
  Omissions omissions;
  const catalog::LoadReport report =
      catalog::load(source, {call.boolean(1), on_error == "report"}, omissions);
  source.close();
  warn_of(omissions);
  call.set_result(formats::write_load_report(report, call.arena()));
}

METAGRAPH_FUNCTION(get) {
  if (!call.is_null(0)) get(call, std::array{call.guid(0)}, &EntityWriter::one);
}

METAGRAPH_FUNCTION(get_many) {
  if (!call.is_null(0)) get(call, call.guids(0), &EntityWriter::many);
}

METAGRAPH_FUNCTION(ref) {
  if (call.is_null(0) || call.is_null(1)) return;
  reading(call.tenant(), [&](Session& session) {
    const json::Value unique =
        json::Object(call.arena()).add("qualifiedName", call.bytes(1)).value();
    graph::Workspace graph(session.store(), call.arena());
    const graph::Record* found =
        catalog::find_object(graph, session.types(), {{}, call.bytes(0), unique});
    if (found == nullptr) {
      throw Error(Code::UniqueValueNotFound,
                  cat(call.bytes(0), ' ', in_quotes(call.bytes(1)), " does not exist"));
    }
    call.set_result(found->guid);
  });
}

METAGRAPH_FUNCTION(find) {
  if (call.is_null(0) || call.is_null(1)) return;
  reading(call.tenant(), [&](Session& session) {
    call.set_result(
        catalog::find_entity(session, entity_type(session, call.bytes(0)), call.json(1)));
  });
}

METAGRAPH_FUNCTION(find_all) {
  if (call.is_null(0) || call.is_null(1)) return;
  reading(call.tenant(), [&](Session& session) {
    catalog::find_entities(
        session, entity_type(session, call.bytes(0)), call.json(1),
        [&](const graph::Record& record) {
          const types::Type& type = session.types().at(record.type);
          call.add_row({record.guid, std::string_view(type.name()),
                        catalog::qualified_name(type, record), catalog::name_of(type, record)});
          return true;
        });
  });
}

METAGRAPH_FUNCTION(list_entities) {
  reading(call.tenant(), [&](Session& session) { list_rows(call, session, RowKind::Entities); });
}

}  // namespace metagraph::pg
