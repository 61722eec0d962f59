// The SQL functions that write glossaries by name, and those that speak Atlas's JSON.

#include "metagraph/base/interrupt.h"
#include "metagraph/base/text.h"
#include "metagraph/formats/glossary_input.h"
#include "metagraph/formats/glossary_json.h"
#include "metagraph/pg/as_of.h"
#include "metagraph/pg/notices.h"

namespace metagraph::pg {
namespace {

using catalog::GlossaryKind;
using catalog::Session;

// Attributes from arguments: NULL leaves one as it is, and an empty text clears it.
class Attributes {
 public:
  explicit Attributes(Call& call) : call_(call), object_(call.arena()) {}

  /// Takes the arguments from `first` on.
  Attributes& texts(int first, std::initializer_list<std::string_view> keys) {
    for (const std::string_view key : keys) {
      if (const auto text = call_.optional(&Call::bytes, first++)) {
        object_.add(key, text->empty() ? json::Value() : json::Value::string(*text));
      }
    }
    return *this;
  }
  Attributes& list(int argument, std::string_view key) {
    if (call_.is_null(argument)) return *this;
    json::Array array(call_.arena());
    for (const std::string_view text : call_.strings(argument)) {
      array.add(json::Value::string(text));
    }
    object_.add(key, array.empty() ? json::Value() : array.value());
    return *this;
  }
  Attributes& integer(int argument, std::string_view key) {
    if (!call_.is_null(argument)) {
      object_.add(key, json::integer(call_.integer(argument), call_.arena()));
    }
    return *this;
  }
  Attributes& additional(int argument) {
    if (!call_.is_null(argument)) object_.add("additionalAttributes", call_.json(argument));
    return *this;
  }
  json::Value value() const { return object_.value(); }

 private:
  Call& call_;
  json::Object object_;
};

// Makes what `write(session)` returns the result.
template <typename Write>
void answer(Call& call, Write write) {
  writing(call.tenant(), [&](Session& session) { call.set_result(write(session)); });
}

void define(Call& call, const catalog::Definition& definition) {
  answer(call,
         [&](Session& session) { return catalog::define(session, definition, call.arena()); });
}

void find_item(Call& call, GlossaryKind kind) {
  const bool is_member = kind != GlossaryKind::Glossary;
  if (call.is_null(0) || (is_member && call.is_null(1))) return;
  reading(call.tenant(), [&](Session& session) {
    graph::Workspace graph(session.store(), call.arena());
    catalog::GlossaryGraph items(session, graph);
    call.set_result(is_member ? items.require_named(kind, call.bytes(0), call.bytes(1)).guid
                              : items.require_glossary(call.bytes(0)).guid);
  });
}

catalog::TermName term_of(const Call& call) { return {call.bytes(0), call.bytes(1)}; }

catalog::TermName other_term_of(const Call& call) {
  return {call.bytes(call.is_null(4) ? 0 : 4), call.bytes(3)};
}

std::vector<catalog::Assignment> assignments_of(const Call& call, json::Value attributes) {
  std::vector<catalog::Assignment> assignments;
  for (const Guid& guid : call.guids(2)) assignments.push_back({guid, attributes});
  return assignments;
}

GlossaryKind kind_of(const Call& call) { return catalog::glossary_kind(call.bytes(0)); }

json::Value item_json(Call& call, Session& session) {
  return formats::GlossaryWriter(session, call.arena())
      .items(kind_of(call), std::array{call.guid(1)})
      .elements()[0];
}

formats::Page page_of(const Call& call) {
  const std::int32_t limit = call.optional(&Call::integer, 2).value_or(-1);
  const std::int32_t offset = call.optional(&Call::integer, 3).value_or(0);
  const std::string_view sort = call.optional(&Call::bytes, 4).value_or("ASC");
  if (offset < 0) {
    throw Error(Code::InvalidParameters, cat("skip is ", offset, ", but must be at least 0"));
  }
  const bool descending = equal_ignoring_case(sort, "DESC");
  if (!descending && !equal_ignoring_case(sort, "ASC")) {
    throw Error(Code::InvalidParameters, cat("sort is ", in_quotes(sort), ", not ASC or DESC"));
  }
  return {static_cast<std::size_t>(offset), limit < 0 ? SIZE_MAX : static_cast<std::size_t>(limit),
          descending};
}

}  // namespace

METAGRAPH_FUNCTION(define_glossary) {
  Attributes attributes(call);
  attributes.texts(0, {"name", "shortDescription", "longDescription", "language", "usage"});
  define(call, {.attributes = attributes.additional(5).value()});
}

METAGRAPH_FUNCTION(define_category) {
  Attributes attributes(call);
  attributes.texts(1, {"name"}).texts(3, {"shortDescription", "longDescription"}).additional(5);
  define(call, {GlossaryKind::Category, call.bytes(0), attributes.value(),
                call.optional(&Call::bytes, 2)});
}

METAGRAPH_FUNCTION(define_term) {
  Attributes attributes(call);
  attributes.texts(1, {"name", "shortDescription", "abbreviation"}).list(4, "examples");
  attributes.texts(6, {"longDescription", "usage"}).additional(8);
  define(call, {GlossaryKind::Term, call.bytes(0), attributes.value(), std::nullopt,
                call.optional(&Call::strings, 5)});
}

METAGRAPH_FUNCTION(move_category) {
  answer(call, [&](Session& session) {
    return catalog::move_category(session, call.bytes(0), call.bytes(1), call.bytes_or_empty(2),
                                  call.arena());
  });
}

METAGRAPH_FUNCTION(glossary) { find_item(call, GlossaryKind::Glossary); }
METAGRAPH_FUNCTION(category) { find_item(call, GlossaryKind::Category); }
METAGRAPH_FUNCTION(term) { find_item(call, GlossaryKind::Term); }

METAGRAPH_FUNCTION(relate_terms) {
  Attributes attributes(call);
  attributes.texts(5, {"description", "expression", "status", "steward", "source"});
  answer(call, [&](Session& session) {
    return catalog::relate_terms(session, term_of(call), call.bytes(2), other_term_of(call),
                                 attributes.value(), call.arena());
  });
}

METAGRAPH_FUNCTION(unrelate_terms) {
  answer(call, [&](Session& session) {
    return catalog::unrelate_terms(session, term_of(call), call.bytes(2), other_term_of(call),
                                   call.arena());
  });
}

METAGRAPH_FUNCTION(assign_term) {
  Attributes attributes(call);
  attributes.texts(3, {"description", "expression", "status"}).integer(6, "confidence");
  attributes.texts(7, {"steward", "source", "createdBy"});
  answer(call, [&](Session& session) {
    return catalog::assign_term(session, term_of(call), assignments_of(call, attributes.value()),
                                call.arena());
  });
}

METAGRAPH_FUNCTION(unassign_term) {
  answer(call, [&](Session& session) {
    return catalog::unassign_term(session, term_of(call), assignments_of(call, {}), call.arena());
  });
}

METAGRAPH_FUNCTION(glossary_create) {
  const GlossaryKind kind = kind_of(call);
  const json::Value document = call.json(1);
  std::vector<catalog::GlossaryInput> inputs;
  for (const json::Value& each : formats::one_or_many(document)) {
    checkpoint();
    inputs.push_back(formats::read_glossary_item(kind, each, call.arena()));
  }
  writing(call.tenant(), [&](Session& session) {
    catalog::Omissions omissions;
    const auto guids = catalog::create_items(session, kind, inputs, omissions, call.arena());
    const json::Value created = formats::GlossaryWriter(session, call.arena()).items(kind, guids);
    call.set_result(document.is_array() ? created : created.elements()[0]);
    warn_of(omissions);
  });
}

METAGRAPH_FUNCTION(glossary_get) {
  if (call.is_null(1)) return;
  const bool detailed = call.boolean(2) && kind_of(call) == GlossaryKind::Glossary;
  reading_as_of(call, 3, [&](Session& session) {
    call.set_result(detailed ? formats::GlossaryWriter(session, call.arena()).detailed(call.guid(1))
                             : item_json(call, session));
  });
}

METAGRAPH_FUNCTION(glossary_update) {
  const GlossaryKind kind = kind_of(call);
  answer(call, [&](Session& session) {
    if (call.boolean(3)) {
      catalog::patch_item(session, kind, call.guid(1),
                          formats::read_glossary_patch(kind, call.json(2)), call.arena());
    } else {
      catalog::replace_item(session, kind, call.guid(1),
                            formats::read_glossary_item(kind, call.json(2), call.arena()),
                            call.arena());
    }
    return item_json(call, session);
  });
}

METAGRAPH_FUNCTION(glossary_delete) {
  writing(call.tenant(), [&](Session& session) {
    catalog::delete_item(session, kind_of(call), call.guid(1), call.arena());
  });
}

METAGRAPH_FUNCTION(glossary_list) {
  reading(call.tenant(), [&](Session& session) {
    call.set_result(formats::GlossaryWriter(session, call.arena())
                        .list(call.bytes(0), call.optional(&Call::guid, 1), page_of(call)));
  });
}

METAGRAPH_FUNCTION(glossary_assign) {
  answer(call, [&](Session& session) {
    return catalog::assign_term(session, call.guid(0), formats::read_assignments(call.json(1)),
                                call.arena());
  });
}

METAGRAPH_FUNCTION(glossary_unassign) {
  answer(call, [&](Session& session) {
    return catalog::unassign_term(session, call.guid(0), formats::read_unassignments(call.json(1)),
                                  call.arena());
  });
}

}  // namespace metagraph::pg
