#include "metagraph/formats/admin_audit_json.h"

#include <algorithm>
#include <map>

#include "metagraph/base/interrupt.h"
#include "metagraph/base/json_text.h"
#include "metagraph/base/text.h"
#include "metagraph/catalog/operations.h"
#include "metagraph/formats/audit_details.h"
#include "metagraph/formats/json_fields.h"
#include "metagraph/formats/search_filter.h"
#include "metagraph/formats/search_paging.h"
#include "metagraph/graph/values.h"
#include "metagraph/search/judge.h"
#include "metagraph/types/scalars.h"

namespace metagraph::formats {
namespace {

using catalog::Operation;
using graph::Symbol;
using graph::Topic;
using types::Kind;

// An entry is a record with these attributes, so that the filters of searches can test it. The
// last two take reading its change.
enum Member : std::uint8_t {
  UserName,
  OperationName,
  StartTime,
  EndTime,
  ClientId,
  ResultCount,
  Params,
  Result
};

struct MemberDef {
  std::string_view name;
  Kind kind = Kind::String;
  std::string_view type_name = "string";
};

constexpr auto kMembers = std::to_array<MemberDef>({{"userName"},
                                                    {"operation"},
                                                    {"startTime", Kind::Date, "date"},
                                                    {"endTime", Kind::Date, "date"},
                                                    {"clientId"},
                                                    {"resultCount", Kind::Long, "long"},
                                                    {"params"},
                                                    {"result"}});

// In the order of Topic.
constexpr std::array<std::string_view, 5> kOperationNames{"PURGE", "IMPORT", "TYPE_DEF_CREATE",
                                                          "TYPE_DEF_UPDATE", "TYPE_DEF_DELETE"};

Symbol symbol_of(std::size_t member) { return static_cast<Symbol>(member + 1); }

// Not the tenant's __AtlasAuditEntry, which it may lack or have changed.
class EntryType {
 public:
  EntryType() {
    type_.def.name = "an audit entry";
    for (std::size_t i = 0; i < kMembers.size(); ++i) {
      defs_[i].name = kMembers[i].name;
      data_types_[i] = {kMembers[i].kind, std::string(kMembers[i].type_name)};
      type_.attributes.push_back({&defs_[i], &data_types_[i], &type_, symbol_of(i)});
    }
    for (const types::Attribute& each : type_.attributes) {
      type_.attributes_by_name[each.name()] = &each;
    }
  }
  EntryType(const EntryType&) = delete;

  const types::Type* get() const { return &type_; }

 private:
  std::array<types::AttributeDef, kMembers.size()> defs_;
  std::array<types::DataType, kMembers.size()> data_types_;
  types::Type type_;
};

// Throws for a system attribute, of which an entry has none.
bool needs_outcome(const search::Field& field) {
  if (field.source != search::Field::Source::Attribute) {
    throw Error(Code::UnknownAttribute,
                cat("an audit entry has no attribute ", in_quotes(field.name)));
  }
  return field.attribute->symbol >= symbol_of(Params);
}

bool needs_outcome(const search::Condition& condition) {
  if (const auto* test = std::get_if<search::Comparison>(&condition)) {
    return needs_outcome(test->field);
  }
  const auto* all = std::get_if<search::AllOf>(&condition);
  bool needs = false;
  for (const auto& part : all != nullptr ? all->parts : std::get<search::AnyOf>(condition).parts) {
    needs = needs_outcome(part) || needs;
  }
  return needs;
}

void put_text(std::string& fields, Member member, std::string_view text) {
  std::string value;
  if (!text.empty()) graph::put_string(value, text);
  graph::put_field(fields, symbol_of(member), value);
}

void put_number(std::string& fields, Member member, std::int64_t number) {
  std::string value;
  graph::put_integer(value, number);
  graph::put_field(fields, symbol_of(member), value);
}

struct Entry {
  const Operation* operation = nullptr;
  Bytes fields;
};

Entry entry_of(const Operation& operation, Arena& arena) {
  std::string fields;
  put_text(fields, UserName, operation.byline.role);
  put_text(fields, OperationName, kOperationNames.at(static_cast<std::size_t>(operation.topic)));
  put_number(fields, StartTime, operation.byline.at / 1000);
  put_number(fields, EndTime, operation.byline.at / 1000);
  put_text(fields, ClientId, operation.byline.label);
  put_number(fields, ResultCount, operation.count);
  return {&operation, arena.copy(fields)};
}

void put_outcome(std::string& fields, Topic topic, const catalog::Outcome& outcome,
                 const types::Registry& types) {
  Arena arena;
  std::string params;
  if (topic == Topic::Purge) {
    std::string result;
    for (const Guid& guid : outcome.purged) {
      checkpoint();
      params += cat(params.empty() ? "" : ", ", guid.to_string());
      result += cat(result.empty() ? "" : ",", guid.to_string());
    }
    put_text(fields, Params, cat('[', params, ']'));
    put_text(fields, Result, result);
    return;
  }
  json::Object result(arena);
  for (const auto& [type, count] : outcome.imported) {
    result.add(types.symbols().name(type), json::integer(count, arena));
  }
  std::map<std::string_view, json::Array> by_category;
  for (const Bytes stored : outcome.definitions) {
    const json::Value definition = types::plain_json(stored, arena);
    by_category.try_emplace(definition["category"].text(), arena).first->second.add(definition);
  }
  for (const auto& [category, definitions] : by_category) {
    params += cat(params.empty() ? "" : ",", category);
    result.add(category, definitions.value());
  }
  put_text(fields, Params, params);
  put_text(fields, Result, json::dump(result.value()));
}

void add_outcomes(std::span<Entry> entries, catalog::Session& session, Arena& arena) {
  Arena scratch;
  std::pmr::vector<Operation> operations(&scratch);
  for (const Entry& entry : entries) operations.push_back(*entry.operation);
  const std::vector<catalog::Outcome> outcomes =
      catalog::read_outcomes(session, operations, scratch);
  for (std::size_t i = 0; i < entries.size(); ++i) {
    std::string fields(entries[i].fields);
    put_outcome(fields, operations[i].topic, outcomes[i], session.types());
    entries[i].fields = arena.copy(fields);
  }
}

// As in searches, those that lack the value come last in both directions.
void sort_entries(std::span<Entry> entries, const search::Order& order) {
  if (!order.descending) std::ranges::reverse(entries);
  std::ranges::stable_sort(entries, [&](const Entry& first, const Entry& second) {
    checkpoint();
    const Bytes a = graph::find_field(first.fields, order.field.attribute->symbol);
    const Bytes b = graph::find_field(second.fields, order.field.attribute->symbol);
    if (a.empty() || b.empty()) return !a.empty();
    return std::is_lt(order.descending ? search::compare_values(b, a)
                                       : search::compare_values(a, b));
  });
}

json::Value write_entry(const Entry& entry, Arena& arena) {
  json::Object out(arena, kMembers.size() + 1);
  out.add("guid", json::guid(entry.operation->guid(), arena));
  graph::FieldCursor fields(entry.fields);
  for (std::size_t i = 0; i < kMembers.size(); ++i) {
    out.add_if_set(kMembers[i].name, types::plain_json(fields.seek(symbol_of(i)), arena));
  }
  return out.value();
}

template <typename T>
std::span<T> page_of(std::span<T> all, std::size_t offset, std::size_t limit) {
  const std::span<T> rest = all.subspan(std::min(offset, all.size()));
  return rest.first(std::min(limit, rest.size()));
}

}  // namespace

json::Value search_admin_audit(catalog::Session& session, json::Value parameters, Arena& arena) {
  if (!parameters.is_object()) reject("parameters", parameters, "an object");
  const types::Registry& types = session.types();
  const EntryType type;
  const std::int64_t limit = usable_limit(count_in(parameters, "limit"));
  const std::int64_t offset = count_in(parameters, "offset");
  const search::Filter filter =
      read_filter(without_blank_tests(object_in(parameters, "auditFilters"), arena), session);
  const search::Condition condition = filter ? filter(type.get()) : search::AllOf{};
  const bool descending = is_descending(parameters);
  std::optional<search::Order> order;
  if (const std::string_view name = text_in(parameters, "sortBy"); !name.empty()) {
    order = search::order_by(types, type.get(), name, descending);
  }
  const bool sorts_by_outcome = order && needs_outcome(order->field);
  const bool reads_all = needs_outcome(condition) || sorts_by_outcome;

  std::pmr::vector<Entry> entries(&arena);
  for (const Operation& operation : catalog::list_operations(session, arena)) {
    checkpoint();
    entries.push_back(entry_of(operation, arena));
  }
  if (reads_all) add_outcomes(entries, session, arena);
  std::erase_if(entries, [&](const Entry& entry) {
    checkpoint();
    const graph::Record record{.attributes = entry.fields};
    return search::verdict(condition, {.type = type.get(), .record = &record}, types) != true;
  });
  if (order) sort_entries(entries, *order);
  const std::span<Entry> page = page_of<Entry>(entries, offset, limit);
  if (!reads_all) add_outcomes(page, session, arena);

  json::Array out(arena);
  for (const Entry& entry : page) out.add(write_entry(entry, arena));
  return out.value();
}

json::Value write_purged_by(catalog::Session& session, const Guid& entry, std::size_t offset,
                            std::size_t limit, Arena& arena) {
  const std::vector<graph::Record> purged = catalog::read_purged(session, entry, arena);
  json::Array headers(arena);
  for (const graph::Record& record : page_of(std::span(purged), offset, limit)) {
    checkpoint();
    headers.add(write_purged_header(record, session.types(), arena));
  }
  return headers.value();
}

}  // namespace metagraph::formats
