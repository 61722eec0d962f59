#include "metagraph/catalog/export_selection.h"

#include <algorithm>
#include <deque>

#include "metagraph/base/interrupt.h"
#include "metagraph/base/text.h"
#include "metagraph/catalog/edge_cursor.h"
#include "metagraph/catalog/entity_cursor.h"
#include "metagraph/catalog/lookup.h"
#include "metagraph/catalog/records.h"
#include "metagraph/graph/reader.h"
#include "metagraph/graph/values.h"
#include "metagraph/graph/vertex_numbers.h"
#include "metagraph/types/value_json.h"

namespace metagraph::catalog {
namespace {

using graph::Direction;
using graph::Edge;
using graph::Record;
using graph::VertexId;
using types::Type;

bool matches(Session& session, Match match, std::string_view text, std::string_view wanted) {
  switch (match) {
    case Match::StartsWith:
      return text.starts_with(wanted);
    case Match::EndsWith:
      return text.ends_with(wanted);
    case Match::Contains:
      return text.find(wanted) != std::string_view::npos;
    case Match::Pattern:
      return session.matches_pattern(wanted, text);
    default:
      return text == wanted;
  }
}

void add_matching(Session& session, const Type& type, const types::Attribute& attribute,
                  Match match, std::string_view wanted, std::pmr::vector<Selected>& found) {
  if (match == Match::Equals && attribute.type->kind == types::Kind::String &&
      is_indexed(attribute)) {
    std::string value;
    graph::put_string(value, wanted);
    for (const VertexId& id : entities_with(session, std::array{&type}, attribute.name(), value)) {
      found.push_back({type.symbol, id});
    }
    return;
  }
  scan_records(session, type, [&](const Record& record) {
    Arena scratch;
    const json::Value value =
        types::value_json(*attribute.type, graph::find_field(record.attributes, attribute.symbol),
                          session.types().symbols(), scratch);
    if (!value.text().empty() && matches(session, match, value.text(), wanted)) {
      found.push_back({type.symbol, record.id});
    }
    return true;
  });
}

const Type* entity_type(Session& session, std::string_view name) {
  const Type* type = session.types().find(trimmed(name));
  return type != nullptr && type->def.category == types::Category::Entity ? type : nullptr;
}

// The edges that a walk follows from a vertex, besides those to its children and its terms.
using Ways = std::uint8_t;
constexpr Ways kOut = 1;
constexpr Ways kIn = 2;
constexpr Ways kBoth = kOut | kIn;
constexpr Ways kToGlossary = 4;

class Walk {
 public:
  Walk(Session& session, const ExportRequest& request, Arena& arena)
      : session_(session), types_(session.types()), request_(request), arena_(arena) {}

  std::pmr::vector<Selected> from(std::span<const Selected> starts) && {
    if (!starts.empty()) choose_rules(types_.at(starts.front().type).name());
    for (const auto& [type, vertex] : starts) {
      const auto [number, is_new] = met_.add(vertex);
      if (is_new) states_.push_back({type, 0, true});
      reach(number, kBoth);
    }
    while (!queue_.empty()) leave_next();

    std::pmr::vector<Selected> selected(&arena_);
    for (std::size_t i = 0; i < states_.size(); ++i) {
      if (states_[i].ways != 0) selected.push_back({states_[i].type, met_.ids()[i]});
    }
    return selected;
  }

 private:
  struct State {
    graph::Symbol type;
    Ways ways = 0;  // None until it is selected.
    bool is_admitted = false;
  };

  // Hive's replication asks for its databases and tables in this way.
  void choose_rules(std::string_view start_type) {
    const bool is_table = start_type == "hive_table";
    const bool is_incremental = request_.fetch == Fetch::Incremental;
    is_hive_only_ =
        is_incremental && request_.skips_lineage && (is_table || start_type == "hive_db");
    keeps_direction_ =
        request_.fetch == Fetch::Connected || is_hive_only_ || (is_incremental && is_table);
  }

  bool admits(const Type& type) const {
    if (is_hive_only_) return type.name() == "hive_db" || type.name() == "hive_table";
    return !(request_.skips_lineage && type.is_process);
  }

  void reach(graph::Number number, Ways ways) {
    State& state = states_[number];
    if ((ways & ~state.ways) == 0) return;
    state.ways |= ways;
    queue_.push_back(number);
  }

  void leave_next() {
    std::array cursors{EdgeCursor({Direction::Out}), EdgeCursor({Direction::In})};
    for (std::size_t i = 0; i < kLargestBatch && !queue_.empty(); ++i, queue_.pop_front()) {
      for (EdgeCursor& cursor : cursors) cursor.add(met_.ids()[queue_.front()]);
    }
    for (EdgeCursor& cursor : cursors) {
      while (!cursor.done()) {
        Arena scratch;
        follow(cursor.next(session_.store(), kLargestBatch, scratch), cursor.direction(), scratch);
      }
    }
  }

  struct Step {
    Ways ways = 0;
    bool is_exempt = false;  // From admits().
  };

  Step step_along(const Edge& edge, Direction direction) const {
    const State& near = states_[*met_.find(edge.near(direction))];
    const Type& type = types_.at(near.type);
    if (owns_along(type, edge.label, direction))
      return {static_cast<Ways>(near.ways & kBoth), true};
    const std::string_view relationship =
        edge.relationship == graph::Symbol::None ? "" : types_.symbols().name(edge.relationship);
    if (direction == Direction::In && keeps_direction_ &&
        (relationship == kTermAssignment || relationship == "AtlasGlossaryTermAnchor")) {
      return {kToGlossary, true};
    }
    if (!keeps_direction_) return {kBoth};
    if (type.is_process) return {kOut};
    return {static_cast<Ways>(near.ways & (direction == Direction::Out ? kOut : kIn))};
  }

  static bool owns_along(const Type& type, graph::Symbol label, Direction direction) {
    return std::ranges::any_of(type.attributes, [&](const types::Attribute& attribute) {
      return std::ranges::any_of(attribute.links, [&](const types::Link& link) {
        return link.owned && link.label == label && link.direction == direction;
      });
    });
  }

  void follow(std::span<const Edge> edges, Direction direction, Arena& scratch) {
    std::vector<std::pair<graph::Number, Step>> steps;
    for (const Edge& edge : edges) {
      checkpoint();
      if (const Step step = step_along(edge, direction); step.ways != 0) {
        steps.emplace_back(met_.add(edge.far(direction)).first, step);
      }
    }
    graph::Reader reader(session_.store(), scratch);
    for (const Record& record : reader.records(met_.ids().subspan(states_.size()))) {
      states_.push_back({record.type, 0, admits(types_.at(record.type))});
    }
    for (const auto& [far, step] : steps) {
      if (step.is_exempt || states_[far].is_admitted) reach(far, step.ways);
    }
  }

  Session& session_;
  const types::Registry& types_;
  const ExportRequest& request_;
  Arena& arena_;
  bool keeps_direction_ = false;
  bool is_hive_only_ = false;
  Arena own_;
  graph::VertexNumbers met_{own_};
  std::pmr::deque<State> states_{&own_};
  std::pmr::deque<graph::Number> queue_{&own_};
};

}  // namespace

std::pmr::vector<Selected> find_starts(Session& session, const types::ObjectId& item, Match match,
                                       Arena& arena) {
  std::pmr::vector<Selected> found(&arena);
  if (!item.guid.empty()) {
    const std::optional<Guid> guid = Guid::parse(item.guid);
    if (!guid) return found;
    const auto record = graph::Reader(session.store(), arena).records_by_guid({&*guid, 1})[0];
    if (record) found.push_back({record->type, record->id});
  } else if (match == Match::ForType) {
    for (std::string_view rest = item.type_name; !rest.empty();) {
      const std::size_t comma = std::min(rest.find(','), rest.size());
      const Type* type = entity_type(session, rest.substr(0, comma));
      rest.remove_prefix(std::min(comma + 1, rest.size()));
      if (type == nullptr) continue;
      scan_type(session, *type, [&](std::span<const VertexId> ids) {
        for (const VertexId& id : ids) found.push_back({type->symbol, id});
        return true;
      });
    }
  } else if (const Type* type = entity_type(session, item.type_name)) {
    for (const auto& [name, value] : item.unique_attributes.members()) {
      const types::Attribute* attribute = type->attribute(name);
      if (attribute == nullptr || value.is_null()) continue;
      add_matching(session, *type, *attribute, match, value.text(), found);
    }
  }
  return found;
}

std::pmr::vector<Selected> select_from(Session& session, std::span<const Selected> starts,
                                       const ExportRequest& request, Arena& arena) {
  return Walk(session, request, arena).from(starts);
}

}  // namespace metagraph::catalog
