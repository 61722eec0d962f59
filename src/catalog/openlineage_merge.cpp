#include "metagraph/catalog/openlineage_merge.h"

#include "metagraph/base/interrupt.h"
#include "metagraph/catalog/openlineage_runs.h"

namespace metagraph::catalog::openlineage {
namespace {

using Change = Mention::Change;

// A run that fails to drop or rename a dataset must leave it alone.
bool counts(const Mention& mention, const Event& event) {
  return mention.change == Change::None || event.is_final();
}

Moment moment_of(const Mention& mention, const Event& event) {
  return {tick_of(event.time, mention.change == Change::Rename ? Step::Moved : Step::Said)};
}

Names load_notes(std::span<const Event> events, Notebook& notebook) {
  std::vector<NoteName> wanted;
  Names datasets;
  for (const Event& event : events) {
    if (!event.job.empty()) wanted.emplace_back(Subject::Job, event.job);
    if (!event.run_id.empty()) wanted.emplace_back(Subject::Run, event.job);
    for (const Mention& mention : event.datasets) {
      checkpoint();
      datasets.insert(mention.name);
      datasets.insert(mention.symlinks.begin(), mention.symlinks.end());
      if (!mention.column_lineage) continue;
      for (const Dependency& each : *mention.column_lineage) datasets.insert(each.input_dataset);
    }
  }
  for (const std::string_view name : datasets) wanted.emplace_back(Subject::Dataset, name);
  notebook.load(wanted);
  return datasets;
}

bool is_repeat(const Event& event, Notebook& notebook) {
  if (!event.job.empty()) return has_completed(event, notebook);
  const Fact* seen = notebook.note(Subject::Dataset, event.datasets[0].name).find(Topic::Seen);
  return seen != nullptr && seen->when.at >= tick_of(event.time, Step::Said);
}

class NameMerger {
 public:
  NameMerger(const Event& event, Notebook& notebook, Names& concerned)
      : event_(event), notebook_(notebook), concerned_(concerned) {}

  void merge(const Mention& mention) {
    for (const std::string_view other : mention.symlinks) link(other, mention);
    if (mention.change == Change::Rename) end(mention.previous_name, mention.name);
    if (mention.change != Change::Drop) return;
    // Under all its names, since a symlink may pass to another dataset later.
    end(mention.name, {});
    end(main_name(mention.name, notebook_), {});
    for (const std::string_view other : mention.symlinks) end(other, {});
  }

 private:
  Note& dataset(std::string_view name) {
    concerned_.insert(name);
    return notebook_.note(Subject::Dataset, name);
  }

  void link(std::string_view other, const Mention& mention) {
    if (other == mention.name) return;
    Note& note = dataset(other);
    if (const Fact* former = note.find(Topic::SymlinkOf)) concerned_.insert(former->value);
    note.offer(Topic::SymlinkOf, {}, {moment_of(mention, event_), mention.name});
    dataset(mention.name).offer(Topic::Symlink, other, {});
  }

  void end(std::string_view name, std::string_view next_name) {
    const Moment when{tick_of(event_.time, Step::Ended)};
    std::string key;
    put_ordered(key, static_cast<std::uint64_t>(when.at));
    const Bytes tick = notebook_.arena().copy(key);
    dataset(name).offer(Topic::Ending, tick, {when, next_name});
    if (next_name.empty()) dataset(name).offer(Topic::Dropped, tick, {{when.at + 1, when.at}});
  }

  const Event& event_;
  Notebook& notebook_;
  Names& concerned_;
};

// By main name. Facts change no symlink and no ending.
using KnownSynonyms = std::map<std::string_view, Synonyms>;

class FactMerger {
 public:
  FactMerger(const Event& event, Notebook& notebook, KnownSynonyms& synonyms, Names& concerned)
      : event_(event),
        notebook_(notebook),
        synonyms_(synonyms),
        arena_(notebook.arena()),
        concerned_(concerned),
        job_(event.job.empty() ? nullptr : &notebook.note(Subject::Job, event.job)) {}

  void merge() {
    for (const Mention& mention : event_.datasets) {
      if (counts(mention, event_) && mention.change != Change::Drop) merge(mention);
    }
    if (job_ == nullptr) return;
    for (const Facet& facet : event_.job_facets) {
      job_->offer(Topic::Facet, facet.name, {now_, facet.text});
    }
    note_run(event_, notebook_);
  }

 private:
  // Where what is said of a name belongs by now, and as of when.
  struct Place {
    Note& note;
    Moment when;
  };

  Place see(std::string_view name, Topic side, Moment when) {
    if (job_ != nullptr) job_->offer(side, name, {when});
    for (;;) {
      checkpoint();
      const auto [known, is_new] = synonyms_.try_emplace(main_name(name, notebook_));
      if (is_new) known->second = Synonyms::of(known->first, notebook_);
      const Synonyms& synonyms = known->second;
      const auto ending = synonyms.endings.lower_bound(when.at);
      if (ending == synonyms.endings.end()) {
        concerned_.insert(synonyms.names[0]);
        break;
      }
      if (ending->second.empty()) return {dropped_, when};
      name = ending->second;
      when.at = ending->first + 1;
    }
    Note& note = notebook_.note(Subject::Dataset, name);
    note.offer(Topic::Seen, {}, {when});
    return {note, when};
  }

  void merge(const Mention& mention) {
    const Moment said = moment_of(mention, event_);
    const auto [note, when] =
        see(mention.name, mention.is_input ? Topic::Input : Topic::Output, said);
    for (const Facet& facet : mention.facets) {
      note.offer(Topic::Facet, facet.name, {when, facet.text});
    }
    // A reader may list only the fields that it uses, and an empty list means that none is known.
    if (mention.deletes_schema) note.offer(Topic::SchemaDeleted, {}, {when});
    if (!mention.is_input && !mention.fields.empty()) note.offer(Topic::SchemaWritten, {}, {when});
    for (const Field& field : mention.fields) {
      if (mention.is_input) {
        note_read(field, when, note);
      } else {
        note.offer(Topic::FieldWritten, field.path, {when, arena_.copy(field.encoded())});
      }
    }
    if (!mention.column_lineage) return;
    job_->offer(Topic::ColumnLineage, mention.name,
                {said, arena_.copy(encode_dependencies(*mention.column_lineage))});
    std::map<std::string_view, Place> inputs;
    for (const Dependency& each : *mention.column_lineage) {
      if (!inputs.contains(each.input_dataset)) {
        inputs.emplace(each.input_dataset, see(each.input_dataset, Topic::Input, now_));
      }
      const Place& input = inputs.at(each.input_dataset);
      input.note.offer(Topic::FieldNamed, each.input_field, {input.when});
      if (!each.output_field.empty()) note.offer(Topic::FieldNamed, each.output_field, {when});
    }
  }

  // The greatest position counts, or readers of different fields would move them back and forth.
  void note_read(const Field& field, Moment when, Note& note) {
    Fact fact{when, arena_.copy(field.encoded())};
    if (const Fact* known = note.find(Topic::FieldRead, field.path)) {
      fact = std::max(fact, *known);
      Field latest = Field::decode(field.path, fact.value);
      latest.position = std::max(field.position, Field::decode(field.path, known->value).position);
      fact.value = arena_.copy(latest.encoded());
    }
    note.facts[{Topic::FieldRead, field.path}] = fact;
  }

  const Event& event_;
  Notebook& notebook_;
  KnownSynonyms& synonyms_;
  Arena& arena_;
  Names& concerned_;
  Note* job_;
  Moment now_{tick_of(event_.time, Step::Said)};
  Note dropped_;  // Takes what was said of a dataset before its drop, and is not kept.
};

}  // namespace

Names merge_names(std::span<const Event> events, Notebook& notebook) {
  Names concerned = load_notes(events, notebook);
  for (const Event& event : events) {
    for (const Mention& mention : event.datasets) {
      if (counts(mention, event)) NameMerger(event, notebook, concerned).merge(mention);
    }
  }
  return concerned;
}

Concerned merge_facts(std::span<const Event> events, Notebook& notebook) {
  Concerned concerned;
  KnownSynonyms synonyms;
  for (const Event& event : events) {
    checkpoint();
    const bool checks = event.is_final() && !is_repeat(event, notebook);
    Names& datasets = checks ? concerned.datasets_to_check : concerned.datasets;
    FactMerger(event, notebook, synonyms, datasets).merge();
    if (!event.job.empty()) (checks ? concerned.jobs_to_check : concerned.jobs).insert(event.job);
  }
  concerned.jobs.insert(concerned.jobs_to_check.begin(), concerned.jobs_to_check.end());
  concerned.datasets.insert(concerned.datasets_to_check.begin(), concerned.datasets_to_check.end());
  return concerned;
}

}  // namespace metagraph::catalog::openlineage
