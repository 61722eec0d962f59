// metagraph import
#include <cerrno>
#include <cstring>
#include <iostream>
#include <sstream>

#include "metagraph/base/error.h"
#include "metagraph/base/json_text.h"
#include "metagraph/base/text.h"
#include "metagraph/cli/commands.h"
#include "metagraph/cli/export/file.h"
#include "metagraph/cli/failure.h"
#include "metagraph/cli/import/files.h"
#include "metagraph/cli/import/result.h"
#include "metagraph/cli/progress_bar.h"
#include "metagraph/cli/table.h"
#include "metagraph/formats/render_escape.h"

namespace metagraph::cli {
namespace {

namespace fs = std::filesystem;
using importing::Imported;
using importing::Importer;

struct Given {
  std::vector<std::string> paths;
  bool is_dry_run = false;
  bool skips_types = false;
  std::string on_error = "stop";
  Text rejects_file;
  Text request_file;
  Text transforms_file;
  Text transformers_file;
};

exporting::File open_input(const std::string& path) {
  if (path == "-") return {exporting::File(), stdin};
  std::FILE* file = std::fopen(path.c_str(), "rb");
  if (file == nullptr) {
    throw Failure(Exit::NotFound, cat("cannot read ", in_quotes(path), ": ", std::strerror(errno)));
  }
  return {file, std::fclose};
}

// It goes to the server with each document, and a file's name may be any bytes.
std::string name_of(const std::string& path) {
  if (path == "-") return "standard input";
  Arena arena;
  return std::string(json::parse(json::dump(json::Value::string(path)), arena).text());
}

importing::Document read_whole(const std::string& path) {
  return importing::read_whole_file(name_of(path), *open_input(path));
}

importing::ImportRequest request_of(const Given& given, Arena& arena) {
  const auto read = [&](const std::string& path) {
    return parse_document(read_whole(path), arena);
  };
  if (given.request_file) return importing::read_request(read(*given.request_file), arena);
  json::Object options(arena);
  if (given.transforms_file) options.add("transforms", read(*given.transforms_file));
  if (given.transformers_file) options.add("transformers", read(*given.transformers_file));
  if (given.skips_types) options.add("updateTypeDefinition", "false");
  return importing::read_request(json::Object(arena).add("options", options.value()).value(),
                                 arena);
}

std::string rejects_path(const Given& given) {
  const std::string& first = given.paths.front();
  std::string path = given.rejects_file.value_or(
      first == "-" ? "rejects.jsonl" : fs::path(first).stem().string() + ".rejects.jsonl");
  for (const std::string& input : given.paths) {
    std::error_code absent;
    if (fs::equivalent(input, path, absent)) {
      throw Failure(Exit::Usage, cat("the rejects would replace ", in_quotes(input),
                                     "\nHINT:  Name another file with --rejects."));
    }
  }
  return path;
}

bool is_folder(const std::string& path) { return path != "-" && fs::is_directory(path); }

// The server does not know a model's file, so `model_at_work` is left set if it refuses one.
void add_inputs(Importer& importer, const Given& given, std::string& model_at_work) {
  for (const std::string& folder : given.paths) {
    if (!is_folder(folder)) continue;
    for (const fs::path& path : importing::model_files_in(folder)) {
      const importing::Document model = read_whole(path);
      model_at_work = model.place;
      importer.add_model(model);
      model_at_work.clear();
    }
  }
  for (const std::string& path : given.paths) {
    if (!is_folder(path)) importer.add_file(name_of(path), *open_input(path));
  }
}

void keep_rejects(Importer& importer, const std::string& path) {
  exporting::OutputFile output(path);
  importer.write_rejects([&](std::string_view line) { exporting::write(output.file(), line); });
  output.keep();
}

std::string counted(std::int64_t count, const char* one, const char* many) {
  return cat(count, ' ', count == 1 ? one : many);
}

std::string summary_of(const Imported& imported, const Given& given) {
  std::ostringstream out;
  Rows table{{"type", "created", "updated", "unchanged", "deleted"}, {}};
  std::int64_t entities = 0;
  for (const auto& [type, tally] : imported.entities) {
    table.rows.push_back(
        {type, cat(tally.created), cat(tally.updated), cat(tally.unchanged), cat(tally.deleted)});
    entities += tally.created + tally.updated + tally.unchanged;
  }
  if (!table.rows.empty()) print_table(out, table, Headings::Shown);
  if (imported.has_changed()) {
    out << (given.is_dry_run ? "Would import " : "Imported ")
        << counted(entities, "entity", "entities") << " and "
        << counted(std::ssize(imported.changed_types), "new or changed type",
                   "new or changed types")
        << '.';
  } else {
    out << (entities + imported.rejected > 0 ? "Nothing has changed."
                                             : "There is nothing to import.");
  }
  if (imported.lacking_references > 0) {
    out << "\nSkipped references to what is neither imported nor stored, in "
        << counted(imported.lacking_references, "entity", "entities") << '.';
  }
  if (given.is_dry_run) out << "\nThis was a dry run, which stored nothing.";
  return out.str();
}

void import_all(Context& context, const Given& given, std::string& model_at_work) {
  const bool skips = given.on_error == "skip";
  if (given.rejects_file && !skips) throw Failure(Exit::Usage, "--rejects needs --on-error skip");
  const std::string rejects = skips ? rejects_path(given) : "";
  Arena arena;
  const importing::ImportRequest request = request_of(given, arena);
  std::string summary;
  std::string result;
  std::vector<std::string> remarks;
  ProgressBar bar;
  context.database().transact([&](Transaction& transaction) {
    transaction.takes_notice = [&](std::string_view) {
      bar.clear();
      return false;
    };
    Importer importer(transaction, request,
                      skips ? importing::OnError::Skip : importing::OnError::Stop,
                      [&](std::string_view stage, double share) { bar.show(stage, share); });
    add_inputs(importer, given, model_at_work);
    const Imported& imported = importer.finish();
    for (const std::string& warning : imported.warnings) remarks.push_back("WARNING:  " + warning);
    // Before the commit, so that no document is left out without a trace.
    if (imported.rejected > 0) {
      keep_rejects(importer, rejects);
      remarks.push_back(
          cat("Rejected ", counted(imported.rejected, "document", "documents"), ": see ", rejects));
    }
    summary = summary_of(imported, given);
    result = json::dump(write_result(imported, arena).value());
    if (given.is_dry_run) transaction.query("ROLLBACK AND CHAIN");
  });
  bar.clear();
  context.report(summary, result);
  for (const std::string& remark : remarks) std::cerr << formats::printable(remark) << '\n';
}

void run(Context& context, const Given& given) {
  std::string model_at_work;
  try {
    import_all(context, given, model_at_work);
  } catch (const Failure& failure) {
    throw Failure(failure.exit(),
                  cat(model_at_work, model_at_work.empty() ? "" : ": ", failure.what()));
  } catch (const Error& error) {
    throw Failure(Exit::Refused, cat(formats::printable(error.message()),
                                     error.hint().empty() ? "" : "\nHINT:  ", error.hint()));
  }
}

}  // namespace

void add_import_command(CLI::App& program, Context& context) {
  const auto given = std::make_shared<Given>();
  CLI::App& command =
      add_command(program, "import", "Bring in Atlas exports, model folders, JSON or JSON Lines",
                  {"import sales.zip --dry-run", "import models/ entities.jsonl --on-error skip",
                   "import sales.zip --transformers rename.json"});
  command.add_option("files", given->paths, "All go in, or none does; - is standard input")
      ->type_name("FILE")
      ->required();
  command.add_flag("--dry-run", given->is_dry_run, "Do it all, and then undo it");
  command.add_option("--on-error", given->on_error, "What a bad document does; default: stop")
      ->check(CLI::IsMember({"stop", "skip"}));
  add_text(command, "--rejects", given->rejects_file,
           "Where skipped documents go; default: NAME.rejects.jsonl")
      .type_name("FILE");
  CLI::Option* skip =
      command.add_flag("--skip-types", given->skips_types, "Leave the types as they are");
  CLI::Option* transforms =
      add_text(command, "--transforms", given->transforms_file, "Steps by type and attribute")
          .type_name("FILE");
  CLI::Option* transformers =
      add_text(command, "--transformers", given->transformers_file, "Rules with conditions")
          .type_name("FILE");
  add_text(command, "--request", given->request_file,
           "Atlas's import request, in place of those three")
      .type_name("FILE")
      ->excludes(skip, transforms, transformers);
  command.callback([&context, given] { run(context, *given); });
}

}  // namespace metagraph::cli
