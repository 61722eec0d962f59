#include "metagraph/catalog/openlineage_datasets.h"

#include <algorithm>

#include "metagraph/catalog/openlineage_adoption.h"
#include "metagraph/catalog/openlineage_attributes.h"
#include "metagraph/catalog/openlineage_schema.h"
#include "metagraph/catalog/openlineage_tables.h"

namespace metagraph::catalog::openlineage {
namespace {

using graph::Record;

// The keys of Topic::Applied.
constexpr Bytes kShape = "s";
constexpr Bytes kContent = "c";
constexpr Bytes kStored = "g";

constexpr std::ptrdiff_t kMostFormerTables = 16;

}  // namespace

// Brings one dataset up to date.
class Datasets::Update {
 public:
  Update(Datasets& all, Dataset& dataset, Check check)
      : all_(all),
        check_(check),
        writer_(all.writer_),
        arena_(all.notebook_.arena()),
        dataset_(dataset),
        names_(dataset.synonyms.names),
        main_(note(names_[0])),
        merged_{std::pmr::map<Note::Key, Fact>(&arena_)},
        said_(names_.size() == 1 ? main_ : merged_) {}

  void run() {
    merge_synonyms();
    find_entities();
    const Record* former_table = table_named_last();
    if (const Record* table = find_tracked(former_table)) {
      use_table(*table);
    } else if (said_.find(Topic::Seen) != nullptr) {
      write_entity();
    }
    for (const auto& [fact, record] : entities_) {
      if (record == dataset_.entity || record->deleted) continue;
      merge_away(*record, fact);
      has_lost_edges_ = true;
    }
    note_gone();
    if (is_written_) is_stored_anew(*dataset_.entity);
    if (dataset_.shape.empty()) dataset_.shape = shape();
    if (main_.note_applied(kShape, dataset_.shape) || has_lost_edges_) outdate_jobs(former_table);
    watch_former_tables(former_table);
  }

 private:
  Note& note(std::string_view name) { return all_.notebook_.note(Subject::Dataset, name); }

  void merge_synonyms() {
    for (const std::string_view name : names_) {
      put_sized(outline_, name);
      if (names_.size() == 1) break;
      Note& own = note(name);
      for (const auto& [key, fact] : own.facts) {
        if (key.first < Topic::Ending) merged_.offer(key.first, key.second, fact);
      }
      if (&own != &main_) own.note_applied(kShape, {});
    }
    for (const auto& [at, next] : dataset_.synonyms.endings) {
      put_signed(outline_, at);
      put_sized(outline_, next);
    }
  }

  // The oldest comes first, since people are likeliest to know that one.
  void find_entities() {
    for (const auto& [key, fact] : said_.about(Topic::Entity)) {
      const Record* record = writer_.find(key.second);
      if (record != nullptr && record->type == writer_.model().dataset.symbol) {
        entities_.emplace_back(fact, record);
      }
    }
    // A revert may have undone a merge.
    for (const std::string_view name : names_) {
      for (const auto& [key, fact] : note(name).about(Topic::Merged)) {
        const Record* record = writer_.find(key.second);
        if (record != nullptr && !record->deleted && !said_.find(Topic::Entity, key.second)) {
          entities_.emplace_back(fact, record);
        }
      }
    }
    std::ranges::stable_sort(entities_, {}, [](const auto& each) {
      return std::pair(each.second->created.at, each.first.when.origin);
    });
  }

  void remember(const Record* entity, const Fact& since) {
    const Bytes guid = entity != nullptr ? writer_.guid_text(*entity) : Bytes();
    for (const std::string_view name : names_) {
      note(name).forget(Topic::Entity);
      note(name).facts.erase({Topic::Merged, guid});
    }
    if (entity != nullptr) main_.offer(Topic::Entity, guid, since);
  }

  const Record* table_named_last() {
    const Fact* table = main_.find(Topic::Table);
    return table != nullptr ? writer_.find(table->value) : nullptr;
  }

  // A table that was renamed or dropped since the last event is still what that event meant.
  const Record* find_tracked(const Record* former) {
    const Fact* seen = said_.find(Topic::Seen);
    const Moment when = seen != nullptr ? seen->when : Moment{kLongAgo};
    for (const std::string_view name : names_) {
      if (const Record* table = find_table(writer_, Name::of(name))) {
        main_.facts[{Topic::Table, {}}] = {when, writer_.guid_text(*table)};
        return table;
      }
    }
    if (former != nullptr && when <= main_.find(Topic::Table)->when) {
      dataset_.is_renamed = true;
      return former;
    }
    main_.forget(Topic::Table);
    return nullptr;
  }

  // Jobs stay with a renamed table, and come back to the name once that one is dropped.
  void watch_former_tables(const Record* former) {
    if (former != nullptr && former != dataset_.entity && !former->deleted) {
      main_.offer(Topic::FormerTable, writer_.guid_text(*former), {{former->updated.at}});
    }
    std::vector<Note::Key> dropped;
    for (const auto& [key, fact] : main_.about(Topic::FormerTable)) {
      const Record* table = writer_.find(key.second);
      if (table != nullptr && !table->deleted) continue;
      if (table != nullptr) outdate_jobs_of(*table);
      dropped.push_back(key);
    }
    for (const Note::Key& key : dropped) main_.facts.erase(key);
    if (const auto all = main_.about(Topic::FormerTable);
        std::ranges::distance(all) > kMostFormerTables) {
      main_.facts.erase(
          std::ranges::min_element(all, {}, [](const auto& each) { return each.second.when; }));
    }
  }

  void use_table(const Record& table) {
    if (table.deleted) return;
    Names columns;
    for (const auto& [key, fact] : said_.about(Topic::FieldNamed)) columns.insert(key.second);
    dataset_.entity = &table;
    dataset_.is_table = true;
    dataset_.fields = find_columns(writer_, table, columns);
    dataset_.shape = shape();
    remember(nullptr, {});
  }

  Names symlinks() {
    Names others;
    for (const std::string_view name : names_) {
      const json::Value listed = facet_of(note(name), "symlinks", arena_)["identifiers"];
      for (const json::Value each : listed.elements()) {
        const Name other{std::string(each["namespace"].text()), std::string(each["name"].text())};
        others.insert(arena_.copy(other.qualified()));
      }
    }
    others.erase(names_[0]);
    return others;
  }

  Bytes content(const Schema& schema, const Record& entity) {
    std::string all = cat(outline_, entity.id.bytes());
    put_values(all, said_, Topic::Facet);
    for (const auto& [path, encoded] : schema) {
      put_sized(all, path);
      put_sized(all, encoded);
    }
    return fingerprint(all, arena_);
  }

  Bytes shape() {
    std::string all = outline_;
    if (dataset_.entity == nullptr) return fingerprint(all, arena_);
    all += cat(dataset_.entity->id.bytes(), writer_.text(*dataset_.entity, "qualifiedName"));
    for (const auto& [path, field] : dataset_.fields.value_or(RecordsByName())) {
      put_sized(all, path);
      all += field->id.bytes();
    }
    return fingerprint(all, arena_);
  }

  bool is_stored_anew(const Record& entity) {
    return main_.note_applied(kStored, fingerprint(writer_.state_of(entity, "fields"), arena_));
  }

  // A person has renamed it and events have used the new name. The two must not take turns.
  bool is_taken_up(const Record& entity) {
    const std::string_view name = writer_.text(entity, "qualifiedName");
    return !entity.deleted && std::ranges::count(names_, name) == 0 &&
           note(name).find(Topic::Entity, writer_.guid_text(entity)) != nullptr;
  }

  void write_entity() {
    const Schema schema = schema_of(said_);
    const auto [since, stored] =
        entities_.empty() ? std::pair(*said_.find(Topic::Seen), nullptr) : entities_[0];
    if (stored != nullptr && is_taken_up(*stored)) {
      dataset_.entity = stored;
      return;
    }
    const Fact* shape = main_.find(Topic::Applied, kShape);
    const bool is_whole = entities_.size() == 1 && !stored->deleted && shape != nullptr;
    if (is_whole && !main_.note_applied(kContent, content(schema, *stored)) &&
        !shape->value.empty() && (check_ == Check::Notes || !is_stored_anew(*stored))) {
      dataset_.entity = stored;
      dataset_.shape = shape->value;
      return;
    }
    has_lost_edges_ |= stored != nullptr && stored->deleted;
    json::Object attributes = shared_attributes(writer_, stored, names_[0], said_);
    attributes.add("symlinks", list_or_null(symlinks(), arena_));
    dataset_.entity = &writer_.put(writer_.model().dataset, stored, attributes.value());
    write_fields(schema);
    is_written_ = true;
    remember(dataset_.entity, since);
    main_.note_applied(kContent, content(schema, *dataset_.entity));
  }

  void write_fields(const Schema& schema) {
    const Name name = Name::of(names_[0]);
    Names paths;
    std::vector<std::string_view> qualified;
    for (const auto& [path, encoded] : schema) {
      paths.insert(path);
      qualified.push_back(arena_.copy(name.qualified(path)));
    }
    const types::Type& type = writer_.model().field;
    writer_.load_names(type, qualified);
    RecordsByName& fields =
        dataset_.fields.emplace(writer_.keep_parts(*dataset_.entity, "fields", "name", paths));
    std::map<std::string_view, Names> tags = tags_by_field(said_, arena_);
    Records written;
    for (const auto& [path, encoded] : schema) {
      const Field field = Field::decode(path, encoded);
      const Record*& record = fields[path];
      has_lost_edges_ |= record != nullptr && record->deleted;
      json::Object attributes(arena_, 8);
      attributes.add("qualifiedName", qualified[written.size()])
          .add("name", path)
          .add("type", text_or_null(field.type))
          .add("position", json::integer(field.position, arena_));
      add_notes(attributes, writer_, record, field.description, tags[path]);
      written.push_back(record = &writer_.put(type, record, attributes.value()));
      // A path sorts after that of its parent.
      if (schema.contains(field.parent_path)) {
        writer_.link(*record, "parentField", {fields.at(field.parent_path)}, Writer::Others::Go);
      }
    }
    writer_.link(*dataset_.entity, "fields", written, Writer::Others::Stay);
  }

  void merge_away(const Record& record, const Fact& since) {
    writer_.retire(record);
    if (dataset_.entity == nullptr) return;
    main_.offer(Topic::Merged, writer_.guid_text(record), since);
    const std::set<graph::VertexId> added = writer_.added(record, "fields");
    for (const auto& [path, field] : writer_.parts(record, "fields", "name")) {
      const Record* heir = all_.field(dataset_, path);
      // Then it moves along with its edge.
      if (heir == nullptr && !dataset_.is_table && added.contains(field->id)) continue;
      writer_.retire(*field);
      if (heir != nullptr) {
        writer_.hand_over(*field, *heir);
      } else {
        writer_.abandon(*field, *dataset_.entity);
      }
    }
    writer_.hand_over(record, *dataset_.entity);
  }

  // Afresh each time, since a late rename may take an entity away and revive it.
  void note_gone() {
    for (const std::string_view name : names_) {
      Note& own = note(name);
      own.forget(Topic::Gone);
      if (dataset_.entity != nullptr) continue;
      std::vector<Bytes> guids;
      for (const auto& [key, fact] : own.about(Topic::Entity)) guids.push_back(key.second);
      for (const Bytes guid : guids) own.offer(Topic::Gone, guid, {});
    }
  }

  void outdate_jobs(const Record* former_table) {
    for (const std::string_view name : names_) {
      for (const auto& [key, fact] : note(name).about(Topic::Awaited)) {
        all_.outdated_jobs_.insert(key.second);
      }
      note(name).forget(Topic::Awaited);
    }
    if (former_table != nullptr) outdate_jobs_of(*former_table);
    for (const auto& [fact, record] : entities_) outdate_jobs_of(*record);
  }

  void outdate_jobs_of(const Record& record) {
    for (const std::string_view side : {"inputToProcesses", "outputFromProcesses"}) {
      for (const Record* process : writer_.linked(record, side)) outdate(*process);
      if (!has_lost_edges_ && !record.deleted) continue;
      for (const Record* process : writer_.linked(record, side, true)) outdate(*process);
    }
  }

  void outdate(const Record& process) {
    if (process.deleted || process.type != writer_.model().job.symbol) return;
    const std::string_view name = writer_.text(process, "qualifiedName");
    Note& job = all_.notebook_.note(Subject::Job, name);
    if (job.find(Topic::Applied) == nullptr) return;
    job.note_applied({}, {});
    all_.outdated_jobs_.insert(name);
  }

  Datasets& all_;
  Check check_;
  Writer& writer_;
  Arena& arena_;
  Dataset& dataset_;
  const std::vector<std::string_view>& names_;
  Note& main_;
  Note merged_;
  const Note& said_;                                      // Under any of its names.
  std::string outline_;                                   // Its names and endings, to be hashed.
  std::vector<std::pair<Fact, const Record*>> entities_;  // Those that have stood for it.
  bool is_written_ = false;
  bool has_lost_edges_ = false;  // An entity was merged away, or is back from a deletion.
};

Dataset& Datasets::write(std::string_view main_name, Check check) {
  checkpoint();
  const auto [entry, is_new] = written_.try_emplace(main_name);
  if (is_new) {
    entry->second.synonyms = Synonyms::of(main_name, notebook_);
    for (const std::string_view name : entry->second.synonyms.names) {
      adopt_revived(name, writer_, notebook_);
    }
    Update(*this, entry->second, check).run();
  }
  return entry->second;
}

Use Datasets::used_by(std::string_view job, std::string_view name, Tick at) {
  for (;;) {
    Dataset& dataset = write(main_name(name, notebook_));
    const auto& endings = dataset.synonyms.endings;
    const auto rename = std::find_if(endings.lower_bound(at), endings.end(),
                                     [](const auto& ending) { return !ending.second.empty(); });
    if (rename == endings.end()) {
      if (dataset.entity == nullptr) {
        notebook_.note(Subject::Dataset, name).offer(Topic::Awaited, job, {});
      }
      return {dataset, at};
    }
    name = rename->second;
    at = rename->first + 1;
  }
}

Dataset& Datasets::of_table(const Record& table) {
  const Dataset dataset{
      .entity = &table, .shape = table.id.bytes(), .fields = RecordsByName(), .is_table = true};
  return tables_.try_emplace(table.id, dataset).first->second;
}

const Record* Datasets::field(Dataset& dataset, std::string_view path) {
  if (dataset.entity == nullptr || path.empty()) return nullptr;
  if (!dataset.fields) dataset.fields = writer_.parts(*dataset.entity, "fields", "name");
  if (!dataset.is_table) {
    const auto found = find_path(*dataset.fields, path);
    return found != dataset.fields->end() ? found->second : nullptr;
  }
  if (!dataset.fields->contains(path)) {
    dataset.fields->merge(find_columns(writer_, *dataset.entity, {path}));
  }
  const auto column = dataset.fields->find(path);
  return column != dataset.fields->end() ? column->second : nullptr;
}

}  // namespace metagraph::catalog::openlineage
