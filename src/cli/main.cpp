// The metagraph program. It has no catalog logic: each command calls the extension's SQL.
#include <clocale>
#include <iostream>

#include "metagraph/base/text.h"
#include "metagraph/cli/commands.h"
#include "metagraph/cli/failure.h"

namespace metagraph::cli {
namespace {

constexpr const char* kFooter = R"(Examples:
  metagraph tenant create default
  metagraph search cust email
  metagraph lineage hive_table:sales.orders@prod

Exit codes: 1 failed, 2 wrong usage, 3 not found, 4 denied, 5 no connection, 6 input refused.)";

Exit fail(Exit exit, std::string_view text) {
  std::cerr << "metagraph: " << trimmed(text) << '\n';
  return exit;
}

// The parser would say only that a command is required, even for one that is misspelt.
Text lack_of_command(const CLI::App& program) {
  const CLI::App* group = &program;
  while (!group->get_subcommands().empty()) group = group->get_subcommands().front();
  std::string names;
  for (const CLI::App* command : group->get_subcommands(nullptr)) {
    names += cat(names.empty() ? "" : ", ", command->get_name());
  }
  if (names.empty()) return {};
  const std::vector<std::string> unknown = program.remaining(true);
  return cat(unknown.empty() ? "a subcommand is required"
                             : cat(in_quotes(unknown.front()), " is not a command"),
             "\nHINT:  Choose one of ", names, ", or run with --help.");
}

Exit run(int count, char** words) {
  Context context;
  CLI::App program("A metadata catalog inside PostgreSQL.", "metagraph");
  program.fallthrough()->require_subcommand(1)->footer(kFooter);
  program.set_version_flag("--version", METAGRAPH_VERSION);
  program
      .add_option("--db", context.options.url,
                  "A libpq URL; default: PGHOST, PGDATABASE and the like")
      ->check(libpq_url())
      ->type_name("URL");
  add_text(program, "--tenant", context.options.tenant, "Default: the server's metagraph.tenant")
      .envname("METAGRAPH_TENANT");
  program.add_flag("--json", context.options.json, "Print JSON for scripts");
  add_tenant_commands(program, context);
  add_source_commands(program, context);
  add_type_commands(program, context);
  add_entity_commands(program, context);
  add_tag_commands(program, context);
  add_policy_commands(program, context);
  add_time_commands(program, context);
  add_import_command(program, context);
  add_export_command(program, context);
  add_crawl_command(program, context);
  add_kafka_command(program, context);
  add_serve_command(program, context);
  add_completion_command(program);
  try {
    program.parse(count, words);
  } catch (const CLI::ParseError& error) {
    const Text lack = error.get_exit_code() == 0 ? Text() : lack_of_command(program);
    if (lack) return fail(Exit::Usage, *lack);
    return program.exit(error) == 0 ? Exit::Success : Exit::Usage;
  } catch (const Failure& failure) {
    return fail(failure.exit(), failure.what());
  } catch (const std::exception& error) {
    return fail(Exit::Failure, error.what());
  }
  return std::cout.flush() ? Exit::Success : fail(Exit::Failure, "cannot write the output");
}

}  // namespace
}  // namespace metagraph::cli

int main(int count, char** words) {
  std::setlocale(LC_CTYPE, "C.UTF-8");  // For the widths of characters.
  return static_cast<int>(metagraph::cli::run(count, words));
}
