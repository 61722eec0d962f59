#include "metagraph/catalog/link_wishes.h"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "metagraph/base/interrupt.h"
#include "metagraph/base/text.h"
#include "metagraph/catalog/provenance.h"

namespace metagraph::catalog {
namespace {

using graph::Record;
using graph::VertexId;
using types::Attribute;
using types::Link;

bool is_named(const Link& link, std::string_view relationship) {
  return link.relationship != nullptr && link.relationship->name() == relationship;
}

std::pair<VertexId, Bytes> key_of(const LinkedEdge& linked) {
  return {linked.far(), linked.edge->slot};
}

[[noreturn]] void throw_wrong_type(const Reference& reference, const types::Type& found,
                                   const types::Type& wanted) {
  throw Error(Code::WrongEndType,
              cat(reference.id.describe(), " is a ", found.name(), ", not a ", wanted.name()));
}

}  // namespace

bool is_ordered(const Attribute& attribute) {
  return attribute.type->kind == types::Kind::Array &&
         attribute.def->cardinality != types::Cardinality::Set;
}

const Link& choose_link(const Attribute& attribute, const Reference& reference,
                        const types::Type& target_type) {
  if (!attribute.is_relationship()) return attribute.links.front();
  const std::string_view named = reference.source["relationshipType"].text();
  const Link* chosen = nullptr;
  for (const Link& link : attribute.links) {
    if (target_type.is_a(*link.target) && (chosen == nullptr || is_named(link, named))) {
      chosen = &link;
    }
  }
  if (chosen == nullptr) throw_wrong_type(reference, target_type, *attribute.links.front().target);
  return *chosen;
}

void check_target(const Reference& reference, const types::Type& target_type) {
  if (reference.attribute->is_relationship()) {
    choose_link(*reference.attribute, reference, target_type);
  } else if (reference.declared != nullptr && !target_type.is_a(*reference.declared)) {
    throw_wrong_type(reference, target_type, *reference.declared);
  }
}

std::vector<Wish> wishes_of(Editor& editor, const LinkValue& value, bool is_import) {
  const Attribute& attribute = *value.attribute;
  std::vector<Wish> wishes;
  std::unordered_map<const Record*, int> times_named;
  for (std::size_t i = 0; i < value.references.size(); ++i) {
    checkpoint();
    const Reference& reference = value.references[i];
    const Record* far = value.targets[i];
    if (far == nullptr) continue;
    const Link& link = choose_link(attribute, reference, editor.type_of(*far));
    Wish wish{&reference, far, &link, is_named(link, reference.source["relationshipType"].text())};
    if (const json::Value status = reference.source["relationshipStatus"]; status.is_string()) {
      wish.deleted = status.text() == "DELETED";
    }
    // An entity that is read and sent back lists its deleted edges too.
    if (wish.deleted == true && !is_import) continue;
    if (is_import) wish.guid = Guid::parse(reference.source["relationshipGuid"].text());

    wish.slot = editor.arena().copy(reference.map_key);
    if (attribute.type->kind == types::Kind::Array && wish.deleted != true) {
      const int repeat = times_named[far]++;
      if (repeat > 0 && (!is_ordered(attribute) || attribute.is_relationship())) continue;
      if (repeat > 0) wish.slot = editor.arena().copy(std::to_string(repeat));
    }
    wishes.push_back(wish);
  }
  return wishes;
}

ExistingEdges::ExistingEdges(Editor& editor, const LinkValue& value)
    : value_(value),
      edges_(editor.edges_of(*value.holder, *value.attribute)),
      taken_(edges_.size()) {
  std::ranges::sort(edges_, {}, key_of);
}

std::optional<LinkedEdge> ExistingEdges::take(const Wish& wish) {
  const std::pair key(wish.far->id, wish.slot);
  for (auto found = std::ranges::lower_bound(edges_, key, {}, key_of);
       found != edges_.end() && key_of(*found) == key; ++found) {
    const auto index = static_cast<std::size_t>(found - edges_.begin());
    if (taken_[index] || (wish.link_is_named && found->edge->label != wish.link->label)) continue;
    // A deleted edge in an export can have an active successor.
    if (wish.deleted == true && wish.guid != found->edge->guid) continue;
    taken_[index] = true;
    return *found;
  }
  return std::nullopt;
}

std::vector<LinkedEdge> ExistingEdges::displaced(std::span<const Wish> wishes) const {
  if (value_.is_synced && wishes.empty()) return {};
  std::vector<LinkedEdge> rest;
  for (std::size_t i = 0; i < edges_.size(); ++i) {
    if (!taken_[i]) rest.push_back(edges_[i]);
  }
  if (rest.empty() || is_single(*value_.attribute) || !(value_.appends || value_.is_synced))
    return rest;
  std::unordered_set<Bytes> keys_sent;
  std::unordered_set<VertexId> targets_synced;
  for (const Wish& wish : wishes) {
    if (value_.attribute->type->kind == types::Kind::Map) keys_sent.insert(wish.slot);
    if (value_.is_synced) targets_synced.insert(wish.far->id);
  }
  // A claim names just the target, so no sweep would remove a repeat or a former key of it.
  std::erase_if(rest, [&](const LinkedEdge& other) {
    return !keys_sent.contains(other.edge->slot) &&
           !(targets_synced.contains(other.far()) && note_on(*other.edge) == EdgeNote::Made);
  });
  return rest;
}

}  // namespace metagraph::catalog
