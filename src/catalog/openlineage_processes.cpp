#include "metagraph/catalog/openlineage_processes.h"

#include <algorithm>

#include "metagraph/base/interrupt.h"
#include "metagraph/catalog/openlineage_additions.h"

namespace metagraph::catalog::openlineage {
namespace {

using graph::Record;
using graph::VertexId;

class Matcher {
 public:
  Matcher(Writer& writer, const RecordsByName& outputs, const NamesByVertex& former)
      : writer_(writer), outputs_(outputs), former_(former) {
    for (const auto& [name, field] : outputs) names_.emplace(field->id, name);
  }

  RecordsByName match(const Record& job) && {
    Records active = writer_.linked(job, "columnLineages");
    take(active);
    if (kept_.size() < outputs_.size()) {
      Records deleted = writer_.linked(job, "columnLineages", true);
      std::erase_if(deleted, [](const Record* each) { return !each->deleted; });
      std::ranges::stable_sort(deleted, std::greater(),
                               [](const Record* each) { return each->updated.at; });
      take(deleted);
    }
    const std::set<VertexId> added = writer_.added(job, "columnLineages");
    for (const Record* process : active) {
      if (added.contains(process->id)) continue;
      const std::optional<VertexId> output = output_of(*process);
      const auto name = output ? names_.find(writer_.heir_of(*output)) : names_.end();
      if (name != names_.end()) {
        const auto [kept, is_first] = kept_.try_emplace(name->second, process);
        if (is_first) continue;
        if (kept->second->deleted) revive(*kept->second, name->second);
        writer_.hand_over(*process, *kept->second);
      }
      writer_.retire(*process);
    }
    return std::move(kept_);
  }

 private:
  // Only an active one can take edges.
  void revive(const Record& process, std::string_view qualified_name) {
    json::Object attributes(writer_.editor().arena());
    attributes.add("qualifiedName", qualified_name).add("name", writer_.text(process, "name"));
    writer_.put(writer_.model().column_lineage, &process, attributes.value());
  }

  std::optional<VertexId> output_of(const Record& process) {
    Editor& editor = writer_.editor();
    const types::Attribute& outputs = *editor.type_of(process).attribute("outputs");
    for (const bool deleted : {false, true}) {
      std::vector<LinkedEdge> edges = editor.edges_of(process, outputs, deleted);
      std::erase_if(edges, [](const LinkedEdge& each) { return is_addition(*each.edge); });
      if (edges.empty()) continue;
      return std::ranges::max(edges, {}, [](const auto& each) { return each.edge->updated.at; })
          .far();
    }
    return std::nullopt;
  }

  // By their fields, and else by name, as for a table that was made anew. The rest stay in the
  // list.
  void take(Records& processes) {
    std::erase_if(processes, [&](const Record* process) {
      checkpoint();
      const std::optional<VertexId> output = output_of(*process);
      const auto name = output ? names_.find(*output) : names_.end();
      return name != names_.end() && keep(name->second, *process);
    });
    std::erase_if(processes, [&](const Record* process) {
      const auto name = former_.find(process->id);
      return name != former_.end() && keep(name->second, *process);
    });
    std::erase_if(processes, [&](const Record* process) {
      const auto wanted = outputs_.find(writer_.text(*process, "qualifiedName"));
      return wanted != outputs_.end() && keep(wanted->first, *process);
    });
  }

  // A deleted process may be listed once for each time that it was.
  bool keep(std::string_view name, const Record& process) {
    if (kept_.contains(name) || !taken_.insert(process.id).second) return false;
    kept_.emplace(name, &process);
    return true;
  }

  Writer& writer_;
  const RecordsByName& outputs_;
  const NamesByVertex& former_;
  NamesByVertex names_;  // By output field.
  RecordsByName kept_;
  std::set<VertexId> taken_;
};

}  // namespace

RecordsByName keep_processes(Writer& writer, const Record& job, const RecordsByName& outputs,
                             const NamesByVertex& former) {
  return Matcher(writer, outputs, former).match(job);
}

}  // namespace metagraph::catalog::openlineage
