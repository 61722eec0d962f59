#include "metagraph/cli/commands.h"

#include <charconv>
#include <climits>

#include "metagraph/base/text.h"
#include "metagraph/cli/routing.h"

namespace metagraph::cli {

CLI::App& add_command(CLI::App& parent, const std::string& name, const std::string& purpose,
                      const std::vector<std::string>& examples) {
  std::string footer = "Also --db URL, --tenant NAME and --json: see metagraph --help.";
  if (!examples.empty()) footer += "\n\nExamples:";
  for (const std::string& example : examples) footer += "\n  metagraph " + example;
  return *parent.add_subcommand(name, purpose)->footer(footer)->require_subcommand(0, 0);
}

CLI::App& add_group(CLI::App& parent, const std::string& name, const std::string& purpose,
                    const std::vector<std::string>& examples) {
  return *add_command(parent, name, purpose, examples).require_subcommand(1);
}

void add_entity(CLI::App& command, std::string& entity) {
  command.add_option("entity", entity, "A guid, or type:qualifiedName")->required();
}

CLI::Option& add_text(CLI::App& command, const std::string& name, Text& value,
                      const std::string& purpose) {
  return *command.add_option_function<std::string>(
      name, [&value](const std::string& given) { value = given; }, purpose);
}

CLI::Validator whole_number(std::int64_t least, std::int64_t most) {
  const auto check = [=](const std::string& text) {
    std::int64_t number = 0;
    const char* end = text.data() + text.size();
    const auto read = std::from_chars(text.data(), end, number);
    const bool fits =
        read.ec == std::errc() && read.ptr == end && number >= least && number <= most;
    return fits ? "" : cat(in_quotes(text), " is not a whole number from ", least, " to ", most);
  };
  return {check, ""};
}

CLI::Validator libpq_url() {
  const auto check = [](const std::string& url) {
    try {
      options_in(url);
      return std::string();
    } catch (const Failure& failure) {
      return std::string(failure.what());
    }
  };
  return {check, ""};
}

CLI::Option& add_count(CLI::App& command, const std::string& name, Text& value,
                       const std::string& purpose) {
  return *add_text(command, name, value, purpose)
              .check(whole_number(1, INT_MAX))
              ->type_name("NUMBER");
}

}  // namespace metagraph::cli
