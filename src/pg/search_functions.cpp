// The SQL functions that search.
#include "metagraph/catalog/records.h"
#include "metagraph/formats/search_filter.h"
#include "metagraph/formats/search_json.h"
#include "metagraph/pg/call.h"
#include "metagraph/pg/session.h"
#include "metagraph/search/suggestions.h"

namespace metagraph::pg {
namespace {

using catalog::Session;

void answer_in_json(Call& call, decltype(formats::basic_search) run) {
  if (call.is_null(0)) return;
  reading(call.tenant(),
          [&](Session& session) { call.set_result(run(session, call.json(0), call.arena())); });
}

}  // namespace

METAGRAPH_FUNCTION(search) {
  const std::int64_t limit = call.limit(8, "max_rows");
  reading(call.tenant(), [&](Session& session) {
    const std::string_view text = call.bytes_or_empty(0);
    search::Criteria criteria{.text = search::parse_text(session, text, call.arena()),
                              .type_names = call.bytes_or_empty(1),
                              .tag_names = call.bytes_or_empty(2),
                              .term = call.bytes_or_empty(3),
                              .entity_filter = formats::read_filter(call.json_or_null(4), session),
                              .with_deleted = call.boolean(5),
                              .sort_by = call.bytes_or_empty(6),
                              .descending = call.boolean(7)};
    if (!criteria.asks_for_anything() && !criteria.entity_filter) return;
    const auto select = [&] {
      search::Query query = search::compile(session, criteria);
      query.limit = limit;
      query.is_only_page = true;
      return search::select(session, query, call.arena());
    };

    search::Page page = select();
    const bool allows_typo = criteria.text && page.records.empty();
    if (allows_typo) {
      criteria.text = search::parse_text_with_typos(session, text, call.arena());
      if (criteria.text) page = select();
    }
    for (std::size_t i = 0; i < page.records.size(); ++i) {
      const graph::Record& record = page.records[i];
      const types::Type& type = session.types().at(record.type);
      call.add_row({record.guid, std::string_view(type.name()),
                    catalog::qualified_name(type, record), catalog::name_of(type, record),
                    page.ranks.empty() ? Field() : Field(page.ranks[i]), allows_typo,
                    page.more.has_value()});
    }
  });
}

METAGRAPH_FUNCTION(suggest) {
  if (call.is_null(0)) return;
  const auto most = static_cast<std::size_t>(call.limit(2, "max_rows"));
  reading(call.tenant(), [&](Session& session) {
    const search::Suggestions found =
        search::suggest(session, call.bytes(0), call.bytes_or_empty(1), most);
    for (const auto& [text, entities] : found.best) {
      call.add_row({std::string_view(text), entities, found.is_estimate, found.has_more});
    }
  });
}

METAGRAPH_FUNCTION(basic_search) { answer_in_json(call, formats::basic_search); }
METAGRAPH_FUNCTION(quick_search) { answer_in_json(call, formats::quick_search); }
METAGRAPH_FUNCTION(attribute_search) { answer_in_json(call, formats::attribute_search); }
METAGRAPH_FUNCTION(full_text_search) { answer_in_json(call, formats::full_text_search); }
METAGRAPH_FUNCTION(related_search) { answer_in_json(call, formats::related_search); }
METAGRAPH_FUNCTION(relationship_search) { answer_in_json(call, formats::relationship_search); }

}  // namespace metagraph::pg
