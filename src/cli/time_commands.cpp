// metagraph history and follow
#include <iostream>

#include "metagraph/base/text.h"
#include "metagraph/cli/commands.h"
#include "metagraph/cli/table.h"

namespace metagraph::cli {
namespace {

constexpr const char* kWhen = "to_char(changed_at, 'YYYY-MM-DD HH24:MI:SS') AS changed_at";

// Notifications do not pass a pooler or reach a standby.
constexpr std::chrono::seconds kLongestWait{2};

void add_history(CLI::App& program, Context& context) {
  struct Given {
    std::string entity;
    Text limit;
  };
  const auto given = std::make_shared<Given>();
  CLI::App& history =
      add_command(program, "history", "Show what happened to an entity, newest first",
                  {"history hive_table:sales.orders@prod --limit 5"});
  add_entity(history, given->entity);
  add_count(history, "--limit", given->limit, "The most events to show; default: 25");
  history.callback([&context, given] {
    context.print_page("SELECT * FROM metagraph.history($1, $2)",
                       {context.guid_of(given->entity), given->limit.value_or("25")},
                       cat(kWhen, ", actor, action, tag, new_values"), "Raise --limit.");
  });
}

// Prints the next events, and returns whether there were any.
bool print_events(Context& context, std::string& position) {
  const std::string shown = context.options.json
                                ? "row_to_json(e)"
                                : cat(kWhen, ", actor, action, type_name, qualified_name, tag");
  const Rows events = context.database().query(
      cat("SELECT position, ", shown, " FROM metagraph.feed($1) e"), {position});
  if (events.rows.empty()) return false;
  position = events.rows.back()[0].value();
  if (context.options.json) {
    for (const std::vector<Text>& event : events.rows) std::cout << event[1].value() << '\n';
  } else {
    print_table(std::cout, events, Headings::Left);
  }
  return static_cast<bool>(std::cout.flush());
}

void add_follow(CLI::App& program, Context& context) {
  struct Given {
    Text after;
    bool stops_at_end = false;
  };
  const auto given = std::make_shared<Given>();
  CLI::App& follow = add_command(program, "follow", "Print changes as they are committed",
                                 {"follow", "follow --after 0 --no-wait --json > events.jsonl"});
  add_text(follow, "--after", given->after, "Start after this position; default: the last")
      .check(whole_number(0))
      ->type_name("POSITION");
  follow.add_flag("--no-wait", given->stops_at_end, "Stop at the end of the feed");
  follow.callback([&context, given] {
    Database& database = context.database();
    std::string position =
        given->after
            ? *given->after
            : database.value("SELECT last_position FROM metagraph.tenant_status()").value_or("0");
    while (std::cout) {
      if (print_events(context, position)) continue;
      if (given->stops_at_end) return;
      database.await_changes(kLongestWait);
    }
  });
}

}  // namespace

void add_time_commands(CLI::App& program, Context& context) {
  add_history(program, context);
  add_follow(program, context);
}

}  // namespace metagraph::cli
