#include "metagraph/catalog/entity_cursor.h"

#include <algorithm>
#include <map>

#include "metagraph/base/interrupt.h"
#include "metagraph/catalog/indexing.h"
#include "metagraph/catalog/links.h"
#include "metagraph/catalog/lookup.h"
#include "metagraph/catalog/records.h"
#include "metagraph/graph/reader.h"
#include "metagraph/graph/values.h"

namespace metagraph::catalog {
namespace {

using graph::Record;
using graph::VertexId;
using types::Attribute;
using types::Type;

// The listing of a value cannot be resumed. So these many of a common value's entities are served
// before all are listed, and a reader that stops early never pays for that.
constexpr std::array<std::size_t, 2> kPreviews{128, 4096};

std::vector<Record> existing(Session& session, std::span<const Guid> guids, Arena& arena) {
  std::vector<Record> records;
  const auto found = graph::Reader(session.store(), arena).records_by_guid(guids);
  for (std::size_t i = 0; i < guids.size(); ++i) {
    if (found[i] && found[i]->guid == guids[i]) records.push_back(*found[i]);
  }
  return records;
}

}  // namespace

std::vector<Guid> take_guids(std::deque<Bytes>& values, std::size_t size) {
  std::vector<Guid> guids;
  for (; !values.empty() && guids.size() < size; values.pop_front()) {
    guids.push_back(Guid::from_bytes(values.front()));
  }
  return guids;
}

bool can_start_from(const Type& type, std::string_view name) {
  const Attribute* attribute = type.attribute(name);
  if (attribute == nullptr) return false;
  if (!attribute->links.empty()) return is_single(*attribute);
  // Equal decimals differ in their stored zeros.
  return attribute->type->kind != types::Kind::BigDecimal && is_indexed(*attribute) &&
         std::ranges::all_of(type.descendants, [&](const Type* subtype) {
           const Attribute* own = subtype->attribute(name);
           return own == nullptr || is_indexed(*own);
         });
}

bool EntityCursor::is_wanted(const Type& type, const Type* root) const {
  return type.def.category == types::Category::Entity && (root == nullptr || type.is_a(*root)) &&
         admits(selection_.restrictions, Key::TypeName, type.name());
}

void EntityCursor::start(const types::Registry& types, const Type* root) {
  const auto lead = std::ranges::find_if(selection_.restrictions, [&](const Restriction& each) {
    return each.key == Key::Attribute ? can_start_from(*root, each.attribute)
                                      : each.key != Key::TypeName;
  });
  if (lead != selection_.restrictions.end()) {
    lead_ = &*lead;
    values_.assign(lead->values.begin(), lead->values.end());
    if (lead->key == Key::Guid) return;
  }
  for (const Type& type : types.all()) {
    if (is_wanted(type, root)) types_.push_back(type.symbol);
  }
}

void EntityCursor::scan(Session& session, std::size_t size) {
  while (!types_.empty() && candidates_.size() < size) {
    const std::size_t room = size - candidates_.size();
    const std::vector<VertexId> ids = session.directory().list(types_.front(), scanned_to_, room);
    candidates_.insert(candidates_.end(), ids.begin(), ids.end());
    scanned_to_ = ids.size() < room ? std::nullopt : std::optional(ids.back());
    if (!scanned_to_) types_.pop_front();
  }
}

void EntityCursor::add_candidate(const VertexId& id) {
  if (met_.insert(id).second) candidates_.push_back(id);
}

// Adds up to `most` of the entities that the directory lists under a value, which it does unless
// the attribute is unique. Returns whether those were all.
bool EntityCursor::preview(Session& session, std::string_view attribute, Bytes value,
                           std::size_t most) {
  const graph::Symbol symbol = session.types().symbols().find(attribute);
  session.directory().scan_matching(WordQuery::word(value_key(symbol, value)),
                                    [&](const DirectoryRow& row) {
                                      if (std::ranges::count(types_, row.type) == 0) return true;
                                      add_candidate(row.vertex);
                                      return --most > 0;
                                    });
  return most > 0;
}

void EntityCursor::look_up(Session& session, std::size_t size) {
  std::vector<const Type*> wanted;
  for (const graph::Symbol type : types_) wanted.push_back(&session.types().at(type));
  const std::string_view attribute = lead_->key == Key::Attribute ? lead_->attribute.c_str()
                                     : lead_->key == Key::Name    ? "name"
                                                                  : "qualifiedName";
  const bool may_be_unique = std::ranges::any_of(wanted, [&](const Type* type) {
    const Attribute* own = type->attribute(attribute);
    return own != nullptr && own->def->is_unique;
  });
  while (!values_.empty() && candidates_.size() < size) {
    std::string value;
    if (lead_->key != Key::Attribute) graph::put_tag(value, graph::Tag::String);
    value += values_.front();
    const bool previews = lead_->key != Key::QualifiedName && next_preview_ < kPreviews.size();
    if (previews && !preview(session, attribute, value, kPreviews[next_preview_])) {
      ++next_preview_;
      continue;
    }
    if (!previews || may_be_unique) {
      for (const VertexId& id : entities_with(session, wanted, attribute, value)) add_candidate(id);
    }
    values_.pop_front();
  }
}

// Each edge is stored at its target too, in the opposite direction.
void EntityCursor::start_following(Session& session, const Attribute& reference) {
  std::map<graph::Direction, std::set<graph::Symbol>> labels;
  for (const graph::Symbol type : types_) {
    const Attribute* own = counterpart(session.types().at(type), reference);
    if (own == nullptr) continue;
    for (const Lane& lane : lanes_of(*own))
      labels[opposite(lane.direction)].insert(lane.link->label);
  }
  Arena arena;
  const std::vector<Record> targets = existing(session, take_guids(values_, kLargestBatch), arena);
  for (const auto& [direction, wanted] : labels) {
    EdgeCursor edges({direction, false, wanted});
    for (const Record& target : targets) edges.add(target.id);
    referrers_.push_back(std::move(edges));
  }
}

void EntityCursor::follow_back(Session& session, const Attribute& reference, std::size_t size) {
  if (referrers_.empty()) start_following(session, reference);
  if (referrers_.empty() || candidates_.size() >= size) return;
  Arena arena;
  EdgeCursor& edges = referrers_.back();
  for (const graph::Edge& edge : edges.next(session.store(), size, arena)) {
    add_candidate(edge.far(edges.direction()));
  }
  if (edges.done()) referrers_.pop_back();
}

void EntityCursor::keep_having(Session& session, const Restriction& restriction, const Type& root,
                               std::vector<Record>& records, Arena& arena) const {
  const Attribute* attribute = root.attribute(restriction.attribute);
  if (attribute == nullptr) return records.clear();
  if (attribute->links.empty()) {
    std::erase_if(records, [&](const Record& record) {
      const Bytes value = inherited_value(session.types(), record, *attribute);
      if (value.empty() || !is_single(*attribute)) return !restriction.values.contains(value);
      return !restriction.values.contains(graph::StoredValue(value).reference().guid.bytes());
    });
    return;
  }
  const auto targets = read_targets(session, records, *attribute, selection_.deleted, arena);
  std::vector<Record> kept;
  for (std::size_t i = 0; i < records.size(); ++i) {
    if (!targets[i].empty() && restriction.values.contains(targets[i][0].guid.bytes())) {
      kept.push_back(records[i]);
    }
  }
  records = std::move(kept);
}

std::vector<Record> EntityCursor::next(Session& session, std::size_t size, Arena& arena) {
  const types::Registry& types = session.types();
  const Type* root = selection_.type ? &types.require(*selection_.type, types::Category::Entity,
                                                      Code::UnknownEntityType)
                                     : nullptr;
  if (!std::exchange(started_, true)) start(types, root);

  std::vector<Record> records;
  if (lead_ == nullptr) {
    scan(session, size);
  } else if (lead_->key == Key::Guid) {
    records = existing(session, take_guids(values_, size), arena);
  } else if (lead_->key == Key::Attribute && !root->attribute(lead_->attribute)->links.empty()) {
    follow_back(session, *root->attribute(lead_->attribute), size);
  } else {
    look_up(session, size);
  }
  if (!candidates_.empty()) {
    const auto end = candidates_.begin() + std::min<std::ptrdiff_t>(std::ssize(candidates_), size);
    const std::vector<VertexId> ids(candidates_.begin(), end);
    candidates_.erase(candidates_.begin(), end);
    std::ranges::copy(graph::Reader(session.store(), arena).records(ids),
                      std::back_inserter(records));
  }
  done_ = candidates_.empty() &&
          (lead_ == nullptr ? types_.empty() : values_.empty() && referrers_.empty());

  const Restrictions& restrictions = selection_.restrictions;
  std::erase_if(records, [&](const Record& record) {
    checkpoint();
    const Type& type = types.at(record.type);
    if (record.deleted && selection_.deleted == Deleted::Excluded) return true;
    return lead_ != nullptr &&
           !(is_wanted(type, root) && admits(restrictions, Key::Guid, record.guid.bytes()) &&
             admits(restrictions, Key::QualifiedName, qualified_name(type, record)) &&
             admits(restrictions, Key::Name, name_of(type, record)));
  });
  for (const Restriction& each : restrictions) {
    if (each.key == Key::Attribute) keep_having(session, each, *root, records, arena);
  }
  return records;
}

}  // namespace metagraph::catalog
