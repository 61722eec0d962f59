#include "metagraph/formats/openlineage_input.h"

#include <algorithm>
#include <array>

#include "metagraph/base/error.h"
#include "metagraph/base/interrupt.h"
#include "metagraph/base/json_text.h"
#include "metagraph/base/text.h"
#include "metagraph/formats/json_fields.h"
#include "metagraph/graph/values.h"
#include "metagraph/types/scalars.h"

namespace metagraph::formats {
namespace {

using catalog::openlineage::Dependency;
using catalog::openlineage::Event;
using catalog::openlineage::Facet;
using catalog::openlineage::Mention;
using catalog::openlineage::Name;

constexpr std::size_t kMostEvents = 10'000;
constexpr std::size_t kLongestName = 4096;

constexpr std::array<std::string_view, 6> kStates{"START", "RUNNING", "COMPLETE",
                                                  "ABORT", "FAIL",    "OTHER"};
// On the dataset, these would give it a new version with each run.
constexpr std::array<std::string_view, 7> kFacetsOfOneRun{"version",
                                                          "lifecycleStateChange",
                                                          "dataQualityMetrics",
                                                          "dataQualityAssertions",
                                                          "inputStatistics",
                                                          "outputStatistics",
                                                          "subset"};

// `place()` leads the message of an error in `read()`.
template <typename Place, typename Read>
void reading_at(Place place, Read read) {
  checkpoint();
  try {
    read();
  } catch (const Error& error) {
    const bool is_shape = error.code() == Code::InvalidParameters;
    throw Error(is_shape ? Code::InvalidEvent : error.code(), error.message(), error.hint())
        .within(place());
  }
}

template <typename Read>
void for_each_object(json::Value owner, std::string_view field, Read read) {
  std::size_t index = 0;
  for (const json::Value element : array_in(owner, field).elements()) {
    reading_at([&] { return cat(field, '[', index, ']'); },
               [&] {
                 if (!element.is_object()) reject(field, element, "an object");
                 read(element);
               });
    ++index;
  }
}

std::string_view within_limit(std::string_view name) {
  if (name.size() <= kLongestName) return name;
  throw Error(Code::LimitExceeded, cat(in_quotes(name), " is over ", kLongestName, " bytes"));
}

std::string_view name_in(json::Value owner, std::string_view field) {
  const std::string_view text = text_in(owner, field);
  if (text.empty()) throw Error(Code::InvalidEvent, cat(in_quotes(field), " is missing or empty"));
  return within_limit(text);
}

std::int64_t time_in(json::Value event) {
  const std::string_view text = name_in(event, "eventTime");
  std::string stored;
  if (text.find('-') != 4 ||
      !types::put_scalar(stored, {.kind = types::Kind::Date}, json::Value::string(text))) {
    reject("eventTime", event["eventTime"], R"(a time such as "2024-03-01T12:00:00.000Z")");
  }
  // A date keeps only milliseconds, and events may be closer than that.
  std::string_view fraction = text.substr(std::min(text.find('.'), text.size() - 1) + 1);
  fraction = fraction.substr(0, fraction.find_first_not_of("0123456789"));
  return graph::StoredValue(stored).integer() * 1000 +
         std::stoi(cat(fraction.substr(0, 6), "000000").substr(3, 3));
}

bool is_deleted(json::Value facet) { return facet["_deleted"].is_true(); }

// The facets that jobs and datasets share, and which are read again when they are applied.
void check_common_facet(std::string_view name, json::Value facet) {
  if (name == "documentation") text_in(facet, "description");
  if (name == "sql") text_in(facet, "query");
  if (name == "ownership") {
    for_each_object(facet, "owners", [](json::Value owner) { text_in(owner, "name"); });
  }
  if (name == "tags") {
    for_each_object(facet, "tags", [](json::Value tag) {
      name_in(tag, "key");
      text_in(tag, "field");
    });
  }
}

class EventReader {
 public:
  explicit EventReader(Arena& arena) : arena_(arena) {}

  Event read(json::Value sent) && {
    if (!sent.is_object()) {
      throw Error(Code::InvalidEvent, cat(json::excerpt(sent), " is not an object"));
    }
    event_.time = time_in(sent);
    if (const json::Value run = object_in(sent, "run"); !run.is_null()) read_run(sent, run);
    if (const json::Value job = object_in(sent, "job"); !job.is_null()) {
      reading_at([] { return "job"; }, [&] { read_job(job); });
      for_each_object(sent, "inputs", [&](json::Value each) { read_dataset(each, true); });
      for_each_object(sent, "outputs", [&](json::Value each) { read_dataset(each, false); });
    } else if (!event_.run_id.empty() || object_in(sent, "dataset").is_null()) {
      throw Error(Code::InvalidEvent, event_.run_id.empty() ? R"(it has no "job" and no "dataset")"
                                                            : R"(it has a "run" but no "job")");
    } else {
      reading_at([] { return "dataset"; }, [&] { read_dataset(sent["dataset"], false); });
      // Lineage needs a process, so the dataset stands for the job that makes it.
      if (event_.datasets[0].column_lineage) event_.job = event_.datasets[0].name;
    }
    return std::move(event_);
  }

 private:
  std::string_view qualified(json::Value named) {
    const Name name{std::string(name_in(named, "namespace")), std::string(name_in(named, "name"))};
    return arena_.copy(name.qualified());
  }

  template <typename Read>
  static void for_each_facet(json::Value owner, std::string_view field, Read read) {
    const json::Value facets = object_in(owner, field);
    for (const json::Member& facet : facets.members()) {
      if (facet.value.is_null()) continue;
      reading_at([&] { return cat("facet ", in_quotes(facet.key)); },
                 [&] {
                   if (!facet.value.is_object()) reject(facet.key, facet.value, "an object");
                   read(within_limit(facet.key), facet.value);
                 });
    }
  }

  // Two integrations, or two releases of one, that say the same must not take turns.
  Facet kept(std::string_view name, json::Value facet) {
    if (is_deleted(facet)) return {name};
    json::Object content(arena_, facet.members().size());
    for (const auto& [key, value] : facet.members()) {
      if (key != "_producer" && key != "_schemaURL" && key != "_deleted") content.add(key, value);
    }
    return {name, arena_.copy(json::dump(content.value()))};
  }

  void keep_all(json::Value owner, std::string_view field, std::vector<Facet>& facets) {
    for_each_facet(owner, field, [&](std::string_view name, json::Value facet) {
      facets.push_back(kept(name, facet));
    });
  }

  void read_run(json::Value sent, json::Value run) {
    event_.state = sent["eventType"].is_null() ? "OTHER" : text_in(sent, "eventType");
    if (std::ranges::count(kStates, event_.state) == 0) {
      reject("eventType", sent["eventType"], "START, RUNNING, COMPLETE, ABORT, FAIL or OTHER");
    }
    reading_at([] { return "run"; },
               [&] {
                 event_.run_id = name_in(run, "runId");
                 keep_all(run, "facets", event_.run_facets);
               });
  }

  void read_job(json::Value job) {
    event_.job = qualified(job);
    for_each_facet(job, "facets", [&](std::string_view name, json::Value facet) {
      check_common_facet(name, facet);
      event_.job_facets.push_back(kept(name, facet));
    });
  }

  void read_dataset(json::Value dataset, bool is_input) {
    Mention mention{.name = qualified(dataset), .is_input = is_input};
    for_each_facet(dataset, "facets", [&](std::string_view name, json::Value facet) {
      read_dataset_facet(name, facet, mention);
    });
    keep_all(dataset, is_input ? "inputFacets" : "outputFacets",
             event_.run_id.empty() ? mention.facets : mention.run_facets);
    event_.datasets.push_back(std::move(mention));
  }

  void read_dataset_facet(std::string_view name, json::Value facet, Mention& mention) {
    const json::Value content = is_deleted(facet) ? json::Value() : facet;
    if (name == "schema") {
      mention.deletes_schema = is_deleted(facet);
      return read_fields(content, {}, mention);
    }
    if (name == "columnLineage" && !mention.is_input) {
      return read_column_lineage(content, mention.column_lineage.emplace());
    }
    if (name == "lifecycleStateChange" && !mention.is_input) read_change(content, mention);
    if (name == "symlinks") {
      for_each_object(content, "identifiers",
                      [&](json::Value other) { mention.symlinks.push_back(qualified(other)); });
    }
    check_common_facet(name, content);
    const bool is_of_run = !event_.run_id.empty() && std::ranges::count(kFacetsOfOneRun, name) > 0;
    (is_of_run ? mention.run_facets : mention.facets).push_back(kept(name, facet));
  }

  void read_fields(json::Value owner, std::string_view parent, Mention& mention) {
    std::int64_t count = 0;
    for_each_object(owner, "fields", [&](json::Value field) {
      ++count;
      // The header of a CSV file may have a blank.
      if (field["name"].is_string() && field["name"].text().empty()) return;
      std::string_view path = name_in(field, "name");
      if (!parent.empty()) path = within_limit(arena_.copy(cat(parent, '.', path)));
      const std::int64_t position = integer_in(field, "ordinal_position").value_or(count);
      if (!std::in_range<std::int32_t>(position)) {
        reject("ordinal_position", field["ordinal_position"], "a position");
      }
      mention.fields.push_back(
          {path, parent, text_in(field, "type"), text_in(field, "description"), position});
      read_fields(field, path, mention);
    });
  }

  void read_change(json::Value facet, Mention& mention) {
    const std::string_view change = text_in(facet, "lifecycleStateChange");
    const json::Value previous = object_in(facet, "previousIdentifier");
    if (change == "DROP") mention.change = Mention::Change::Drop;
    if (change != "RENAME" || previous.is_null()) return;
    mention.change = Mention::Change::Rename;
    reading_at([] { return "previousIdentifier"; },
               [&] { mention.previous_name = qualified(previous); });
  }

  void read_column_lineage(json::Value facet, std::vector<Dependency>& dependencies) {
    for (const json::Member& output : object_in(facet, "fields").members()) {
      reading_at([&] { return cat("field ", in_quotes(output.key)); },
                 [&] {
                   if (!output.value.is_object()) reject(output.key, output.value, "an object");
                   const Dependency shared{
                       .output_field = within_limit(output.key),
                       .transformation = text_in(output.value, "transformationType")};
                   for_each_object(output.value, "inputFields", [&](json::Value input) {
                     read_dependencies(input, shared, dependencies);
                   });
                 });
    }
    for_each_object(facet, "dataset",
                    [&](json::Value input) { read_dependencies(input, {}, dependencies); });
  }

  // One for each transformation. Older integrations name none, and mean a direct one.
  void read_dependencies(json::Value input, Dependency dependency, std::vector<Dependency>& out) {
    dependency.input_dataset = qualified(input);
    dependency.input_field = name_in(input, "field");
    if (input["transformations"].elements().empty()) out.push_back(dependency);
    for_each_object(input, "transformations", [&](json::Value how) {
      const std::string_view type = name_in(how, "type");
      const std::string_view subtype = text_in(how, "subtype");
      const std::string_view description = text_in(how, "description");
      dependency.is_direct = !equal_ignoring_case(type, "INDIRECT");
      dependency.transformation = arena_.copy(cat(type, subtype.empty() ? "" : " ", subtype,
                                                  how["masking"].is_true() ? " (masking)" : "",
                                                  description.empty() ? "" : ": ", description));
      out.push_back(dependency);
    });
  }

  Arena& arena_;
  Event event_;
};

}  // namespace

std::vector<Event> read_openlineage_events(json::Value events, Arena& arena) {
  const std::span<const json::Value> all =
      events.is_array() ? events.elements() : std::span(&events, 1);
  if (all.size() > kMostEvents) {
    throw Error(Code::LimitExceeded,
                cat("a call takes at most ", kMostEvents, " events, not ", all.size()));
  }
  std::vector<Event> read;
  for (const json::Value event : all) {
    reading_at([&] { return events.is_array() ? cat("events[", read.size(), ']') : "event"; },
               [&] { read.push_back(EventReader(arena).read(event)); });
  }
  return read;
}

}  // namespace metagraph::formats
