#include "metagraph/formats/search_hits.h"

#include <algorithm>

#include "metagraph/base/error.h"
#include "metagraph/base/interrupt.h"
#include "metagraph/base/text.h"
#include "metagraph/formats/entity_json.h"
#include "metagraph/formats/json_fields.h"
#include "metagraph/formats/search_filter.h"
#include "metagraph/search/field.h"
#include "metagraph/search/listings.h"
#include "metagraph/types/value_json.h"

namespace metagraph::formats {
namespace {

using graph::Record;

constexpr std::size_t kMostAttributes = 1000;

class HitWriter {
 public:
  HitWriter(std::span<const Record> records, const HitDetails& details, catalog::Session& session,
            Arena& arena)
      : records_(records),
        details_(details),
        session_(session),
        types_(session.types()),
        arena_(arena),
        entities_(session, arena),
        marks_(session, arena) {
    for (const Record& record : records) pointers_.push_back(&record);
    if (std::ranges::any_of(details.attributes, [&](std::string_view name) {
          const auto field = search::field_named(types_, nullptr, name);
          return field && field->depth == search::Depth::Marks;
        })) {
      marks_.load(pointers_, catalog::MarkReader::Terms::Left);
    }
    for (const std::string_view name : details.attributes) columns_.push_back(column(name));
  }

  void add_to(json::Object& result) {
    if (details_.as_table && !columns_.empty() && !has_links_) {
      result.add("attributes", table());
      return;
    }
    entities_.load_headers(records_);
    json::Array headers(arena_);
    for (std::size_t i = 0; i < records_.size(); ++i) headers.add(header(i));
    result.add("entities", headers.value());
    if (referred_.empty()) return;
    entities_.load_headers(referred_);
    json::Object by_guid(arena_);
    for (const Record& record : referred_) {
      by_guid.add(arena_.copy(record.guid.to_string()), entities_.header(record));
    }
    result.add("referredEntities", by_guid.value());
  }

 private:
  using Column = std::pmr::vector<json::Value>;  // A value for each record.

  Column column(std::string_view name) {
    Column values(records_.size(), &arena_);
    const std::pmr::vector<search::Step> steps =
        search::steps_from(session_, pointers_, name, arena_);
    auto step = steps.begin();
    std::string scratch;
    for (std::size_t i = 0; i < records_.size(); ++i) {
      checkpoint();
      search::Subject subject = search::Subject::of(records_[i], types_);
      subject.marks = &marks_.of(subject.vertex);
      const std::optional<search::Field> field = search::field_named(types_, subject.type, name);
      if (!field) continue;
      if (!field->is_link()) {
        const Bytes stored = arena_.copy(search::value_of(*field, subject, types_, scratch));
        values[i] = types::value_json(*field->type, stored, types_.symbols(), arena_);
        continue;
      }
      has_links_ = true;
      json::Array targets(arena_);
      for (; step != steps.end() && step->start == i; ++step) {
        targets.add(entities_.object_id(*step->far, true).value());
        if (referred_ids_.add(step->far->id).second) referred_.push_back(*step->far);
      }
      values[i] = !catalog::is_single(*field->attribute) ? targets.value()
                  : targets.empty()                      ? json::Value()
                                                         : targets.value().elements().front();
    }
    return values;
  }

  json::Value header(std::size_t i) {
    const json::Value plain = details_.with_tags ? entities_.header_with_tags(records_[i])
                                                 : entities_.header(records_[i]);
    if (columns_.empty()) return plain;
    const std::span<const json::Member> usual = plain["attributes"].members();
    json::Object attributes(arena_, usual.size() + columns_.size());
    for (const auto& [key, value] : usual) attributes.add(key, value);
    for (std::size_t c = 0; c < columns_.size(); ++c) {
      attributes.add_if_set(details_.attributes[c], columns_[c][i]);
    }
    return json::with_member(plain, "attributes", attributes.value(), arena_);
  }

  json::Value table() {
    json::Array names(arena_);
    for (const std::string_view name : details_.attributes) names.add(json::Value::string(name));
    json::Array rows(arena_);
    for (std::size_t i = 0; i < records_.size(); ++i) {
      json::Array row(arena_);
      for (const Column& column : columns_) {
        row.add(column[i].is_null() ? json::Value::string("") : column[i]);
      }
      rows.add(row.value());
    }
    return json::Object(arena_).add("name", names.value()).add("values", rows.value()).value();
  }

  std::span<const Record> records_;
  const HitDetails& details_;
  catalog::Session& session_;
  const types::Registry& types_;
  Arena& arena_;
  EntityWriter entities_;
  catalog::MarkReader marks_;
  std::vector<const Record*> pointers_;
  std::vector<Column> columns_;
  bool has_links_ = false;
  graph::VertexNumbers referred_ids_{arena_};
  std::pmr::vector<Record> referred_{&arena_};
};

}  // namespace

HitDetails read_hit_details(json::Value parameters) {
  HitDetails details{.with_tags =
                         boolean_in(parameters, "includeClassificationAttributes") == true};
  for (const json::Value name : array_in(parameters, "attributes").elements()) {
    if (!name.is_string()) reject("attributes", parameters["attributes"], "an array of names");
    details.attributes.push_back(name.text());
  }
  if (details.attributes.size() > kMostAttributes) {
    throw Error(Code::LimitExceeded,
                cat("more than ", kMostAttributes, " attributes are asked for"));
  }
  details.as_table = boolean_in(parameters, "excludeHeaderAttributes") == true &&
                     !details.attributes.empty() && !text_in(parameters, "typeName").empty();
  if (!details.as_table) {
    std::ranges::copy(filtered_attributes(parameters["entityFilters"]),
                      std::back_inserter(details.attributes));
  }
  return details;
}

void add_hits(json::Object& result, std::span<const Record> records, const HitDetails& details,
              catalog::Session& session, Arena& arena) {
  if (!records.empty()) HitWriter(records, details, session, arena).add_to(result);
}

}  // namespace metagraph::formats
