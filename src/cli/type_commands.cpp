// metagraph types
#include <filesystem>
#include <fstream>
#include <iostream>
#include <sstream>

#include "metagraph/base/text.h"
#include "metagraph/cli/commands.h"
#include "metagraph/cli/failure.h"

namespace metagraph::cli {
namespace {

struct Given {
  Text category;
  std::string name;
  std::string file;
  std::vector<std::string> names;
};

// The server would refuse a byte order mark, and see a file in UTF-16 end at its first letter.
std::string read_document(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  if (path != "-" && (!file || std::filesystem::is_directory(path)))
    throw Failure(Exit::NotFound, cat("cannot read ", in_quotes(path)));
  std::ostringstream content;
  content << (path == "-" ? std::cin.rdbuf() : file.rdbuf());
  if (content.view().find('\0') != std::string_view::npos) {
    throw Failure(Exit::Refused,
                  cat(in_quotes(path), " is not UTF-8 text\nHINT:  Save it as UTF-8."));
  }
  return std::string(past_blanks(content.view()));
}

// `call` gives Atlas's lists of definitions.
void print_written(Context& context, const std::string& call, const std::string& document) {
  context.print_rows(
      cat("SELECT d ->> 'name' AS name, d ->> 'category' AS category, d -> 'version' AS version "
          "FROM jsonb_path_query(metagraph.",
          call, "($1), '$.*[*]') d ORDER BY 1"),
      {document}, "*");
}

void add_file_commands(CLI::App& types, Context& context, const std::shared_ptr<Given>& given) {
  CLI::App& create = add_command(types, "create", "Create the types that a file defines",
                                 {"types create model.json"});
  CLI::App& update = add_command(types, "update", "Replace types with those of a file",
                                 {"types update model.json"});
  CLI::App& validate = add_command(types, "validate", "List a file's problems, storing nothing",
                                   {"types validate - < model.json"});
  for (CLI::App* command : {&create, &update, &validate}) {
    command->add_option("file", given->file, "Atlas's JSON, or - for standard input")->required();
  }
  create.callback(
      [&context, given] { print_written(context, "create_types", read_document(given->file)); });
  update.callback(
      [&context, given] { print_written(context, "update_types", read_document(given->file)); });
  validate.callback([&context, given] {
    const Arguments document{read_document(given->file)};
    const std::string problems = "SELECT * FROM metagraph.validate_types($1)";
    if (context.print_rows(problems, document, "severity, message, hint", "") == 0) {
      if (!context.options.json) std::cout << "There are no problems.\n";
    } else if (context.database().value(problems + " WHERE severity = 'error'", document)) {
      throw Failure(Exit::Refused, "the definitions have errors");
    }
  });
}

}  // namespace

void add_type_commands(CLI::App& program, Context& context) {
  const auto given = std::make_shared<Given>();
  CLI::App& types = add_group(program, "types", "List, show and define types",
                              {"types list --category classification", "types show hive_table"});

  CLI::App& list = add_command(types, "list", "List the types", {"types list --category entity"});
  add_text(list, "--category", given->category, "Only those of one category")
      .transform(CLI::IsMember(
          {"entity", "classification", "relationship", "struct", "enum", "business_metadata"},
          CLI::ignore_case));
  list.callback([&context, given] {
    context.print_rows(
        "SELECT name, category, super_types, service_type, description FROM metagraph.types "
        "WHERE category = coalesce(upper($1), category) ORDER BY name COLLATE \"C\"",
        {given->category},
        "name, category, array_to_string(super_types, ', ') AS super_types, service_type");
  });

  CLI::App& show = add_command(types, "show", "Show a type's definition",
                               {"types show hive_table > table.json"});
  show.add_option("name", given->name)->required();
  show.callback(
      [&context, given] { context.print_document("metagraph.get_type($1)", {given->name}); });

  add_file_commands(types, context, given);

  CLI::App& remove =
      add_command(types, "delete", "Delete types that are not in use", {"types delete PII Gold"});
  remove.add_option("names", given->names)->required();
  remove.callback([&context, given] {
    context.database().query("SELECT metagraph.delete_types(to_jsonb($1::text[]))",
                             {array_of(given->names)});
    context.report("Deleted.");
  });
}

}  // namespace metagraph::cli
