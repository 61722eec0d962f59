#include "metagraph/catalog/openlineage_jobs.h"

#include <algorithm>

#include "metagraph/base/interrupt.h"
#include "metagraph/base/text.h"
#include "metagraph/catalog/openlineage_attributes.h"
#include "metagraph/catalog/openlineage_bindings.h"
#include "metagraph/catalog/openlineage_processes.h"
#include "metagraph/catalog/openlineage_runs.h"

namespace metagraph::catalog::openlineage {
namespace {

using graph::Record;

// A key of Topic::Applied. The empty one is for what the notes say.
constexpr Bytes kStored = "g";

// How one column is computed.
struct Derivation {
  const Record* output = nullptr;
  Records inputs;
  Names indirect_inputs;
  Names transformations;
  std::set<Bytes> places;  // What events call the output, as keys of Topic::Process.
};

class JobUpdate {
 public:
  JobUpdate(std::string_view name, Datasets& datasets, Writer& writer, Note& note)
      : name_(name),
        bindings_(name, note, datasets, writer),
        writer_(writer),
        arena_(writer.editor().arena()),
        note_(note),
        begins_(lineage_begins(note)),
        // Until a run completes, nothing says that what an import brought is out of date.
        others_(begins_ || !note.find(Topic::Adopted) ? Writer::Others::Go : Writer::Others::Stay),
        inputs_(used(Topic::Input)),
        outputs_(used(Topic::Output)) {}

  void run(const Record* stored, Check check) {
    const std::string said = content();
    const auto is_new_to = [&](const Record& job) {
      return note_.note_applied({}, fingerprint(cat(job.id.bytes(), said), arena_));
    };
    const auto is_stored_anew = [&](const Record& job) {
      const std::string state = writer_.state_of(job, "columnLineages");
      return note_.note_applied(kStored, fingerprint(state, arena_));
    };
    if (stored != nullptr && !is_new_to(*stored) &&
        (check == Check::Notes || !is_stored_anew(*stored))) {
      return;
    }
    json::Object attributes = shared_attributes(writer_, stored, name_, note_);
    attributes.add("queryText", text_or_null(facet_of(note_, "sql", arena_)["query"].text()))
        .add("integration", text_or_null(facet_of(note_, "jobType", arena_)["integration"].text()));
    const Record& job = writer_.put(writer_.model().job, stored, attributes.value());
    writer_.link(job, "inputs", entities_of(inputs_), others_);
    writer_.link(job, "outputs", entities_of(outputs_), others_);
    if (others_ == Writer::Others::Go) write_column_lineage(job);
    is_new_to(job);
    is_stored_anew(job);
  }

 private:
  using Used = std::map<std::string_view, Dataset*>;  // By the name that the job used.
  using Lineage = std::pair<const Note::Key, Fact>;

  Used used(Topic side) {
    Used found;
    for (const auto& [key, fact] : note_.about(side)) {
      if (begins_ && fact.when.at < *begins_) continue;
      found[key.second] = &bindings_.dataset(key.second, fact.when.at);
    }
    return found;
  }

  static Records entities_of(const Used& used) {
    Records records;
    for (const auto& [name, dataset] : used) {
      if (dataset->entity != nullptr) records.push_back(dataset->entity);
    }
    return records;
  }

  std::string content() {
    std::string all = cat(static_cast<int>(others_));
    put_values(all, note_, Topic::Facet);
    put_values(all, note_, Topic::ColumnLineage);
    for (const Used* side : {&inputs_, &outputs_}) {
      put_varint(all, side->size());
      for (const auto& [name, dataset] : *side) put_sized(all += dataset->shape, name);
    }
    put_columns(all);
    return all;
  }

  // What a column's name means depends on the job, so no dataset's shape tells.
  void put_columns(std::string& out) {
    const auto is_table = [](const auto& each) { return each.second->is_table; };
    if (std::ranges::none_of(inputs_, is_table) && std::ranges::none_of(outputs_, is_table)) return;
    for (const Lineage& lineage : note_.about(Topic::ColumnLineage)) {
      const auto put = [&](const Used& side, std::string_view dataset, std::string_view path) {
        const auto found = side.find(dataset);
        if (found == side.end() || !is_table(*found)) return;
        const Record* column = field_of(side, dataset, path, lineage);
        if (column != nullptr) out += column->id.bytes();
        put_sized(out, column != nullptr ? writer_.text(*column, "qualifiedName") : "");
      };
      for (const Dependency& each : decode_dependencies(lineage.second.value)) {
        checkpoint();
        put(outputs_, lineage.first.second, each.output_field);
        put(inputs_, each.input_dataset, each.input_field);
      }
    }
  }

  const Record* field_of(const Used& side, std::string_view dataset, std::string_view path,
                         const Lineage& lineage) {
    const auto found = side.find(dataset);
    if (found == side.end()) return nullptr;
    return bindings_.field(lineage.first.second, *found->second, path, lineage.second.when.at);
  }

  // By the qualified names of their entities.
  std::map<std::string_view, Derivation> derivations() {
    std::map<std::string_view, Derivation> all;
    std::set<Bytes> places;
    for (const Lineage& lineage : note_.about(Topic::ColumnLineage)) {
      const auto& [key, fact] = lineage;
      for (const Dependency& each : decode_dependencies(fact.value)) {
        checkpoint();
        std::string called;
        put_sized(called, key.second);
        const Bytes place = *places.insert(fingerprint(called += each.output_field, arena_)).first;
        const Record* output = field_of(outputs_, key.second, each.output_field, lineage);
        const Record* input = field_of(inputs_, each.input_dataset, each.input_field, lineage);
        if (output == nullptr || input == nullptr) continue;
        Derivation& derivation =
            all[arena_.copy(cat(name_, ':', writer_.text(*output, "qualifiedName")))];
        derivation.output = output;
        derivation.places.insert(place);
        if (each.is_direct) {
          derivation.inputs.push_back(input);
        } else {
          derivation.indirect_inputs.insert(writer_.text(*input, "qualifiedName"));
        }
        if (!each.transformation.empty()) derivation.transformations.insert(each.transformation);
      }
    }
    std::erase_if(note_.facts, [&](const auto& each) {
      return each.first.first == Topic::Process && !places.contains(each.first.second);
    });
    std::erase_if(all, [](const auto& each) { return each.second.inputs.empty(); });
    return all;
  }

  void write_column_lineage(const Record& job) {
    const std::map<std::string_view, Derivation> wanted = derivations();
    std::vector<std::string_view> names;
    RecordsByName outputs;
    NamesByVertex former;
    for (const auto& [name, derivation] : wanted) {
      names.push_back(name);
      outputs.emplace(name, derivation.output);
      for (const Bytes place : derivation.places) {
        if (const Fact* process = note_.find(Topic::Process, place)) {
          former.emplace(
              graph::VertexId{Guid::from_bytes(ByteReader(process->value).take(Guid::kSize))},
              name);
        }
      }
    }
    const types::Type& type = writer_.model().column_lineage;
    writer_.load_names(type, names);
    RecordsByName stored = keep_processes(writer_, job, outputs, former);
    Records written;
    for (const auto& [name, derivation] : wanted) {
      json::Object attributes(arena_);
      attributes.add("qualifiedName", name)
          .add("name", arena_.copy(cat(writer_.text(job, "name"), ':',
                                       writer_.text(*derivation.output, "name"))))
          .add("indirectInputs", list_or_null(derivation.indirect_inputs, arena_))
          .add("transformations", list_or_null(derivation.transformations, arena_));
      const Record& process = writer_.put(type, stored[name], attributes.value());
      writer_.link(process, "inputs", derivation.inputs, Writer::Others::Go);
      writer_.link(process, "outputs", {derivation.output}, Writer::Others::Go);
      written.push_back(&process);
      // Only a table's column can give way to another without an event.
      if (derivation.output->type == writer_.model().field.symbol) continue;
      for (const Bytes place : derivation.places) {
        note_.facts[{Topic::Process, place}] = {{}, process.id.bytes()};
      }
    }
    writer_.link(job, "columnLineages", written, Writer::Others::Stay);
  }

  std::string_view name_;
  Bindings bindings_;
  Writer& writer_;
  Arena& arena_;
  Note& note_;
  std::optional<Tick> begins_;
  Writer::Others others_;
  Used inputs_;
  Used outputs_;
};

}  // namespace

void write_job(std::string_view qualified_name, Check check, Datasets& datasets, Writer& writer,
               Notebook& notebook) {
  Note& note = notebook.note(Subject::Job, qualified_name);
  if (note.facts.empty()) return;
  const Record* stored = writer.named(writer.model().job, qualified_name);
  if (stored != nullptr && note.find(Topic::Applied) == nullptr) {
    note.offer(Topic::Adopted, {}, {});
    adopt_facets(writer, *stored, {kLongAgo}, note);
  }
  JobUpdate(qualified_name, datasets, writer, note).run(stored, check);
}

}  // namespace metagraph::catalog::openlineage
