#include "metagraph/formats/search_paging.h"

#include <charconv>

#include "metagraph/base/error.h"
#include "metagraph/base/hash.h"
#include "metagraph/base/json_text.h"
#include "metagraph/base/text.h"
#include "metagraph/formats/json_fields.h"
#include "metagraph/formats/search_filter.h"

namespace metagraph::formats {
namespace {

constexpr std::int64_t kUsualLimit = 100;
constexpr std::int64_t kGreatestLimit = 10'000;
constexpr std::string_view kFirstMarker = "*";
constexpr std::string_view kLastMarker = "-1";
constexpr std::size_t kSealSize = 8;

// What is not a pair of digits becomes 0, which breaks the seal.
std::string bytes_of_hex(std::string_view hex) {
  std::string bytes;
  for (; hex.size() >= 2; hex.remove_prefix(2)) {
    unsigned char byte = 0;
    std::from_chars(hex.data(), hex.data() + 2, byte, 16);
    bytes += static_cast<char>(byte);
  }
  return bytes;
}

}  // namespace

std::int64_t count_in(json::Value parameters, std::string_view field) {
  const std::int64_t count = integer_in(parameters, field).value_or(0);
  if (count < 0) throw Error(Code::BadRequest, cat(field, " is ", count, ", which is negative"));
  return count;
}

bool is_descending(json::Value parameters) {
  const std::string_view order = text_in(parameters, "sortOrder");
  if (equal_ignoring_case(order, "DESCENDING")) return true;
  if (!order.empty() && !equal_ignoring_case(order, "ASCENDING")) {
    reject("sortOrder", parameters["sortOrder"], "ASCENDING or DESCENDING");
  }
  return false;
}

std::int64_t usable_limit(std::int64_t limit) {
  return limit >= 1 && limit <= kGreatestLimit ? limit : kUsualLimit;
}

Paging::Paging(json::Value parameters)
    : parameters_(parameters),
      limit_(usable_limit(count_in(parameters, "limit"))),
      offset_(count_in(parameters, "offset")),
      marker_(text_in(parameters, "marker")) {
  if (!parameters.is_object()) reject("parameters", parameters, "an object");
  if (!marker_.empty() && offset_ != 0) {
    throw Error(Code::BadRequest, "a marker cannot be used with an offset");
  }
}

std::string Paging::seal(std::string_view place) const {
  Arena arena;
  std::string criteria(place);
  for (const char* field : {"query", "typeName", "classification", "termName", "relationshipName",
                            "entityFilters", "tagFilters", "relationshipFilters", "sortBy"}) {
    put_sized(criteria, json::dump(write_filter(parameters_[field], arena)));
  }
  // A client may send the echoed parameters back, so a default must count as absent.
  criteria += boolean_in(parameters_, "excludeDeletedEntities") == true ? 'x' : '-';
  criteria += boolean_in(parameters_, "includeSubClassifications") == false ? 'x' : '-';
  criteria += is_descending(parameters_) ? 'd' : 'a';
  std::string sealed;
  put_ordered(sealed, stable_hash(criteria).low);
  return sealed += place;
}

void Paging::apply(search::Query& query) const {
  query.counts = true;
  query.offset = offset_;
  query.limit = marker_ == kLastMarker ? 0 : limit_;
  if (marker_.empty() || marker_ == kFirstMarker || marker_ == kLastMarker) return;
  const std::string sealed = bytes_of_hex(marker_);
  const Bytes place = Bytes(sealed).substr(std::min(kSealSize, sealed.size()));
  if (place.size() < Guid::kSize || seal(place) != sealed) {
    throw Error(Code::BadRequest,
                cat("the marker ", in_quotes(marker_), " is not from this search"),
                "Start with the marker \"*\", and keep the criteria the same from page to page.");
  }
  query.after = {std::string(place.substr(Guid::kSize)),
                 {Guid::from_bytes(place.substr(0, Guid::kSize))}};
}

void Paging::add_outcome(json::Object& result, std::int64_t count,
                         const std::optional<search::Place>& more, Arena& arena) const {
  result.add("approximateCount", json::integer(count, arena));
  if (marker_.empty()) return;
  result.add("nextMarker", more && marker_ != kLastMarker
                               ? arena.copy(hex_of(seal(cat(more->vertex.bytes(), more->key))))
                               : kLastMarker);
}

json::Object Paging::echo(Arena& arena) const {
  json::Object out(arena);
  for (const auto& [key, value] : parameters_.members()) {
    out.add_if_set(key, key.ends_with("Filters") ? write_filter(value, arena) : value);
  }
  out.add("limit", json::integer(limit_, arena)).add("offset", json::integer(offset_, arena));
  return out;
}

}  // namespace metagraph::formats
