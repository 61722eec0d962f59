#include "metagraph/catalog/entity_reader.h"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "metagraph/base/interrupt.h"
#include "metagraph/catalog/ownership.h"
#include "metagraph/catalog/records.h"
#include "metagraph/catalog/screen.h"
#include "metagraph/graph/reader.h"

namespace metagraph::catalog {
namespace {

using graph::Edge;
using graph::Record;
using graph::VertexId;
using Slices = std::span<const std::span<const Edge>>;

// What an export lists of one attribute. Sets matter less, as they have no order to lose.
constexpr std::uint32_t kMostInSet = 10'000;
constexpr std::uint32_t kMostInOrder = 50'000;

// Of two arrays that show one edge, only that of its target may be left out.
std::uint32_t most_exported(const types::Attribute& attribute) {
  const bool is_shown_by_far_ends = std::ranges::all_of(attribute.links, [](const auto& link) {
    return !link.far_attribute.empty() && !link.symmetric &&
           (link.direction == graph::Direction::In ||
            link.relationship->def.ends[1 - link.end].cardinality == types::Cardinality::Single);
  });
  if (attribute.type->kind != types::Kind::Array || !is_shown_by_far_ends) return kcv::kNoLimit;
  const bool has_order =
      attribute.links.front().owned || attribute.def->cardinality != types::Cardinality::Set;
  return has_order ? kMostInOrder : kMostInSet;
}

class EntityReader {
 public:
  EntityReader(Session& session, const ReadOptions& options, Arena& arena)
      : session_(session),
        types_(session.types()),
        reader_(session.store(), arena),
        options_(options),
        arena_(arena) {}

  Entities read(std::span<const Guid> guids) {
    Entities result;
    const std::vector<std::optional<Record>> found = reader_.records_by_guid(guids);
    for (std::size_t i = 0; i < guids.size(); ++i) {
      if (!found[i]) throw_no_entity(guids[i]);
      add(arena_.make<Record>(*found[i]), result.requested);
    }
    read_links(result.requested);
    std::vector<Entity> level = owned_by(result.requested);
    while (!level.empty()) {
      if (!options_.min_ext_info) read_links(level);
      std::vector<Entity> next = options_.min_ext_info ? std::vector<Entity>() : owned_by(level);
      std::ranges::move(level, std::back_inserter(result.owned));
      level = std::move(next);
    }
    return result;
  }

  std::vector<Entity> read_alone(std::span<const Record* const> records) {
    std::vector<Entity> entities;
    for (const Record* record : records) add(*record, entities);
    read_links(entities);
    return entities;
  }

 private:
  void add(const Record& record, std::vector<Entity>& entities) {
    if (!included_.insert(record.id).second) return;
    records_[record.id] = &record;
    entities.push_back({&record, record.updated, std::pmr::vector<LinkContent>(&arena_)});
  }

  bool is_read(const types::Attribute& attribute) const {
    return !attribute.links.empty() && (attribute.declared || !options_.ignore_relationships);
  }

  // Without relationships it must not touch a hub's edges, so it asks label by label.
  void add_queries(const Record& record, std::vector<graph::EdgeQuery>& queries) const {
    for (const bool deleted : {false, true}) {
      if (!options_.ignore_relationships) {
        queries.push_back({.vertex = record.id,
                           .deleted = deleted,
                           .limit = options_.is_export ? kMostInSet : kcv::kNoLimit});
        continue;
      }
      for (const types::Attribute& attribute : types_.at(record.type).attributes) {
        if (!is_read(attribute)) continue;
        for (const Lane& lane : lanes_of(attribute))
          queries.push_back(lane.query(record.id, deleted));
      }
    }
  }

  void read_links(std::span<Entity> entities) {
    std::vector<graph::EdgeQuery> queries;
    std::vector<std::size_t> first_query;
    for (const Entity& entity : entities) {
      first_query.push_back(queries.size());
      add_queries(*entity.record, queries);
    }
    first_query.push_back(queries.size());
    const std::vector<std::span<const Edge>> edges = reader_.edges(queries);
    for (std::size_t i = 0; i < entities.size(); ++i) {
      const Slices own =
          std::span(edges).subspan(first_query[i], first_query[i + 1] - first_query[i]);
      const bool is_hub = options_.is_export && own[0].size() + own[1].size() >= kMostInSet;
      for (const types::Attribute& attribute : types_.at(entities[i].record->type).attributes) {
        if (!is_read(attribute)) continue;
        is_hub ? fill_unless_long(entities[i], attribute) : fill(entities[i], attribute, own);
      }
    }
    read_far_records(entities);
  }

  void fill_unless_long(Entity& entity, const types::Attribute& attribute) {
    const std::uint32_t most = most_exported(attribute);
    std::vector<graph::EdgeQuery> queries;
    for (const Lane& lane : lanes_of(attribute)) {
      for (const bool deleted : {false, true}) {
        queries.emplace_back(lane.query(entity.record->id, deleted)).limit = most;
      }
    }
    const std::vector<std::span<const Edge>> slices = reader_.edges(queries);
    std::size_t count = 0;
    for (const std::span<const Edge> slice : slices) count += slice.size();
    if (count < most) fill(entity, attribute, slices);
  }

  void fill(Entity& entity, const types::Attribute& attribute, Slices slices) {
    std::pmr::vector<Related> related(&arena_);
    for (const Lane& lane : lanes_of(attribute)) {
      for (const std::span<const Edge> slice : slices) gather(entity, lane, slice, related);
    }
    if (is_single(attribute) && !related.empty()) {
      related = {*std::ranges::max_element(related, is_less_current, &Related::linked)};
    }
    std::ranges::sort(related, listed_before, &Related::linked);
    entity.links.push_back({&attribute, std::move(related)});
  }

  void gather(Entity& entity, const Lane& lane, std::span<const Edge> slice,
              std::pmr::vector<Related>& related) const {
    checkpoint();
    std::unordered_set<Guid> loops;  // Which a vertex lists once in each direction.
    for (const Edge& edge : slice) {
      if (edge.label != lane.link->label || edge.near(lane.direction) != entity.record->id ||
          is_mirror(edge, lane) || (edge.from == edge.to && !loops.insert(edge.guid).second)) {
        continue;
      }
      related.push_back({{&edge, lane}});
      if (!options_.ignore_relationships && edge.updated.at > entity.updated.at) {
        entity.updated = edge.updated;
      }
    }
  }

  template <typename Visit>
  static void for_each_related(std::span<Entity> entities, Visit visit) {
    for (Entity& entity : entities) {
      for (LinkContent& content : entity.links) {
        checkpoint();
        for (Related& related : content.related) visit(related);
      }
    }
  }

  void read_far_records(std::span<Entity> entities) {
    std::vector<VertexId> unknown;
    for_each_related(entities, [&](const Related& related) {
      if (records_.try_emplace(related.linked.far()).second)
        unknown.push_back(related.linked.far());
    });
    for (const Record& record : reader_.records(unknown)) records_[record.id] = &record;
    for_each_related(entities,
                     [&](Related& related) { related.far = records_[related.linked.far()]; });
  }

  std::vector<Entity> owned_by(std::span<Entity> owners) {
    std::vector<Entity> owned;
    for (const Record* record : records_owned_by(session_, owners, arena_)) add(*record, owned);
    return owned;
  }

  Session& session_;
  const types::Registry& types_;
  graph::Reader reader_;
  ReadOptions options_;
  Arena& arena_;
  std::pmr::unordered_map<VertexId, const Record*> records_{&arena_};
  std::pmr::unordered_set<VertexId> included_{&arena_};
};

}  // namespace

Entities read_entities(Session& session, std::span<const Guid> guids, const ReadOptions& options,
                       Arena& arena) {
  return EntityReader(session, options, arena).read(guids);
}

std::vector<Entity> read_linked(Session& session, std::span<const Record* const> records,
                                const ReadOptions& options, Arena& arena) {
  return EntityReader(session, options, arena).read_alone(records);
}

std::vector<const Record*> records_owned_by(Session& session, std::span<const Entity> owners,
                                            Arena& arena) {
  std::vector<const Record*> owned;
  std::vector<Guid> softly_owned;
  for (const Entity& owner : owners) {
    checkpoint();
    for (const LinkContent& content : owner.links) {
      for (const Related& related : content.related) {
        if (related.linked.lane.link->owned) owned.push_back(related.far);
      }
    }
    std::ranges::copy(softly_owned_by(session.types().at(owner.record->type), *owner.record),
                      std::back_inserter(softly_owned));
  }
  if (softly_owned.empty()) return owned;
  for (const auto& record : graph::Reader(session.store(), arena).records_by_guid(softly_owned)) {
    if (record) owned.push_back(&arena.make<Record>(*record));
  }
  return owned;
}

std::vector<Record> surviving_records(kcv::Store& store, std::span<const VertexId> ids,
                                      Arena& arena) {
  std::vector<kcv::SliceQuery> queries;
  for (const VertexId& id : ids) queries.push_back(graph::record_query(id));
  const std::vector<kcv::Slice> slices = store.read(kcv::StoreId::Edges, queries, arena);
  std::vector<Record> records;
  for (std::size_t i = 0; i < ids.size(); ++i) {
    checkpoint();
    if (slices[i].empty() || graph::decode_alias(slices[i][0].value)) continue;
    records.push_back(graph::decode_record(ids[i], slices[i][0].value));
  }
  return records;
}

Record read_record(Session& session, const Guid& guid, Arena& arena) {
  const std::optional<Record> record =
      graph::Reader(session.store(), arena).records_by_guid({&guid, 1})[0];
  Screen* screen = hiding_screen(session);
  if (!record || (screen != nullptr && !screen->sees(record->id))) throw_no_entity(guid);
  return *record;
}

}  // namespace metagraph::catalog
