#include "metagraph/catalog/openlineage_runs.h"

#include <algorithm>
#include <limits>

#include "metagraph/base/json_text.h"
#include "metagraph/base/text.h"
#include "metagraph/base/utc.h"

namespace metagraph::catalog::openlineage {
namespace {

constexpr std::ptrdiff_t kMostRuns = 32;
constexpr Tick kNever = std::numeric_limits<Tick>::min();

// As a fact, its moment has the last event and the first.
struct Run {
  Tick first;
  Tick last;
  Tick completed = kNever;
  bool names_datasets = false;

  static Run of(const Fact& fact) {
    ByteReader reader(fact.value);
    return {fact.when.origin, fact.when.at, reader.signed_varint(), reader.varint() != 0};
  }
  Fact fact(Arena& arena) const {
    std::string value;
    put_signed(value, completed);
    put_varint(value, names_datasets ? 1 : 0);
    return {{last, first}, arena.copy(value)};
  }
};

std::optional<std::pair<Bytes, Run>> last_completed(const Note& job) {
  std::optional<std::pair<Bytes, Run>> found;
  for (const auto& [key, fact] : job.about(Topic::Run)) {
    const Run run = Run::of(fact);
    if (run.names_datasets && run.completed > (found ? found->second.completed : kNever)) {
      found = {key.second, run};
    }
  }
  return found;
}

// A job that writes a new file each day would otherwise have a note without end.
void forget_oldest_run(Note& job) {
  const auto runs = job.about(Topic::Run);
  if (std::ranges::distance(runs) <= kMostRuns) return;
  const Bytes spared = last_completed(job).value_or(std::pair<Bytes, Run>()).first;
  job.facts.erase(std::ranges::min_element(runs, {}, [&](const auto& run) {
    return std::pair(run.first.second == spared, run.second.when);
  }));

  Tick horizon = lineage_begins(job).value_or(kNever);
  for (const auto& [key, run] : job.about(Topic::Run)) horizon = std::min(horizon, run.when.origin);
  std::erase_if(job.facts, [&](const auto& each) {
    const auto& [topic, name] = each.first;
    if (topic == Topic::ColumnLineage) return job.find(Topic::Output, name) == nullptr;
    return (topic == Topic::Input || topic == Topic::Output) && each.second.when.at < horizon;
  });
}

Bytes run_key(const Event& event, Arena& arena) {
  const Tick now = tick_of(event.time, Step::Said);
  return fingerprint(event.run_id.empty() ? cat(now) : cat(event.run_id), arena).substr(0, 8);
}

void note_span(const Event& event, Note& job, Arena& arena) {
  const Tick now = tick_of(event.time, Step::Said);
  const Note::Key key(Topic::Run, run_key(event, arena));
  const Fact* known = job.find(key.first, key.second);
  Run run = known != nullptr ? Run::of(*known) : Run{now, now};
  run.first = std::min(run.first, now);
  run.last = std::max(run.last, now);
  if (event.is_final()) run.completed = std::max(run.completed, now);
  run.names_datasets |= !event.datasets.empty();
  job.facts[key] = run.fact(arena);
  forget_oldest_run(job);
}

void note_details(const Event& event, Note& run, Arena& arena) {
  const Moment now{tick_of(event.time, Step::Said)};
  const Fact id{now, event.run_id};
  if (const Fact* latest = run.find(Topic::RunField, "runId");
      latest != nullptr && latest->value != id.value) {
    if (id < *latest) return;
    run.facts.clear();
  }
  const Fact time{now, arena.copy(utc_text(event.time / 1000))};
  run.offer(Topic::RunField, "runId", id);
  run.offer(Topic::RunField, "eventTime", time);
  if (event.state == "START") run.offer(Topic::RunField, "startTime", time);
  // An end outranks a start or a heartbeat, whatever their times.
  if (event.state != "OTHER") {
    const Tick rank = event.state == "START" ? 0 : event.state == "RUNNING" ? 1 : 2;
    run.offer(Topic::RunField, "state", {{rank, now.at}, event.state});
  }
  for (const Facet& facet : event.run_facets)
    run.offer(Topic::Facet, facet.name, {now, facet.text});
  for (const Mention& dataset : event.datasets) {
    for (const Facet& facet : dataset.run_facets) {
      std::string key;
      put_sized(key, dataset.name);
      run.offer(dataset.is_input ? Topic::InputFacet : Topic::OutputFacet,
                arena.copy(key += facet.name), {now, facet.text});
    }
  }
}

json::Value facets_by_dataset(const Note& run, Topic topic, Arena& arena) {
  std::map<Bytes, json::Object> datasets;
  for (const auto& [key, fact] : run.about(topic)) {
    if (fact.value.empty()) continue;
    ByteReader names(key.second);
    json::Object& facets = datasets.try_emplace(names.sized(), arena).first->second;
    facets.add(names.rest(), json::parse(fact.value, arena));
  }
  json::Object out(arena);
  for (const auto& [name, facets] : datasets) out.add(name, facets.value());
  return out.value();
}

}  // namespace

void note_run(const Event& event, Notebook& notebook) {
  note_span(event, notebook.note(Subject::Job, event.job), notebook.arena());
  if (!event.run_id.empty()) {
    note_details(event, notebook.note(Subject::Run, event.job), notebook.arena());
  }
}

bool has_completed(const Event& event, Notebook& notebook) {
  const Note& job = notebook.note(Subject::Job, event.job);
  const Fact* run = job.find(Topic::Run, run_key(event, notebook.arena()));
  return run != nullptr && Run::of(*run).completed != kNever;
}

std::optional<Tick> lineage_begins(const Note& job) {
  const auto found = last_completed(job);
  return found ? std::optional(found->second.first) : std::nullopt;
}

json::Value latest_run(std::string_view job, Notebook& notebook) {
  Arena& arena = notebook.arena();
  const Note& run = notebook.note(Subject::Run, job);
  if (run.facts.empty()) return {};
  json::Object out(arena);
  for (const auto& [key, fact] : run.about(Topic::RunField)) out.add(key.second, fact.value);
  return out.add("facets", facets_json(run, arena))
      .add("inputs", facets_by_dataset(run, Topic::InputFacet, arena))
      .add("outputs", facets_by_dataset(run, Topic::OutputFacet, arena))
      .value();
}

}  // namespace metagraph::catalog::openlineage
