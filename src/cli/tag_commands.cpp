// metagraph tag
#include "metagraph/base/text.h"
#include "metagraph/cli/commands.h"

namespace metagraph::cli {
namespace {

struct Given {
  std::string entity;
  Text tag;
  std::vector<std::string> attributes;
  Text propagates;
};

void change(Context& context, const std::string& sql, const Arguments& arguments) {
  const std::string count = context.database().value(sql, arguments).value();
  context.report(
      count == "0" ? "Nothing changed." : cat("Tags changed, copies included: ", count, '.'),
      cat(R"({"changed": )", count, '}'));
}

}  // namespace

void add_tag_commands(CLI::App& program, Context& context) {
  const auto given = std::make_shared<Given>();
  CLI::App& tag =
      add_group(program, "tag", "Add, remove and explain tags",
                {"tag add hive_table:sales.orders@prod PII", "tag why DataSet:revenue@prod"});
  CLI::App& add = add_command(tag, "add", "Put a tag on an entity and all that it flows to",
                              {"tag add hive_table:sales.orders@prod PII --set level=3"});
  CLI::App& remove = add_command(tag, "remove", "Take a tag and its copies off",
                                 {"tag remove hive_table:sales.orders@prod PII"});
  CLI::App& list =
      add_command(tag, "list", "List an entity's tags", {"tag list DataSet:revenue@prod"});
  CLI::App& why = add_command(tag, "why", "Show the routes by which an entity got its tags",
                              {"tag why DataSet:revenue@prod PII"});
  for (CLI::App* command : {&add, &remove, &list, &why}) {
    add_entity(*command, given->entity);
    if (command != &list)
      add_text(*command, "tag", given->tag, "The tag's name").required(command != &why);
  }
  add.add_option("--set", given->attributes, "An attribute of the tag; may be repeated")
      ->type_name("NAME=VALUE")
      ->allow_extra_args(false);
  add.add_flag_callback(
      "--no-propagate", [given] { given->propagates = "false"; }, "Make no copies");

  add.callback([&context, given] {
    change(context, "SELECT metagraph.tag($1::uuid, $2, $3, $4)",
           {context.guid_of(given->entity), given->tag, object_of(given->attributes),
            given->propagates});
  });
  remove.callback([&context, given] {
    change(context, "SELECT metagraph.untag($1::uuid, $2)",
           {context.guid_of(given->entity), given->tag});
  });
  list.callback([&context, given] {
    context.print_rows("SELECT * FROM metagraph.tags_of($1)", {context.guid_of(given->entity)},
                       "tag, CASE WHEN is_direct THEN 'direct' ELSE 'propagated' END AS origin, "
                       "nullif(jsonb_strip_nulls(attributes), '{}') AS attributes");
  });
  why.callback([&context, given] {
    context.print_rows("SELECT * FROM metagraph.why_tagged($1, $2)",
                       {context.guid_of(given->entity), given->tag},
                       "tag, source_qualified_name AS source, "
                       "coalesce(array_to_string(route, ' -> '), 'none is left') AS route");
  });
}

}  // namespace metagraph::cli
