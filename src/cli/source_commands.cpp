// metagraph source
#include "metagraph/base/text.h"
#include "metagraph/cli/commands.h"

namespace metagraph::cli {
namespace {

struct Given {
  std::string name;
  std::string address;
  std::vector<std::string> standbys;
  bool replaces = false;
};

}  // namespace

void add_source_commands(CLI::App& program, Context& context) {
  const auto given = std::make_shared<Given>();
  CLI::App& source =
      add_group(program, "source", "Name the other databases that hold tenants",
                {"source add east postgresql://db2.example.com/catalog", "source list"});
  add_command(source, "list", "List the data sources", {"source list --json"}).callback([&context] {
    context.print_home_rows("SELECT * FROM metagraph.data_sources ORDER BY name", {},
                            "name, address, array_to_string(standbys, ', ') AS standbys");
  });

  CLI::App& add = add_command(source, "add", "Name a database that has the extension",
                              {"source add east postgresql://db2.example.com/catalog"});
  CLI::App& remove =
      add_command(source, "remove", "Remove one that has no tenant", {"source remove east"});
  CLI::App& standbys = add_command(source, "standbys", "List those from which a gateway may read",
                                   {"source standbys local host=db1-replica.example.com"});
  for (CLI::App* command : {&add, &remove, &standbys})
    command->add_option("name", given->name)->required();

  add.add_option("address", given->address, "A libpq URL without a password")
      ->required()
      ->check(libpq_url());
  add.add_flag("--replace", given->replaces, "Change the address of one that exists");
  add.callback([&context, given] {
    context.home().query("SELECT metagraph.add_data_source($1, $2, $3)",
                         {given->name, given->address, given->replaces ? "t" : "f"});
    context.report(cat("The data source ", in_quotes(given->name), " has that address now."));
  });
  remove.callback([&context, given] {
    context.home().query("SELECT metagraph.remove_data_source($1)", {given->name});
    context.report(cat("Removed the data source ", in_quotes(given->name), '.'));
  });
  standbys.add_option("addresses", given->standbys, "All of them, or none")->check(libpq_url());
  standbys.callback([&context, given] {
    context.home().query("SELECT metagraph.set_standbys($1, $2)",
                         {given->name, array_of(given->standbys)});
    context.report(cat("Standbys of ", in_quotes(given->name), ": ", given->standbys.size(), '.'));
  });
}

}  // namespace metagraph::cli
