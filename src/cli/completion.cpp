// metagraph completion
#include <iostream>

#include "metagraph/base/text.h"
#include "metagraph/cli/commands.h"

namespace metagraph::cli {
namespace {

// It finds the command among the words so far, and offers that one's commands and options.
constexpr const char* kScript = R"sh(
_metagraph() {
  local command=metagraph word
  for word in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
    [ -n "$(_metagraph_words "$command $word")" ] && command="$command $word"
  done
  COMPREPLY=($(compgen -W "$(_metagraph_words "$command")" -- "${COMP_WORDS[COMP_CWORD]}"))
}
complete -o default -F _metagraph metagraph
)sh";

void print_cases(const CLI::App& command, const std::string& path, std::string options) {
  for (const CLI::Option* option : command.get_options()) {
    for (const std::string& name : option->get_lnames()) {
      const std::string word = cat("--", name, ' ');
      if (options.find(word) == std::string::npos) options += word;
    }
  }
  std::string words = options;
  for (const CLI::App* part : command.get_subcommands(nullptr)) {
    words += cat(part->get_name(), ' ');
    print_cases(*part, cat(path, ' ', part->get_name()), options);
  }
  std::cout << "    '" << path << "') echo '" << words << "' ;;\n";
}

}  // namespace

void add_completion_command(CLI::App& program) {
  const auto shell = std::make_shared<std::string>();
  CLI::App& completion =
      add_command(program, "completion", "Print a script that completes commands",
                  {"completion bash > ~/.local/share/bash-completion/completions/metagraph"});
  completion.add_option("shell", *shell)->required()->check(CLI::IsMember({"bash", "zsh"}));
  completion.callback([&program, shell] {
    if (*shell == "zsh") std::cout << "autoload -U +X bashcompinit && bashcompinit\n";
    std::cout << "_metagraph_words() {\n  case $1 in\n";
    print_cases(program, "metagraph", "");
    std::cout << "  esac\n}" << kScript;
  });
}

}  // namespace metagraph::cli
