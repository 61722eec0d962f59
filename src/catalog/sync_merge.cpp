#include "metagraph/catalog/sync_merge.h"

#include <algorithm>

#include "metagraph/graph/values.h"
#include "metagraph/types/value_encoder.h"

namespace metagraph::catalog {
namespace {

using graph::Record;
using graph::VertexId;
using Parts = std::vector<SentPart>;

constexpr std::less<Part> kInOrder;

// Where a database's own owner has the attribute "role", "owner" merely starts out as that.
bool is_for_people(const types::Type& type, std::string_view attribute) {
  return attribute == "description" || attribute == "userDescription" ||
         (attribute == "owner" && type.attribute("role") != nullptr);
}

// Decides between what is stored and what is sent, by what was sent before.
class ValueMerge {
 public:
  ValueMerge(const Scope& scope, const Provenance& provenance, Parts& sent)
      : scope_(scope), provenance_(provenance), sent_(sent) {}

  Bytes attributes(const Item& item, Bytes stored, Bytes sent, Arena& arena) {
    std::string out;
    graph::FieldCursor stored_fields(stored);
    graph::FieldCursor sent_fields(sent);
    for (const types::Attribute& attribute : item.type().attributes) {
      if (!attribute.links.empty()) continue;
      stored_fields.copy_before(attribute.symbol, out);
      const Bytes old = stored_fields.seek(attribute.symbol);
      graph::put_field(out, attribute.symbol,
                       of_attribute(item, attribute, old, sent_fields.seek(attribute.symbol)));
    }
    stored_fields.copy_before(graph::kEndOfFields, out);
    return out == stored ? stored : arena.copy(out);
  }

  Bytes value(graph::Symbol attribute, Bytes stored, Bytes sent, bool yields_to_people) {
    SentPart part{{attribute}, hash_of_value(sent)};
    const std::uint64_t stored_hash = stored == sent ? part.hash : hash_of_value(stored);
    bool is_repeat = false;
    bool stored_was_sent = false;
    for (const Claim& claim : provenance_.claims) {
      const SentPart* last = claim.find(part);
      if (last == nullptr) continue;
      is_repeat |= claim.scope.source == scope_.source && last->hash == part.hash;
      stored_was_sent |= last->hash == stored_hash;
      part.was_written |= last->was_written && last->hash == part.hash;
    }
    const bool is_edit = is_repeat || (yields_to_people && !stored_was_sent);
    const bool replaces = stored != sent && (stored.empty() || !is_edit);
    part.was_written |= replaces;
    sent_.push_back(part);
    return replaces ? sent : stored;
  }

 private:
  Bytes of_attribute(const Item& item, const types::Attribute& attribute, Bytes stored,
                     Bytes sent) {
    if (sent.empty()) return stored;
    if (attribute.def->is_unique) return sent;
    // A new entity gets defaults, which no source has sent.
    if (item.attributes[attribute.name()].is_null()) return stored.empty() ? sent : stored;
    return value(attribute.symbol, stored,
                 types::equivalent(attribute, sent, stored) ? stored : sent,
                 is_for_people(item.type(), attribute.name()));
  }

  const Scope& scope_;
  const Provenance& provenance_;
  Parts& sent_;
};

void add_references(const Item& item, std::span<const Record* const> targets, Parts& sent) {
  for (std::size_t i = 0; i < targets.size(); ++i) {
    const Reference& reference = item.references[i];
    if (targets[i] == nullptr || reference.attribute->links.empty() ||
        reference.source["relationshipStatus"].text() == "DELETED") {
      continue;
    }
    sent.push_back({{reference.attribute->symbol, targets[i]->id}});
  }
}

Parts without(const Parts& parts, const Parts& others) {
  Parts rest;
  std::ranges::set_difference(parts, others, std::back_inserter(rest), kInOrder);
  return rest;
}

// Scopes share what their source last sent for an attribute.
void refresh_values(Claim& claim, const Parts& sent) {
  for (SentPart& part : claim.parts) {
    const auto found = std::ranges::lower_bound(sent, part, kInOrder);
    if (found != sent.end() && *found == part) part = *found;
  }
}

// A sync of the whole source leaves parts with their scopes, and a scope takes those that it sends
// from the whole. So the two can take turns without writing.
void claim_parts(Provenance& provenance, const Scope& scope, const Parts& sent) {
  std::vector<Claim>& claims = provenance.claims;
  const Scope whole{scope.source};
  Parts unclaimed = sent;
  bool is_covered = false;
  for (Claim& claim : claims) {
    if (!whole.covers(claim.scope)) continue;
    refresh_values(claim, sent);
    if (scope.covers(claim.scope)) {
      is_covered = true;
      unclaimed = without(unclaimed, claim.parts);
    } else if (claim.scope == whole) {
      claim.parts = without(claim.parts, sent);
    }
  }
  if (scope != whole) {
    std::erase_if(claims,
                  [&](const Claim& each) { return each.scope == whole && each.parts.empty(); });
  }
  if (is_covered && unclaimed.empty()) return;
  auto own = std::ranges::find(claims, scope, &Claim::scope);
  if (own == claims.end()) own = claims.insert(own, {scope});
  Parts both;
  std::ranges::merge(own->parts, unclaimed, std::back_inserter(both), kInOrder);
  own->parts = std::move(both);
}

std::vector<Part> parts_not_among(const Parts& sent, const Provenance& provenance,
                                  const Scope& scope) {
  std::vector<Part> unsent;
  for (const Claim& claim : provenance.claims) {
    if (!scope.covers(claim.scope)) continue;
    for (const Part& part : without(claim.parts, sent)) unsent.push_back(part);
  }
  std::ranges::sort(unsent);
  return unsent;
}

}  // namespace

void SyncMerge::begin_plan(Editor& editor, std::span<const Request> requests) {
  plan_unsent_.clear();
  plan_revived_ = revival_.plan(editor, requests);
}

bool SyncMerge::has_revived(const VertexId& id) const {
  return std::ranges::binary_search(plan_revived_, id);
}

void SyncMerge::merge(Editor& editor, const Item& item, std::span<const Record* const> targets,
                      const Record& stored, bool is_new, Record& record) {
  using graph::extra::kCustomAttributes;
  Arena& arena = editor.arena();
  Provenance provenance = provenance_of(stored);
  Parts sent;
  ValueMerge values(scope_, provenance, sent);
  record.attributes = values.attributes(item, stored.attributes, record.attributes, arena);
  if (!item.input->custom_attributes.is_null()) {
    const Bytes old = graph::find_field(stored.extras, kCustomAttributes);
    const Bytes given = graph::find_field(record.extras, kCustomAttributes);
    const Bytes kept = given.empty() ? old : values.value(graph::Symbol::None, old, given, false);
    record.extras = arena.copy(graph::with_field(record.extras, kCustomAttributes, kept));
  }
  add_references(item, targets, sent);
  std::ranges::sort(sent, kInOrder);
  sent.erase(std::unique(sent.begin(), sent.end()), sent.end());

  provenance.was_made |= is_new;
  claim_parts(provenance, scope_, sent);
  set_provenance(record, provenance, arena);
  plan_unsent_.emplace_back(record.id, parts_not_among(sent, provenance, scope_));
}

// Several rows may each send some of an entity. What none of them sent is left.
void SyncMerge::settle_plan(const UpsertPlan& plan) {
  revived_count_ += std::ssize(plan_revived_);
  for (const auto& [id, unsent] : plan_unsent_) {
    if (met_.add(id).second) {
      if (!unsent.empty()) unsent_[id].assign(unsent.begin(), unsent.end());
    } else if (const auto earlier = unsent_.find(id); earlier != unsent_.end()) {
      std::erase_if(earlier->second, [&now = unsent](const Part& part) {
        return !std::ranges::binary_search(now, part);
      });
      if (earlier->second.empty()) unsent_.erase(earlier);
    }
  }
  changed_.resize(met_.ids().size());
  for (const std::vector<Written>& request : plan.written) {
    for (const Written& each : request) {
      if (each.effect != Written::Effect::Unchanged)
        changed_[met_.find(each.record->id).value()] = true;
    }
  }
}

}  // namespace metagraph::catalog
