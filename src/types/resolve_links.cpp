// Phase 2: subtypes, and the ends that relationship types put on entity types.
#include <algorithm>

#include "metagraph/base/interrupt.h"
#include "metagraph/base/text.h"
#include "metagraph/types/limits.h"
#include "metagraph/types/names.h"
#include "resolver.h"

namespace metagraph::types {
namespace {

bool is_symmetric(const TypeDef& relationship) {
  const auto& [first, second] = relationship.ends;
  return first.type == second.type && first.name == second.name;
}

bool has_an_edge_per_end(const TypeDef& relationship) {
  return relationship.ends[0].is_legacy && relationship.ends[1].is_legacy &&
         !relationship.relationship_label && !is_symmetric(relationship);
}

graph::Direction direction_at(const TypeDef& relationship, int end) {
  if (has_an_edge_per_end(relationship)) return graph::Direction::Out;
  const bool reversed = relationship.ends[1].is_legacy && !relationship.ends[0].is_legacy &&
                        !is_symmetric(relationship);
  return end == (reversed ? 1 : 0) ? graph::Direction::Out : graph::Direction::In;
}

bool is_usable(const RelationshipEnd& end, const Type* type) {
  return type != nullptr && !end.name.empty() && end.name.size() <= kMaxNameLength;
}

}  // namespace

void Resolver::link_types() {
  for (Type& type : registry_.types_) {
    checkpoint();
    for (const Type* ancestor : type.ancestors) edit(*ancestor).descendants.push_back(&type);
    if (type.def.category == Category::Relationship) link_relationship(type);
  }
  for (const Type* type : parents_first_) collect_ends(*type);
  mark_holders_of_references();
}

void Resolver::link_relationship(Type& relationship) {
  const TypeDef& def = relationship.def;
  const std::array<Type*, 2>& types = notes(relationship).end_types;
  if (!is_usable(def.ends[0], types[0]) || !is_usable(def.ends[1], types[1])) {
    for (std::size_t end = 0; end < 2; ++end) {
      if (types[end] != nullptr) notes(*types[end]).broken_ends.insert(def.ends[end].name);
    }
    return;
  }
  for (int end = 0; end < 2; ++end) {
    relationship.end_links[end] = make_link(relationship, end);
    add_end(relationship, end);
  }
}

Link Resolver::make_link(const Type& relationship, int end) {
  const TypeDef& def = relationship.def;
  const Attribute* declared = declared_at(relationship, end);
  const bool composition = def.relationship_category == RelationshipCategory::Composition;
  Link link{.relationship = &relationship,
            .end = end,
            .label = registry_.symbols_.intern(edge_label(relationship, end)),
            .direction = direction_at(def, end),
            .symmetric = is_symmetric(def),
            .target = notes(relationship).end_types[1 - end],
            .owned = (composition && def.ends[end].is_container) ||
                     (declared != nullptr && declared->def->owned_ref),
            .legacy = def.ends[end].is_legacy || declared != nullptr};
  if (!has_an_edge_per_end(def)) link.far_attribute = def.ends[1 - end].name;
  return link;
}

const Attribute* Resolver::declared_at(const Type& relationship, int end) {
  return find_attribute(notes(relationship).end_types[end]->attributes,
                        registry_.symbols_.find(relationship.def.ends[end].name));
}

std::string Resolver::edge_label(const Type& relationship, int end) {
  const TypeDef& def = relationship.def;
  if (def.relationship_label) return *def.relationship_label;
  const int naming_end = def.ends[end].is_legacy ? end : 1 - end;
  if (!def.ends[naming_end].is_legacy) return cat("r:", def.name);
  const Attribute* declared = declared_at(relationship, naming_end);
  return legacy_label(
      declared != nullptr ? *declared->declarer : *notes(relationship).end_types[naming_end],
      def.ends[naming_end].name);
}

void Resolver::add_end(const Type& relationship, int end) {
  const Type& holder = *notes(relationship).end_types[end];
  const AttributeDef& def =
      registry_.end_attributes_.emplace_back(end_attribute(relationship.def, end));
  notes(holder).own_ends.push_back({{.def = &def,
                                     .type = data_type({relationship.def}, def.type_name),
                                     .declarer = &holder,
                                     .symbol = registry_.symbols_.intern(def.name),
                                     .links = {relationship.end_links[end]}}});
}

void Resolver::collect_ends(const Type& type) {
  std::vector<const End*> all;
  const auto add_ends_on = [&](const Type& holder) {
    spend(notes(holder).own_ends.size());
    for (const End& end : notes(holder).own_ends) all.push_back(&end);
  };
  add_ends_on(type);
  for (const Type* ancestor : type.ancestors) add_ends_on(*ancestor);
  // Types lie in order of their names, so their addresses sort as their names do.
  std::stable_sort(all.begin(), all.end(), [](const End* a, const End* b) {
    return std::pair(a->attribute.symbol, a->link().relationship) <
           std::pair(b->attribute.symbol, b->link().relationship);
  });
  std::vector<const End*>& kept = notes(type).ends;
  for (const End* end : all) {
    checkpoint();
    if (!fits_declared_attribute(type, *end)) continue;
    if (!kept.empty() && kept.back()->attribute.symbol == end->attribute.symbol) {
      if (!fits_namesake(type, *end, *kept.back())) continue;
      // Of a relationship type's two ends under one name, the nearer one counts.
      if (kept.back()->link().relationship == end->link().relationship) continue;
    }
    kept.push_back(end);
  }
}

bool Resolver::fits_declared_attribute(const Type& type, const End& end) {
  const Attribute* declared = find_attribute(type.attributes, end.attribute.symbol);
  if (declared == nullptr || !declared->links.empty()) return true;
  const TypeDef& relationship = end.link().relationship->def;
  if (declared->type != &unresolved_ && is_new_conflict(declared->def, &relationship)) {
    // Atlas allows it, and names such as "schema" are ends on every DataSet.
    report_.warning(
        {type.def, declared->name()},
        cat(declared->soft_reference ? "is a soft reference"
                                     : cat("has the type ", in_quotes(declared->type->name)),
            " and hides the end of that name that ", subject(relationship), " has on ",
            in_quotes(end.attribute.declarer->name())),
        "Rename the attribute if this type should show that relationship too.");
  }
  return false;
}

bool Resolver::fits_namesake(const Type& type, const End& end, const End& namesake) {
  const auto is_single = [](const End& e) {
    return e.attribute.def->cardinality == Cardinality::Single;
  };
  if (is_single(end) == is_single(namesake)) return true;
  if (is_new_conflict(&end, &namesake)) {
    const End& single = is_single(end) ? end : namesake;
    const End& set = is_single(end) ? namesake : end;
    report_.error({type.def, end.attribute.name()}, Code::AttributeNameClash,
                  cat("is SINGLE in ", subject(single.link().relationship->def), " but a SET in ",
                      subject(set.link().relationship->def)),
                  "Give the two ends different names or the same cardinality.");
  }
  return false;
}

}  // namespace metagraph::types
