// metagraph completion
#include <iostream>

#include "metagraph/base/text.h"
#include "metagraph/cli/commands.h"

namespace metagraph::cli {
namespace {

// It finds the command among the words so far, and offers that one's commands, or after a dash its
// options. If none fits, the shell offers files.
constexpr const char* kScript = R"sh(
_metagraph() {
  local command=metagraph typed=${COMP_WORDS[COMP_CWORD]} word i
  for ((i = 1; i < COMP_CWORD; i++)); do
    word=${COMP_WORDS[i]}
    [ -n "$(_metagraph_words "$command $word")" ] && command="$command $word"
  done
  COMPREPLY=()
  for word in $(_metagraph_words "$command"); do
    [[ $word == "$typed"* && ($word != -* || -n $typed) ]] && COMPREPLY+=("$word")
  done
}
complete -o default -F _metagraph metagraph
)sh";

// zsh runs bash's completions only once its own are set up.
constexpr const char* kZshPreamble =
    R"sh((( $+functions[compdef] )) || { autoload -Uz compinit && compinit -i; }
autoload -U +X bashcompinit && bashcompinit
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
    if (*shell == "zsh") std::cout << kZshPreamble;
    std::cout << "_metagraph_words() {\n  case $1 in\n";
    print_cases(program, "metagraph", "");
    std::cout << "  esac\n}" << kScript;
  });
}

}  // namespace metagraph::cli
