// metagraph tenant, metagraph status
#include <nlohmann/json.hpp>

#include "metagraph/base/text.h"
#include "metagraph/cli/commands.h"
#include "metagraph/cli/data_sources.h"
#include "metagraph/cli/failure.h"
#include "metagraph/cli/move/move.h"

namespace metagraph::cli {
namespace {

struct Given {
  std::string name;
  std::string role;
  std::string level;
  Text shards;
  std::vector<std::string> models;
  std::string data_source = kLocal;
  bool is_confirmed = false;
  bool undoes = false;
};

Database owner_of(const Context& context, const std::string& tenant) {
  return {context.options.url, tenant, Database::Reach::Owner};
}

// Home's transaction encloses the other's, so that its refusals come before anything is made.
void create_tenant(Context& context, const Given& given) {
  const auto create = [&](Transaction& owner) {
    owner.query("SELECT metagraph.create_tenant($1, $2, $3)",
                {given.name, given.shards.value_or("1"),
                 given.models.empty() ? Text() : array_of(given.models)});
  };
  if (given.data_source == kLocal) return context.home().transact(create);
  context.home().transact([&](Transaction& home) {
    if (const Text owner = home.value(
            "SELECT data_source FROM metagraph.remote_tenants WHERE name = $1", {given.name})) {
      throw Failure(Exit::Refused, cat("tenant ", in_quotes(given.name),
                                       " exists already, on the data source ", in_quotes(*owner)));
    }
    home.query("SELECT metagraph.place_tenant($1, $2)", {given.name, given.data_source});
    Database(url_of(home, context.options.url, given.data_source), {}, Database::Reach::Named)
        .transact([&](Transaction& owner) {
          // A tenant of that name may once have moved away from there.
          owner.query(
              "SELECT metagraph.place_tenant(name, NULL) FROM metagraph.remote_tenants WHERE name "
              "= $1",
              {given.name});
          create(owner);
        });
  });
}

void drop_tenant(Context& context, const std::string& name) {
  context.home().transact([&](Transaction& home) {
    const Text address =
        home.value("SELECT address FROM metagraph.remote_tenants WHERE name = $1", {name});
    const char* drop = "SELECT metagraph.drop_tenant($1)";
    home.query(address ? "SELECT metagraph.place_tenant($1, NULL)" : drop, {name});
    if (address) owner_of(context, name).query(drop, {name});
  });
}

void add_move(CLI::App& tenant, Context& context, const std::shared_ptr<Given>& given) {
  CLI::App& move =
      add_command(tenant, "move", "Move a tenant to another data source, or resume that",
                  {"tenant move sales --to east", "tenant move sales --undo"});
  move.add_option("name", given->name)->required();
  CLI::App& goal = *move.add_option_group("Goal")->require_option(1);
  goal.add_option("--to", given->data_source, "\"local\" is the database of --db")
      ->type_name("SOURCE");
  goal.add_flag("--undo", given->undoes, "Undo a move that was cut short");
  move.callback([&context, given] {
    const std::string& url = context.options.url;
    nlohmann::json result;
    if (given->undoes) {
      given->data_source = moving::undo_move(url, given->name);
    } else {
      const moving::Moved moved = moving::move_tenant(url, given->name, given->data_source);
      result = {{"from", moved.from}, {"rows", moved.rows}};
    }
    result["data_source"] = given->data_source;
    context.report(
        cat("The tenant ", in_quotes(given->name), " is on ", in_quotes(given->data_source), '.'),
        result.dump());
  });
}

void add_create_and_drop(CLI::App& tenant, Context& context, const std::shared_ptr<Given>& given) {
  CLI::App& create = add_command(tenant, "create", "Create a tenant",
                                 {"tenant create sales --shards 4 --models hive,kafka"});
  create.add_option("name", given->name)->required();
  add_count(create, "--shards", given->shards, "The number of tables for each store; default: 1");
  create.add_option("--models", given->models, "The bundled models to load; default: all")
      ->delimiter(',')
      ->allow_extra_args(false);
  create.add_option("--on", given->data_source, "The data source; default: local")
      ->type_name("SOURCE");
  create.callback([&context, given] {
    create_tenant(context, *given);
    context.report(cat("Created the tenant ", in_quotes(given->name), '.'));
  });

  CLI::App& drop = add_command(tenant, "drop", "Drop a tenant and all that it holds",
                               {"tenant drop sales --yes"});
  drop.add_option("name", given->name)->required();
  drop.add_flag("--yes", given->is_confirmed, "Confirm it, since it cannot be undone");
  drop.callback([&context, given] {
    if (!given->is_confirmed) {
      throw Failure(Exit::Usage, "dropping a tenant cannot be undone, and so needs --yes");
    }
    drop_tenant(context, given->name);
    context.report(cat("Dropped the tenant ", in_quotes(given->name), '.'));
  });
}

void add_grant_and_revoke(CLI::App& tenant, Context& context, const std::shared_ptr<Given>& given) {
  CLI::App& grant = add_command(tenant, "grant", "Set a role's level in a tenant",
                                {"tenant grant sales analyst read"});
  CLI::App& revoke =
      add_command(tenant, "revoke", "Take a role's level away", {"tenant revoke sales analyst"});
  for (CLI::App* command : {&grant, &revoke}) {
    command->add_option("name", given->name)->required();
    command->add_option("role", given->role)->required();
  }
  grant.add_option("level", given->level)
      ->required()
      ->check(CLI::IsMember({"read", "write", "admin"}));
  grant.callback([&context, given] {
    owner_of(context, given->name)
        .query("SELECT metagraph.grant_tenant($1, $2, $3)",
               {given->name, given->role, given->level});
    context.report(cat(in_quotes(given->role), " now has the level ", given->level, '.'));
  });
  revoke.callback([&context, given] {
    owner_of(context, given->name)
        .query("SELECT metagraph.revoke_tenant($1, $2)", {given->name, given->role});
    context.report(cat(in_quotes(given->role), " has no level of its own any more."));
  });
}

}  // namespace

void add_tenant_commands(CLI::App& program, Context& context) {
  const auto given = std::make_shared<Given>();
  CLI::App& tenant = add_group(program, "tenant", "List, create, share, move and drop tenants",
                               {"tenant create default", "tenant list"});
  add_command(tenant, "list", "List the tenants that you may use", {"tenant list --json"})
      .callback([&context] {
        print_for_all_tenants(context, "tenants", "name", "name, level, shards, data_source");
      });
  add_create_and_drop(tenant, context, given);
  add_grant_and_revoke(tenant, context, given);
  add_move(tenant, context, given);

  add_command(program, "status", "Show the backlog, shards and worker of each tenant",
              {"status", "status --tenant sales --json"})
      .callback([&context] {
        const char* shown =
            "tenant, last_position, backlog, shards, target_shards, worker_pid, last_error";
        if (!context.options.tenant)
          return print_for_all_tenants(context, "maintenance", "tenant", shown);
        // This one raises if the tenant is missing or closed, where the view would have no row.
        context.database().query("SELECT metagraph.tenant_status()");
        context.print_rows("SELECT * FROM metagraph.maintenance WHERE tenant = $1",
                           {context.options.tenant}, shown);
      });
}

}  // namespace metagraph::cli
