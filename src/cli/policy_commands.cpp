// metagraph policy
#include "metagraph/base/text.h"
#include "metagraph/cli/commands.h"

namespace metagraph::cli {
namespace {

struct Given {
  std::string name;
  std::string file;
  Text role;
  Text entity;
};

}  // namespace

void add_policy_commands(CLI::App& program, Context& context) {
  const auto given = std::make_shared<Given>();
  CLI::App& policy = add_group(program, "policy", "List, import and explain policies",
                               {"policy list", "policy explain --role analyst"});

  add_command(policy, "list", "List the tenant's policies", {"policy list"}).callback([&context] {
    context.print_rows("SELECT * FROM metagraph.policies", {},
                       "name, effect, array_to_string(privileges, ', ') AS privileges, "
                       "coalesce(array_to_string(roles, ', '), 'everyone') || "
                       "coalesce(' but ' || array_to_string(except_roles, ', '), '') AS roles, "
                       "problem");
  });

  CLI::App& importing = add_command(policy, "import", "Take over the policies of Atlas's file",
                                    {"policy import atlas-simple-authz-policy.json"});
  importing.add_option("file", given->file, "Atlas's JSON, or - for standard input")->required();
  importing.callback([&context, given] {
    const Arguments document{read_document(given->file)};
    const std::string count =
        context.database().value("SELECT metagraph.import_policies($1)", document).value();
    context.report(cat("Policies imported: ", count, '.'), cat(R"({"policies": )", count, '}'));
  });

  CLI::App& drop = add_command(policy, "drop", "Drop a policy", {"policy drop pii"});
  drop.add_option("name", given->name, "The policy's name")->required();
  drop.callback([&context, given] {
    context.database().query("SELECT metagraph.drop_policy($1)", {given->name});
    context.report(cat("Dropped policy ", in_quotes(given->name), '.'));
  });

  CLI::App& explain = add_command(policy, "explain", "Show what a role may do, and why",
                                  {"policy explain --role analyst DataSet:orders@prod"});
  add_text(explain, "entity", given->entity, "A guid, or type:qualifiedName");
  add_text(explain, "--role", given->role, "By default, your own");
  explain.callback([&context, given] {
    const Text guid = given->entity ? Text(context.guid_of(*given->entity)) : Text();
    context.print_rows("SELECT * FROM metagraph.explain_access($1, $2)", {given->role, guid},
                       "privilege, CASE WHEN allowed THEN 'yes' WHEN NOT allowed THEN 'no' "
                       "ELSE 'sometimes' END AS allowed, reason");
  });
}

}  // namespace metagraph::cli
