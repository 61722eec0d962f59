#include "metagraph/formats/entity_audit_json.h"

#include <algorithm>
#include <unordered_map>

#include "metagraph/base/interrupt.h"
#include "metagraph/base/text.h"
#include "metagraph/catalog/events.h"
#include "metagraph/catalog/history.h"
#include "metagraph/formats/audit_details.h"
#include "metagraph/types/names.h"

namespace metagraph::formats {
namespace {

using graph::Action;

// Where an event is in an entity's audit. Those of one change are numbered from the newest.
struct Place {
  kcv::ChangeId change = INT64_MAX;
  std::int64_t number = 0;

  bool is_newer_than(const Place& other) const {
    return change != other.change ? change > other.change : number < other.number;
  }
};

struct AuditEvent {
  Place place;
  const graph::Byline& byline;
  std::string_view action;
  std::string_view details;
};

void check_action(std::string_view wanted) {
  std::vector<std::string_view> names;
  for (int number = 0; number <= static_cast<int>(Action::CopyRemoved); ++number) {
    const auto action = static_cast<Action>(number);
    if (action >= Action::RelationshipCreated && action <= Action::RelationshipDeleted) continue;
    for (const graph::Origin origin : {graph::Origin::Entities, graph::Origin::Import}) {
      names.push_back(catalog::audit_name_of(action, origin));
    }
  }
  if (wanted.empty() || std::ranges::count(names, wanted) > 0) return;
  throw Error(Code::InvalidParameters, cat(in_quotes(wanted), " is not an audit action"),
              types::did_you_mean(wanted, names));
}

class Audit {
 public:
  Audit(catalog::Session& session, const Guid& guid, const AuditQuery& query, Arena& arena)
      : session_(session), guid_(guid), query_(query), arena_(arena) {}

  AuditPage newest_first(Place start, std::int64_t skipped) {
    json::Array page(arena_);
    std::int64_t left = query_.count;
    const bool complete = scan([&](const AuditEvent& event) {
      if (left > 0 && !event.place.is_newer_than(start) && skipped-- <= 0) {
        page.add(write(event));
        --left;
      }
      return left > 0;
    });
    return {page.value(), complete};
  }

  // The first pass keeps no details, so that memory follows the page and not the history.
  AuditPage sorted_by(std::string_view (*key_of)(const AuditEvent&)) {
    std::pmr::vector<std::pair<std::string_view, std::int64_t>> order(&arena_);
    const bool complete = scan([&](const AuditEvent& event) {
      order.emplace_back(arena_.copy(types::folded(key_of(event))), -std::ssize(order));
      return true;
    });
    std::ranges::sort(order, [&](const auto& a, const auto& b) {
      checkpoint();
      return query_.descending ? b < a : a < b;
    });
    const std::int64_t first = std::min(query_.offset.value_or(0), std::ssize(order));
    auto& page = arena_.make<std::pmr::vector<json::Value>>(
        std::min(query_.count, std::ssize(order) - first), &arena_);
    std::pmr::unordered_map<std::int64_t, json::Value*> slots(&arena_);
    for (std::size_t i = 0; i < page.size(); ++i) slots[-order[first + i].second] = &page[i];
    std::int64_t age = 0;
    scan([&](const AuditEvent& event) {
      if (const auto slot = slots.extract(age++)) *slot.mapped() = write(event);
      return !slots.empty();
    });
    return {json::Value::array(page), complete};
  }

  // A key is the guid, the time, and the two parts of the place, with colons between.
  Place place_of(std::string_view key) const {
    auto pop = [rest = key]() mutable {
      const std::size_t colon = rest.rfind(':');
      const auto number = json::Value::string(rest.substr(colon + 1)).integer();
      rest = rest.substr(0, colon);
      return number;
    };
    const std::optional<std::int64_t> number = pop();
    const std::optional<std::int64_t> change = pop();
    if (!key.starts_with(guid_.to_string()) || std::ranges::count(key, ':') != 3 || !number ||
        !change) {
      throw Error(Code::InvalidParameters,
                  cat(in_quotes(key), " is not the eventKey of an event of ", guid_.to_string()));
    }
    return {*change, *number};
  }

 private:
  // From the newest, until `visit` returns false.
  bool scan(const std::function<bool(const AuditEvent&)>& visit) {
    Place next;
    return catalog::scan_history(
        session_, guid_, [&](const catalog::Entry& entry, const catalog::Difference& difference) {
          if (entry.event.guid != guid_) return true;
          if (next.change != entry.change_id) next = {entry.change_id};
          const std::string_view action =
              catalog::audit_name_of(entry.event.action, entry.change.origin);
          for (const std::string& details :
               write_audit_details(entry, difference, session_.types())) {
            const Place place{next.change, next.number++};
            if (!query_.action.empty() && action != query_.action) continue;
            if (!visit({place, entry.change.byline, action, details})) return false;
          }
          return true;
        });
  }

  json::Value write(const AuditEvent& event) {
    const std::int64_t ms = event.byline.at / 1000;
    const std::string key =
        cat(guid_.to_string(), ':', ms, ':', event.place.change, ':', event.place.number);
    return json::Object(arena_, 8)
        .add("entityId", json::guid(guid_, arena_))
        .add("timestamp", json::integer(ms, arena_))
        .add("user", arena_.copy(event.byline.role))
        .add("action", event.action)
        .add("details", arena_.copy(event.details))
        .add("eventKey", arena_.copy(key))
        .add("entity", json::Value())
        .add("type", "ENTITY_AUDIT_V2")
        .value();
  }

  catalog::Session& session_;
  const Guid& guid_;
  const AuditQuery& query_;
  Arena& arena_;
};

}  // namespace

AuditPage read_entity_audit(catalog::Session& session, const Guid& guid, const AuditQuery& query,
                            Arena& arena) {
  check_action(query.action);
  Audit audit(session, guid, query, arena);
  if (!query.sort_by && !query.offset) {
    const Place start = query.start_key.empty() ? Place() : audit.place_of(query.start_key);
    return audit.newest_first(start, 0);
  }
  if (equal_ignoring_case(query.sort_by.value_or(""), "user")) {
    return audit.sorted_by([](const AuditEvent& event) { return event.byline.role; });
  }
  if (equal_ignoring_case(query.sort_by.value_or(""), "action")) {
    return audit.sorted_by([](const AuditEvent& event) { return event.action; });
  }
  if (query.descending) return audit.newest_first({}, query.offset.value_or(0));
  return audit.sorted_by([](const AuditEvent&) { return std::string_view(); });
}

}  // namespace metagraph::formats
