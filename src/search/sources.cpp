#include "metagraph/search/sources.h"

#include <algorithm>

#include "metagraph/base/interrupt.h"
#include "metagraph/graph/reader.h"
#include "metagraph/graph/values.h"
#include "metagraph/search/matches.h"
#include "metagraph/search/mention.h"

namespace metagraph::search {
namespace {

using catalog::WordQuery;
using graph::StoredValue;
using graph::VertexId;
using types::Type;
using Types = std::vector<const Type*>;

// Reading this many records takes about as long as asking the index for a common word.
constexpr std::size_t kFewEntities = 1000;
// With more, it is cheaper to test the type of each row that is found.
constexpr std::size_t kFewTypes = 8;
constexpr std::size_t kTargetsPerBatch = 256;

// All that the listings name, unless that is more than a few.
std::optional<Sources> if_few(std::span<const Listing> listings) {
  std::vector<Listed> all;
  const auto keep = [&](std::span<const Listed> batch) {
    if (all.size() + batch.size() > kFewEntities) return false;
    all.insert(all.end(), batch.begin(), batch.end());
    return true;
  };
  if (!std::ranges::all_of(listings, [&](const Listing& each) { return each(keep); })) return {};
  return Sources{{}, {[kept = std::move(all)](const VertexVisitor& visit) { return visit(kept); }}};
}

WordQuery of_types(const Types& types) {
  std::vector<WordQuery> keys;
  for (const Type* type : types) keys.push_back(WordQuery::word(catalog::type_key(type->symbol)));
  return WordQuery::any(std::move(keys));
}

// A value that is, or holds, a string has that string's whole words.
std::optional<WordQuery> words_implied(const Comparison& comparison) {
  const Field& field = comparison.field;
  const bool has_words = field.attribute != nullptr
                             ? field.has_text() && field.type->kind != types::Kind::Map
                             : field.source == Field::Source::Labels ||
                                   field.source == Field::Source::CustomAttributes;
  Phrase::Rules rules;
  switch (comparison.op) {
    case Operator::Equal:
      break;
    case Operator::StartsWith:
      rules.open_end = true;
      break;
    case Operator::EndsWith:
      rules.open_start = true;
      break;
    case Operator::Contains:
    case Operator::ContainsAll:
      rules.open_start = rules.open_end = !field.has_members();
      break;
    case Operator::Like:
    case Operator::LikeWord:
      rules.wildcards = true;
      break;
    default:
      return std::nullopt;
  }
  constexpr std::size_t kMostOperands = 16;
  if (!has_words || comparison.operands.empty() || comparison.operands.size() > kMostOperands)
    return std::nullopt;
  std::vector<WordQuery> any;
  for (const std::string& operand : comparison.operands) {
    const std::string_view text = StoredValue(operand).string();
    constexpr std::size_t kLongestOperand = 1000;
    if (text.size() > kLongestOperand) return std::nullopt;
    std::optional<WordQuery> words = Phrase(text, rules).query();
    if (!words) return std::nullopt;
    any.push_back(*std::move(words));
  }
  return or_unlisted(WordQuery::any(std::move(any)));
}

class Planner {
 public:
  using Result = std::optional<Sources>;

  explicit Planner(catalog::Session& session) : session_(session), types_(session.types()) {}

  // A test of types alone gives none, since a scan of those types is the best way.
  Result operator()(const OfType& /*test*/) { return std::nullopt; }
  Result operator()(const Not& /*test*/) { return std::nullopt; }
  Result operator()(const Among& test) { return Sources{{}, {listing_of(test.vertices)}}; }
  Result operator()(const Tagged& test) { return Sources{{}, {holders_of(session_, test.tags)}}; }
  Result operator()(const Assigned& test) {
    return Sources{{}, {assignees_of(session_, test.terms)}};
  }

  Result operator()(const Mentions& test) {
    Sources sources{test.mention->query(), {}, test.mention.get()};
    if (!sources.query) return std::nullopt;
    if (!test.mention->marked().empty()) sources.listings = {listing_of(test.mention->marked())};
    return sources;
  }

  Result operator()(const Comparison& test) {
    const Field::Source source = test.field.source;
    if (test.op == Operator::Equal && source == Field::Source::Guid) return by_guid(test);
    if (test.op == Operator::Equal && !test.keys.empty()) return by_value(test);
    if (source == Field::Source::TagNames || source == Field::Source::PropagatedTagNames) {
      return by_tag_name(test);
    }
    std::optional<WordQuery> words = words_implied(test);
    return words ? Result(Sources{std::move(words)}) : std::nullopt;
  }

  // From the targets, if an index finds those, back along the attribute's edges.
  Result operator()(const Through& test) {
    if (!has_index(*test.where)) return std::nullopt;
    const Type* target = target_of(*test.attribute);
    const Condition targets =
        target == nullptr ? *test.where : AllOf{{OfType{target->family()}, *test.where}};

    std::vector<catalog::Lane> back;
    for (const Type* holder : test.holder->family()) {
      const types::Attribute* own = holder->attribute(test.attribute->name());
      for (catalog::Lane lane : own != nullptr ? catalog::lanes_of(*own) : decltype(back)()) {
        lane.direction = graph::opposite(lane.direction);
        if (std::ranges::none_of(back, [&](const catalog::Lane& known) {
              return known.link->label == lane.link->label && known.direction == lane.direction;
            })) {
          back.push_back(lane);
        }
      }
    }
    Listing holders = [&session = session_, targets, back](const VertexVisitor& visit) {
      std::vector<VertexId> batch;
      bool goes_on = true;
      const auto flush = [&] {
        return goes_on = far_ends_of(session, std::exchange(batch, {}), back)(visit);
      };
      for_each_match(session, targets, Depth::Listing, [&](const Subject& each) {
        batch.push_back(each.vertex);
        return batch.size() < kTargetsPerBatch || flush();
      });
      return goes_on && flush();
    };
    return Sources{{}, {std::move(holders)}};
  }

  Result operator()(const AnyOf& test) {
    Sources all;
    std::vector<WordQuery> queries;
    std::size_t by_type_alone = 0;
    for (const Condition& part : test.parts) {
      checkpoint();
      Result sources = part.visit(*this);
      if (!sources) {
        const Types types = possible_types(types_, part);
        if (types.size() > kFewTypes) return std::nullopt;
        if (!types.empty()) queries.push_back(of_types(types));
        ++by_type_alone;
        continue;
      }
      if (sources->query) queries.push_back(*std::move(sources->query));
      std::ranges::move(sources->listings, std::back_inserter(all.listings));
    }
    if (by_type_alone == test.parts.size()) return std::nullopt;
    if (!queries.empty()) all.query = WordQuery::any(std::move(queries));
    return all;
  }

  Result operator()(const AllOf& test) {
    std::vector<Sources> listed;
    std::vector<Sources> indexed;
    std::vector<Sources> mixed;
    for (const Condition& part : test.parts) {
      checkpoint();
      if (Result sources = part.visit(*this)) {
        (!sources->query             ? listed
         : sources->listings.empty() ? indexed
                                     : mixed)
            .push_back(*std::move(sources));
      }
    }
    const Types types = possible_types(types_, test);
    if (listed.size() + indexed.size() + mixed.size() > 1 || types.size() <= kFewTypes) {
      for (const Sources& each : listed) {
        if (Result few = if_few(each.listings)) return few;
      }
    }
    if (!indexed.empty() || !mixed.empty()) return common(indexed.empty() ? mixed : indexed, types);
    if (listed.empty() || (types.size() <= kFewTypes && has_few_entities(types))) return {};
    return std::move(listed[0]);
  }

 private:
  // Without reading anything.
  static bool has_index(const Condition& condition) {
    if (const auto* all = std::get_if<AllOf>(&condition)) {
      return std::ranges::any_of(all->parts, has_index);
    }
    if (const auto* any = std::get_if<AnyOf>(&condition)) {
      return std::ranges::all_of(any->parts, has_index);
    }
    if (const auto* through = std::get_if<Through>(&condition)) return has_index(*through->where);
    if (const auto* test = std::get_if<Comparison>(&condition)) {
      const bool is_keyed = !test->keys.empty() || test->field.source == Field::Source::Guid;
      return (test->op == Operator::Equal && is_keyed) || words_implied(*test);
    }
    return !std::holds_alternative<Not>(condition) && !std::holds_alternative<OfType>(condition);
  }

  // A match of all the parts is found by all their queries, or else is listed by one of them.
  static Sources common(std::vector<Sources>& parts, const Types& types) {
    Sources sources{{}, {}, parts.size() == 1 ? parts[0].covered : nullptr};
    std::vector<WordQuery> queries;
    if (!types.empty() && types.size() <= kFewTypes) queries.push_back(of_types(types));
    for (Sources& part : parts) {
      queries.push_back(*std::move(part.query));
      std::ranges::move(part.listings, std::back_inserter(sources.listings));
    }
    sources.query = WordQuery::all(std::move(queries));
    return sources;
  }

  bool has_few_entities(const Types& types) {
    std::size_t count = 0;
    return std::ranges::all_of(types, [&](const Type* type) {
      count += session_.directory().list(type->symbol, std::nullopt, kFewEntities).size();
      return count < kFewEntities;
    });
  }

  Sources by_guid(const Comparison& test) {
    std::vector<Guid> guids;
    for (const std::string& operand : test.operands) {
      if (const auto guid = Guid::parse(StoredValue(operand).string())) guids.push_back(*guid);
    }
    Arena arena;
    std::vector<VertexId> found;
    for (const auto& record : graph::Reader(session_.store(), arena).records_by_guid(guids)) {
      if (record) found.push_back(record->id);
    }
    return {{}, {listing_that_keeps(std::move(found))}};
  }

  Sources by_value(const Comparison& test) {
    std::vector<WordQuery> keys;
    for (const std::string& key : test.keys) keys.push_back(WordQuery::word(key));
    const WordQuery keyed = WordQuery::any(std::move(keys));
    if (!test.field.is_unique()) return {keyed};

    // The unique index has the active entities, and the directory the deleted ones.
    Arena arena;
    graph::Workspace graph(session_.store(), arena);
    std::vector<Bytes> unique_keys;
    for (const std::string& operand : test.operands) {
      unique_keys.push_back(graph::unique_key(test.field.attribute->symbol, operand, arena));
    }
    graph.load_holders(unique_keys);
    std::vector<VertexId> found;
    for (const Bytes key : unique_keys) {
      for (const graph::Holder& holder : graph.holders(key)) found.push_back(holder.vertex);
    }
    session_.directory().scan_matching(keyed, [&](const catalog::DirectoryRow& row) {
      found.push_back(row.vertex);
      return true;
    });
    return {{}, {listing_that_keeps(std::move(found))}};
  }

  Result by_tag_name(const Comparison& test) {
    if (test.holds({}) || test.op == Operator::ContainsAll) return std::nullopt;
    Types tags = tag_types(types_);
    std::erase_if(tags, [&](const Type* tag) {
      std::string name;
      graph::put_string(name, tag->name());
      return !test.holds(name);
    });
    return Sources{{}, {holders_of(session_, tags)}};
  }

  catalog::Session& session_;
  const types::Registry& types_;
};

// Takes out of `types` those of which no match can be.
void narrow(Types& types, const types::Registry& registry, const Condition& condition) {
  checkpoint();
  if (const auto* all = std::get_if<AllOf>(&condition)) {
    for (const Condition& part : all->parts) narrow(types, registry, part);
  } else if (const auto* any = std::get_if<AnyOf>(&condition)) {
    Types excluded = types;
    for (const Condition& part : any->parts) {
      Types allowed = excluded;
      narrow(allowed, registry, part);
      std::erase_if(excluded,
                    [&](const Type* each) { return std::ranges::binary_search(allowed, each); });
    }
    std::erase_if(types,
                  [&](const Type* each) { return std::ranges::binary_search(excluded, each); });
  } else if (const auto* of_type = std::get_if<OfType>(&condition)) {
    std::erase_if(
        types, [&](const Type* each) { return !std::ranges::binary_search(of_type->types, each); });
  } else if (const auto* test = std::get_if<Comparison>(&condition);
             test != nullptr && test->field.source == Field::Source::TypeName) {
    std::string name;
    std::erase_if(types, [&](const Type* each) {
      return !test->holds(value_of(test->field, {.type = each}, registry, name));
    });
  }
}

}  // namespace

std::optional<Sources> sources_of(catalog::Session& session, const Condition& condition) {
  return condition.visit(Planner(session));
}

Types possible_types(const types::Registry& types, const Condition& condition) {
  Types possible;
  for (const Type& type : types.all()) {
    if (type.def.category == types::Category::Entity) possible.push_back(&type);
  }
  narrow(possible, types, condition);
  return possible;
}

}  // namespace metagraph::search
