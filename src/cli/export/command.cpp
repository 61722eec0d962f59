// metagraph export
#include <iostream>
#include <nlohmann/json.hpp>

#include "metagraph/base/guid.h"
#include "metagraph/base/text.h"
#include "metagraph/cli/commands.h"
#include "metagraph/cli/export/exporter.h"
#include "metagraph/cli/export/file.h"
#include "metagraph/cli/failure.h"
#include "metagraph/cli/table.h"

namespace metagraph::cli {
namespace {

using Json = nlohmann::json;

struct Given {
  std::string output;
  std::string format;
  std::vector<std::string> entities;
  std::vector<std::string> types;
  Text match;
  Text fetch;
  Text since;
  bool skips_lineage = false;
  Text request_file;
};

Json item_for(const std::string& entity) {
  if (Guid::parse(entity)) return {{"guid", entity}};
  const auto [type, name] = type_and_name(entity);
  return {{"typeName", type}, {"uniqueAttributes", {{"qualifiedName", name}}}};
}

std::string request_of(const Given& given) {
  if (given.request_file) return read_document(*given.request_file);
  Json request = Json::object();
  for (const std::string& entity : given.entities) request["itemsToExport"] += item_for(entity);
  for (const std::string& type : given.types) {
    request["itemsToExport"] += Json{{"typeName", type}};
    request["options"]["matchType"] = "forType";
  }
  if (given.match) request["options"]["matchType"] = *given.match;
  if (given.fetch) request["options"]["fetchType"] = *given.fetch;
  if (given.since) request["options"]["changedSince"] = *given.since;
  if (given.skips_lineage) request["options"]["skipLineage"] = true;
  return request.dump(-1, ' ', false, Json::error_handler_t::replace);
}

bool writes_lines(const Given& given) {
  if (!given.format.empty()) return given.format == "jsonl";
  const std::string ending = std::filesystem::path(given.output).extension();
  if (equal_ignoring_case(ending, ".zip")) return false;
  if (given.output == "-" || ending == ".jsonl" || ending == ".ndjson") return true;
  throw Failure(Exit::Usage, cat(in_quotes(given.output), " ends in neither .zip nor .jsonl\n",
                                 "HINT:  Say which it is with --format."));
}

void check_matched(const Json& info) {
  if (!info.contains("unmatchedItems")) return;
  throw Failure(Exit::NotFound, cat("nothing matches ", info["unmatchedItems"].front().dump()));
}

void print_summary(std::ostream& out, const Json& info, std::int64_t entities) {
  constexpr std::string_view kLead = "entity:";
  Rows table{{"type", "entities"}, {}};
  for (const auto& [key, count] : info["metrics"].items()) {
    if (!key.starts_with(kLead) || key == "entity:withExtInfo") continue;
    table.rows.push_back({key.substr(kLead.size()), count.dump()});
  }
  if (!table.rows.empty()) print_table(out, table, Headings::Shown);
  out << "Exported " << entities << (entities == 1 ? " entity" : " entities")
      << ". For what changes from now on, add --since " << info["changeMarker"] << '\n';
}

void run(Context& context, const Given& given) {
  const bool as_lines = writes_lines(given);
  const std::string request = request_of(given);
  exporting::OutputFile output(given.output);
  const auto sink = (as_lines ? exporting::lines_sink : exporting::zip_sink)(output.file());
  exporting::Exported exported;
  context.database().transact([&](Transaction& transaction) {
    exported = run_export(transaction, request, *sink);
    check_matched(Json::parse(exported.info));
    record_export(transaction, exported);
    output.keep();
  });
  std::ostream& out = given.output == "-" ? std::cerr : std::cout;
  if (context.options.json) {
    out << exported.info << '\n';
  } else {
    print_summary(out, Json::parse(exported.info), exported.entities);
  }
}

}  // namespace

void add_export_command(CLI::App& program, Context& context) {
  const auto given = std::make_shared<Given>();
  CLI::App& command = add_command(
      program, "export", "Write the tenant, or a part of it, to a file",
      {"export --output catalog.zip",
       "export hive_db:sales@prod --fetch connected --output sales.jsonl",
       "export hive_table:sales. --match startsWith --skip-lineage --output sales.zip"});
  command
      .add_option("-o,--output", given->output, "A .zip or .jsonl file, or - for standard output")
      ->type_name("FILE")
      ->required();
  command.add_option("--format", given->format, "Default: by the file's name")
      ->check(CLI::IsMember({"zip", "jsonl"}));
  CLI::Option* entities = command.add_option(
      "entity", given->entities, "Start from these guids or type:qualifiedName; default: take all");
  CLI::Option* types =
      command.add_option("--type", given->types, "Start from every entity of exactly this type")
          ->allow_extra_args(false)
          ->excludes(entities);
  add_text(command, "--match", given->match, "How a qualified name matches; default: whole")
      .check(CLI::IsMember({"startsWith", "endsWith", "contains", "matches"}))
      ->needs(entities);
  CLI::Option* fetch =
      add_text(command, "--fetch", given->fetch, "What a start leads to; default: full")
          .check(CLI::IsMember({"full", "connected"}));
  CLI::Option* since =
      add_text(command, "--since", given->since, "Only what has changed since an earlier export")
          .check(whole_number(0))
          ->type_name("MARKER");
  CLI::Option* skip =
      command.add_flag("--skip-lineage", given->skips_lineage, "Leave out processes");
  add_text(command, "--request", given->request_file, "Atlas's export request, in place of those")
      .type_name("FILE")
      ->excludes(entities, types, fetch, since, skip);
  command.callback([&context, given] { run(context, *given); });
}

}  // namespace metagraph::cli
