#include "metagraph/catalog/openlineage.h"

#include "metagraph/base/text.h"
#include "metagraph/catalog/entity_reader.h"
#include "metagraph/catalog/openlineage_adoption.h"
#include "metagraph/catalog/openlineage_jobs.h"
#include "metagraph/catalog/openlineage_merge.h"
#include "metagraph/catalog/openlineage_runs.h"
#include "metagraph/catalog/records.h"

namespace metagraph::catalog::openlineage {
namespace {

Outcome plan_events(std::span<const Event> events, Editor& editor, Notebook& notebook) {
  Writer writer(editor);
  Datasets datasets(writer, notebook);
  const Names names = merge_names(events, notebook);
  adopt_datasets(names, writer, notebook);
  Names settled = settle_endings(names, notebook);
  Concerned concerned = merge_facts(events, notebook);
  concerned.datasets.merge(settled);
  for (const std::string_view name : concerned.datasets) {
    datasets.write(name, Check{concerned.datasets_to_check.contains(name)});
  }
  // Writing a job writes its datasets, and that may outdate other jobs.
  for (Names written;;) {
    concerned.jobs.merge(datasets.take_outdated_jobs());
    if (concerned.jobs.empty()) return {writer.finish(), writer.warnings()};
    const std::string_view job = concerned.jobs.extract(concerned.jobs.begin()).value();
    if (!written.insert(job).second) continue;
    write_job(job, Check{concerned.jobs_to_check.contains(job)}, datasets, writer, notebook);
  }
}

}  // namespace

Outcome apply_events(Session& session, std::span<const Event> events, Arena& arena) {
  Outcome outcome;
  Notebook::write(session, arena, [&](Editor& editor, Notebook& notebook) {
    outcome = plan_events(events, editor, notebook);
  });
  return outcome;
}

json::Value read_latest_run(Session& session, const Guid& job, Arena& arena) {
  const Model model(session.types());
  const graph::Record record = read_record(session, job, arena);
  const types::Type& type = session.types().at(record.type);
  if (&type != &model.job) {
    throw Error(Code::InvalidParameters,
                cat(describe(type, record), " is not an ", model.job.name()));
  }
  Notebook notebook(session, arena);
  return latest_run(qualified_name(type, record).value_or(""), notebook);
}

}  // namespace metagraph::catalog::openlineage
