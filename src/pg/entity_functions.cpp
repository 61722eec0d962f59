// The SQL functions that write and read entities.

#include "metagraph/base/json_text.h"
#include "metagraph/base/text.h"
#include "metagraph/catalog/deletion.h"
#include "metagraph/catalog/records.h"
#include "metagraph/catalog/renaming.h"
#include "metagraph/catalog/upsert.h"
#include "metagraph/formats/entity_input.h"
#include "metagraph/formats/entity_json.h"
#include "metagraph/pg/as_of.h"
#include "metagraph/pg/call.h"
#include "metagraph/pg/named_entities.h"
#include "metagraph/pg/notices.h"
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
void mutate(Call& call, Need need, Change change) {
  with_session(call.tenant(), Purpose::Write, need, [&](Session& session) {
    Omissions omissions;
    const Mutations mutations = change(session, omissions);
    warn_of(omissions);
    call.set_result(EntityWriter(session, call.arena()).mutations(mutations));
  });
}

void upsert(Call& call, catalog::WhenMissing when_missing) {
  mutate(call, catalog::kEditing, [&](Session& session, Omissions& omissions) {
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

void check_unique(const types::Type& type, json::Value attributes) {
  for (const auto& [name, value] : attributes.members()) {
    if (std::ranges::count(type.unique_attributes, type.attribute(name)) == 0) {
      throw Error(Code::AttributeNotUnique,
                  cat(in_quotes(name), " is not a unique attribute of ", type.name()));
    }
  }
}

// Atlas's route takes a bare guid for a reference.
json::Value single_value(const types::Type& type, std::string_view name, json::Value value,
                         Arena& arena) {
  const types::Attribute* attribute = type.attribute(name);
  if (attribute == nullptr) {
    throw Error(Code::UnknownAttribute, cat(type.name(), " has no attribute ", in_quotes(name)));
  }
  const types::Kind kind = attribute->type->kind;
  if (kind == types::Kind::Reference) {
    return value.is_string() ? json::Object(arena).add("guid", value).value() : value;
  }
  if (attribute->type->is_primitive() || kind == types::Kind::Enum) return value;
  throw Error(Code::AttributeNotUpdatable,
              cat("attribute ", in_quotes(name), " of ", type.name(), " is ", attribute->type->name,
                  ", not a single value or reference"),
              "A partial update of the entity can change it.");
}

}  // namespace

METAGRAPH_FUNCTION(upsert) { upsert(call, catalog::WhenMissing::Fail); }

METAGRAPH_FUNCTION(upsert_with_shells) {
  upsert(call, call.boolean(1) ? catalog::WhenMissing::CreateShell : catalog::WhenMissing::Fail);
}

METAGRAPH_FUNCTION(patch) {
  mutate(call, catalog::kEditing, [&](Session& session, Omissions& omissions) {
    return catalog::patch(session, call.guid(0), formats::read_patch(call.json(1)), omissions,
                          call.arena());
  });
}

METAGRAPH_FUNCTION(patch_at_version) {
  mutate(call, catalog::kEditing, [&](Session& session, Omissions& omissions) {
    catalog::Document patch = formats::read_patch(call.json(1));
    if (!call.is_null(2) && !patch.entities.empty()) {
      patch.entities.front().expected_version = call.bigint(2);
    }
    return catalog::patch(session, call.guid(0), std::move(patch), omissions, call.arena());
  });
}

METAGRAPH_FUNCTION(set_attribute) {
  mutate(call, catalog::kEditing, [&](Session& session, Omissions& omissions) {
    Arena& arena = call.arena();
    const graph::Record stored = catalog::read_record(session, call.guid(0), arena);
    const json::Value value =
        single_value(session.types().at(stored.type), call.bytes(1), call.json(2), arena);
    const json::Value changes = json::Object(arena).add(call.bytes(1), value).value();
    return catalog::patch(session, call.guid(0), {{{.is_flat = true, .attributes = changes}}},
                          omissions, arena);
  });
}

METAGRAPH_FUNCTION(rename) {
  writing(call.tenant(), [&](Session& session) {
    call.set_result(
        catalog::rename(session, call.guid(0), call.bytes(1), call.optional(&Call::bigint, 2)));
  });
}

METAGRAPH_FUNCTION(delete) {
  mutate(call, catalog::kEditing, [&](Session& session, Omissions&) {
    return catalog::delete_entities(session, call.guids(0), call.arena());
  });
}

METAGRAPH_FUNCTION(delete_at_version) {
  mutate(call, catalog::kEditing, [&](Session& session, Omissions&) {
    return catalog::delete_entity(session, call.guid(0), call.optional(&Call::bigint, 1),
                                  call.arena());
  });
}

METAGRAPH_FUNCTION(purge) {
  mutate(call, catalog::Privileges{catalog::Privilege::Purge}, [&](Session& session, Omissions&) {
    return catalog::purge_entities(session, call.guids(0), call.arena());
  });
}

METAGRAPH_FUNCTION(link) {
  writing(call.tenant(), [&](Session& session) {
    call.set_result(catalog::link(session, call.bytes(0), call.optional(&Call::guids, 1),
                                  call.optional(&Call::guids, 2), call.arena()));
  });
}

METAGRAPH_FUNCTION(get) {
  if (!call.is_null(0)) get(call, std::array{call.guid(0)}, &EntityWriter::one);
}

METAGRAPH_FUNCTION(get_many) {
  if (!call.is_null(0)) get(call, call.guids(0), &EntityWriter::many);
}

METAGRAPH_FUNCTION(get_header) {
  if (call.is_null(0)) return;
  reading(call.tenant(), [&](Session& session) {
    const graph::Record record = catalog::read_record(session, call.guid(0), call.arena());
    EntityWriter writer(session, call.arena());
    writer.load_headers({&record, 1});
    call.set_result(writer.header_with_tags(record));
  });
}

METAGRAPH_FUNCTION(ref_unique) {
  if (call.is_null(0) || call.is_null(1)) return;
  reading(call.tenant(), [&](Session& session) {
    const types::ObjectId id{{}, call.bytes(0), call.json(1)};
    check_unique(entity_type(session, id.type_name), id.unique_attributes);
    graph::Workspace graph(session.store(), call.arena());
    if (const graph::Record* found = catalog::find_object(graph, session.types(), id)) {
      call.set_result(found->guid);
    } else if (!call.boolean(2)) {
      throw Error(Code::UniqueValueNotFound, cat(id.describe(), " does not exist"));
    }
  });
}

METAGRAPH_FUNCTION(ref) {
  if (call.is_null(0) || call.is_null(1)) return;
  call.set_result(require_guid(call.tenant(), call.bytes(0), call.bytes(1)));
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
