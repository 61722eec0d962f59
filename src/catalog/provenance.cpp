#include "metagraph/catalog/provenance.h"

#include <algorithm>

#include "metagraph/base/hash.h"
#include "metagraph/base/interrupt.h"
#include "metagraph/base/text.h"
#include "metagraph/graph/values.h"

namespace metagraph::catalog {
namespace {

using graph::Record;
using graph::extra::kSources;

enum RecordFlag : unsigned { Made = 1, Dropped = 2 };
enum PartFlag : unsigned { HasTarget = 1, Written = 2 };
constexpr unsigned kPartFlagBits = 2;

void put_part(std::string& out, const SentPart& part) {
  put_varint(out, static_cast<std::uint64_t>(part.attribute) << kPartFlagBits |
                      (part.target ? HasTarget : 0U) | (part.was_written ? Written : 0U));
  if (part.target) {
    out += part.target->bytes();
  } else {
    put_ordered(out, part.hash);
  }
}

SentPart read_part(ByteReader& reader) {
  checkpoint();
  const std::uint64_t head = reader.varint();
  SentPart part{{static_cast<graph::Symbol>(head >> kPartFlagBits)}, 0, (head & Written) != 0};
  if ((head & HasTarget) != 0) {
    part.target = graph::VertexId{Guid::from_bytes(reader.take(Guid::kSize))};
  } else {
    part.hash = reader.ordered();
  }
  return part;
}

std::string hex_hash(std::string_view name) {
  std::string hash;
  put_ordered(hash, stable_hash(name).low);
  return hex_of(hash);
}

}  // namespace

std::uint64_t hash_of_value(Bytes value) { return stable_hash(value).low; }

const SentPart* Claim::find(const Part& part) const {
  const auto found = std::lower_bound(parts.begin(), parts.end(), part, std::less<Part>());
  return found != parts.end() && *found == part ? &*found : nullptr;
}

bool Provenance::has(const Part& part) const {
  return std::ranges::any_of(claims, [&](const Claim& claim) { return claim.find(part); });
}

Provenance provenance_of(const Record& record) {
  ByteReader reader(graph::find_field(record.extras, kSources));
  if (reader.done()) return {};
  const std::uint64_t flags = reader.varint();
  Provenance provenance{(flags & Made) != 0, (flags & Dropped) != 0 && record.deleted};
  while (!reader.done()) {
    Claim claim{{reader.sized(), reader.sized()}};
    for (ByteReader parts(reader.sized()); !parts.done();) claim.parts.push_back(read_part(parts));
    provenance.claims.push_back(std::move(claim));
  }
  return provenance;
}

void set_provenance(Record& record, const Provenance& provenance, Arena& arena) {
  std::string out;
  if (!provenance.claims.empty()) {
    put_varint(out, (provenance.was_made ? Made : 0U) | (provenance.was_dropped ? Dropped : 0U));
  }
  for (const Claim& claim : provenance.claims) {
    std::string parts;
    for (const SentPart& part : claim.parts) put_part(parts, part);
    put_sized(out, claim.scope.source);
    put_sized(out, claim.scope.name);
    put_sized(out, parts);
  }
  if (out == graph::find_field(record.extras, kSources)) return;
  record.extras = arena.copy(graph::with_field(record.extras, kSources, out));
}

bool same_but_for_provenance(const Record& a, const Record& b) {
  Record alike = a;
  alike.extras = b.extras;
  return alike == b &&
         graph::with_field(a.extras, kSources, {}) == graph::with_field(b.extras, kSources, {});
}

EdgeNote note_on(const graph::Edge& edge) {
  const Bytes note = graph::find_field(edge.extras, kSources);
  return note.empty() ? EdgeNote::None : static_cast<EdgeNote>(note[0]);
}

void set_note(graph::Edge& edge, EdgeNote note, Arena& arena) {
  const std::string value(note == EdgeNote::None ? 0 : 1, static_cast<char>(note));
  edge.extras = arena.copy(graph::with_field(edge.extras, kSources, value));
}

std::string claim_key(const Scope& scope) {
  return cat("@sent", hex_hash(scope.source), scope.name.empty() ? "" : hex_hash(scope.name));
}

std::string dropped_key(std::string_view source) { return cat("@gone", hex_hash(source)); }

std::vector<std::string> provenance_keys(const Record& record) {
  const Provenance provenance = provenance_of(record);
  std::vector<std::string> keys;
  for (const Claim& claim : provenance.claims) {
    if (!record.deleted) keys.push_back(claim_key(claim.scope));
    if (provenance.was_dropped) keys.push_back(dropped_key(claim.scope.source));
  }
  return keys;
}

}  // namespace metagraph::catalog
