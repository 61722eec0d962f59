// metagraph tenant, metagraph status
#include "metagraph/base/text.h"
#include "metagraph/cli/commands.h"
#include "metagraph/cli/failure.h"

namespace metagraph::cli {
namespace {

struct Given {
  std::string name;
  std::string role;
  std::string level;
  Text shards;
  std::vector<std::string> models;
  bool is_confirmed = false;
};

void add_create_and_drop(CLI::App& tenant, Context& context, const std::shared_ptr<Given>& given) {
  CLI::App& create = add_command(tenant, "create", "Create a tenant",
                                 {"tenant create sales --shards 4 --models hive,kafka"});
  create.add_option("name", given->name)->required();
  add_count(create, "--shards", given->shards, "The number of tables for each store; default: 1");
  create.add_option("--models", given->models, "The bundled models to load; default: all")
      ->delimiter(',')
      ->allow_extra_args(false);
  create.callback([&context, given] {
    context.database().query("SELECT metagraph.create_tenant($1, $2, $3)",
                             {given->name, given->shards.value_or("1"),
                              given->models.empty() ? Text() : array_of(given->models)});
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
    context.database().query("SELECT metagraph.drop_tenant($1)", {given->name});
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
    context.database().query("SELECT metagraph.grant_tenant($1, $2, $3)",
                             {given->name, given->role, given->level});
    context.report(cat(in_quotes(given->role), " now has the level ", given->level, '.'));
  });
  revoke.callback([&context, given] {
    context.database().query("SELECT metagraph.revoke_tenant($1, $2)", {given->name, given->role});
    context.report(cat(in_quotes(given->role), " has no level of its own any more."));
  });
}

}  // namespace

void add_tenant_commands(CLI::App& program, Context& context) {
  const auto given = std::make_shared<Given>();
  CLI::App& tenant = add_group(program, "tenant", "List, create, share and drop tenants",
                               {"tenant create default", "tenant list"});
  add_command(tenant, "list", "List the tenants that you may use", {"tenant list --json"})
      .callback([&context] {
        context.print_rows("SELECT * FROM metagraph.tenants ORDER BY name", {},
                           "name, level, shards");
      });
  add_create_and_drop(tenant, context, given);
  add_grant_and_revoke(tenant, context, given);

  add_command(program, "status", "Show the backlog, shards and worker of each tenant",
              {"status", "status --tenant sales --json"})
      .callback([&context] {
        // This one raises if the tenant is missing or closed, where the view would have no row.
        if (context.options.tenant) context.database().query("SELECT metagraph.tenant_status()");
        context.print_rows(
            "SELECT * FROM metagraph.maintenance WHERE tenant = coalesce($1, tenant) ORDER BY "
            "tenant",
            {context.options.tenant},
            "tenant, last_position, backlog, shards, target_shards, worker_pid, last_error");
      });
}

}  // namespace metagraph::cli
